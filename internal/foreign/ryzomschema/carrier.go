package ryzomschema

import (
	"fmt"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// The messages that carry a database. Those of DB_GROUP name a bank; the others are for bank 0.
const (
	InitPlayer   = "DB_INIT:PLR"
	UpdatePlayer = "DB_UPD_PLR"
	InitBank     = "DB_GROUP:INIT_BANK"
	UpdateBank   = "DB_GROUP:UPDATE_BANK"
	ResetBank    = "DB_GROUP:RESET_BANK"
)

const bankBits = 2

func namesBank(message string) bool {
	return message == InitBank || message == UpdateBank || message == ResetBank
}

// IsCarrier reports whether a message is one of the database's.
func IsCarrier(message string) bool {
	return message == InitPlayer || message == UpdatePlayer || namesBank(message)
}

// WritePrefix writes what a carrier has between its header and its delta.
func WritePrefix(w *bitstream.Writer, message string, tick uint32, bank int) {
	w.U32(tick)
	if namesBank(message) {
		w.Bits(uint64(bank), bankBits)
	}
}

// ReadPrefix reads what WritePrefix wrote. The bank is a valid one, even if r has failed.
func ReadPrefix(r *bitstream.Reader, t *trace.Trace, message string) (tick uint32, bank int) {
	start := r.Offset()
	if tick = r.U32(); r.Err() == nil {
		trace.Add(t, "tick", start, r.Offset(), tick)
	}
	if !namesBank(message) {
		return tick, 0
	}
	start = r.Offset()
	if bank = int(r.Bits(bankBits)); r.Err() != nil {
		return tick, 0
	}
	trace.Add(t, "bank", start, r.Offset(), bank)
	if bank >= len(BankNames) {
		r.Fail(start, fmt.Errorf("there is no bank %d", bank))
		return tick, 0
	}
	t.Note(BankNames[bank])
	return tick, bank
}

// Explain traces as much of a message as the schemas describe, and says how many bits that was.
// db may be nil. A name along with an error means that only the body failed.
func Explain(t *trace.Trace, messages *Messages, db *Database, data []byte) (name string, bits int, err error) {
	r := bitstream.NewReader(data)
	m := messages.ReadHeader(r, t)
	switch {
	case m == nil:
		return "", r.Offset(), r.Err()
	case IsCarrier(m.Name):
		if _, bank := ReadPrefix(r, t, m.Name); db != nil && m.Name != ResetBank {
			db.ReadDelta(r, t, bank)
		}
	default:
		m.Format.Read(r, t)
	}
	return m.Name, r.Offset(), r.Err()
}
