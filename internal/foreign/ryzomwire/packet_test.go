package ryzomwire

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

type packet interface {
	Write(w *bitstream.Writer)
	Decode(r *bitstream.Reader, t *trace.Trace) error
}

var everyAction = []Action{
	{Code: ActionPosition, Position: Packed{X: 1, Y: 2, Z: 4}},
	{Code: ActionGeneric, Data: []byte("hello")},
	{Code: ActionMultiPart, Number: 3, Part: 1, Count: 2, Data: []byte("part")},
	{Code: ActionSint64},
	{Code: ActionSync, Sync: 5, EntityID: 1<<40 | 6},
	{Code: ActionDisconnection},
	{Code: ActionAssociation},
	{Code: ActionAssociation, New: true, Sheet: 7, Replace: true},
	{Code: ActionLogin, Cookie: Cookie{1, 2, 3}},
	{Code: ActionTargetSlot, Slot: 9, Mode: 2},
	{Code: ActionDummy, A: 10, B: 11},
}

func systemHeader(code SystemCode) Header { return Header{Number: 7, System: true, Code: code} }

var everyPacket = []packet{
	&ClientPacket{Ack: 4, AckBits: 5, Blocks: []Block{{1, everyAction}}},
	&ClientPacket{Header: systemHeader(SystemLogin), Cookie: Cookie{1, 2, 3}, Language: []byte("fr")},
	&ClientPacket{Header: systemHeader(SystemAckSync), FrontAck: 9, BackAck: 1, LongAck: LongAck{5, 6}, SyncID: 2},
	&ClientPacket{Header: systemHeader(SystemAckProbe), Probes: []uint32{1, 2}},
	&ClientPacket{Header: systemHeader(SystemDisconnection)},
	&ClientPacket{Header: systemHeader(SystemQuit), QuitID: 1},
	&ServerPacket{Ack: -1, Levels: [Levels][]Action{everyAction[:2], nil, everyAction}},
	&ServerPacket{Header: systemHeader(SystemSync), Sync: 1, Time: -2, SyncID: 3, MsgMD5: [16]byte{4}, DatabaseMD5: [16]byte{5}},
	&ServerPacket{Header: systemHeader(SystemSync), Sync: 1, NoDigests: true},
	&ServerPacket{Header: systemHeader(SystemProbe), Probe: 2},
	&ServerPacket{Header: systemHeader(SystemStalled)},
	&ServerPacket{Header: systemHeader(SystemServerDown)},
	&ServerPacket{Header: systemHeader(SystemAckQuit)},
}

func encoded(p interface{ Write(*bitstream.Writer) }) (data []byte, bits int) {
	var w bitstream.Writer
	p.Write(&w)
	return w.Bytes(), w.Len()
}

func blankLike(p packet) packet {
	if _, ok := p.(*ClientPacket); ok {
		return new(ClientPacket)
	}
	return new(ServerPacket)
}

// tiled returns where the leaves end, and fails if they leave a gap.
func tiled(t *testing.T, fields []*trace.Field, at int) int {
	for _, f := range fields {
		if f.Value == nil {
			at = tiled(t, f.Fields, at)
			continue
		}
		if f.Bit != at {
			t.Fatalf("%s is at bit %d, want %d", f.Name, f.Bit, at)
		}
		at += f.Bits
	}
	return at
}

func TestProbeIsAsSpecified(t *testing.T) {
	data, bits := encoded(&ServerPacket{Header: systemHeader(SystemProbe), Probe: 2})
	if got := fmt.Sprintf("%x", data); got != "00000007818000000100" || bits != 73 {
		t.Errorf("got %d bits %s", bits, got)
	}
}

func TestActionsKnowTheirSize(t *testing.T) {
	for _, a := range everyAction {
		if _, bits := encoded(&a); a.Bits() != bits {
			t.Errorf("%v claims %d bits and takes %d", a.Code, a.Bits(), bits)
		}
	}
}

func TestEveryPacketReturnsWithEveryBitTraced(t *testing.T) {
	for _, p := range everyPacket {
		data, bits := encoded(p)
		var fields trace.Trace
		got := blankLike(p)
		if err := got.Decode(bitstream.NewReader(data), &fields); err != nil {
			t.Fatalf("%x: %v", data, err)
		}
		if again, _ := encoded(got); !bytes.Equal(again, data) {
			t.Errorf("%x came back as %x", data, again)
		}
		if end := tiled(t, fields.Fields(), 0); end != bits {
			t.Errorf("%x: traced %d bits of %d", data, end, bits)
		}
	}
}

func TestDecodingUntracedDoesNotAllocate(t *testing.T) {
	for _, p := range everyPacket {
		data, _ := encoded(p)
		got, r := blankLike(p), new(bitstream.Reader)
		if n := testing.AllocsPerRun(20, func() { r.Reset(data); _ = got.Decode(r, nil) }); n != 0 {
			t.Errorf("%x: %v allocations", data, n)
		}
	}
}

func TestABadPacketSaysWhereAndWhy(t *testing.T) {
	raw := func(h Header, words ...uint32) []byte {
		var w bitstream.Writer
		h.Write(&w)
		for _, word := range words {
			w.U32(word)
		}
		return w.Bytes()
	}
	unknown, _ := encoded(&ServerPacket{Levels: [Levels][]Action{{{Code: 77}}}})
	for name, c := range map[string]struct {
		into  packet
		data  []byte
		bit   int
		cause error
	}{
		"no mode":         {new(ClientPacket), make([]byte, 4), 32, bitstream.ErrTruncated},
		"unknown action":  {new(ServerPacket), unknown, 66, ErrUnknownAction},
		"the other end's": {new(ClientPacket), raw(systemHeader(SystemProbe), 1), 33, ErrUnknownSystem},
		"huge language":   {new(ClientPacket), raw(systemHeader(SystemLogin), 1, 2, 3, 1<<32-1), 169, bitstream.ErrTruncated},
		"huge probe list": {new(ClientPacket), raw(systemHeader(SystemAckProbe), 1<<31), 41, bitstream.ErrTruncated},
		"empty long ack":  {new(ClientPacket), raw(systemHeader(SystemAckSync), 1, 0, 0, 0, 0, 0), 105, errLongAck},
	} {
		err := c.into.Decode(bitstream.NewReader(c.data), nil)
		if at, ok := errors.AsType[*bitstream.Error](err); !ok || at.Bit != c.bit || !errors.Is(err, c.cause) {
			t.Errorf("%s: got %v, want bit %d: %v", name, err, c.bit, c.cause)
		}
	}
}

func TestParseCookie(t *testing.T) {
	if c, err := ParseCookie(" 0000000a|0000000B|ffffffff\n"); err != nil || c.String() != "0000000A|0000000B|FFFFFFFF" {
		t.Errorf("got %v, %v", c, err)
	}
	for _, text := range []string{"1|2|3", "00000001|00000002", "0000000g|00000002|00000003", "+0000001|00000002|00000003"} {
		if _, err := ParseCookie(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestParts(t *testing.T) {
	var parts Parts
	for i, step := range []struct {
		number      uint8
		part, count uint16
		data, want  string
		err         error
	}{
		{0, 1, 2, "b", "", nil},
		{0, 1, 2, "x", "", nil},
		{1, 0, 1, "one", "one", nil},
		{0, 0, 2, "a", "ab", nil},
		{0, 2, 2, "", "", ErrPartIndex},
		{0, 0, 0, "", "", ErrPartIndex},
		{0, 9, 65535, "old", "", nil},
		{0, 0, 2, "c", "", ErrCountChanged},
		{5, 0, 9, "f", "", nil},
		{6, 0, 9, string(make([]byte, ActionCost)), "", ErrPartsFull},
		{0, 1, 2, "d", "cd", nil},
	} {
		got, err := parts.Add(&Action{Number: step.number, Part: step.part, Count: step.count, Data: []byte(step.data)}, 4*ActionCost)
		if string(got) != step.want || !errors.Is(err, step.err) {
			t.Errorf("step %d: got %q, %v; want %q, %v", i, got, err, step.want, step.err)
		}
	}
	if parts.cost != 1+ActionCost {
		t.Errorf("one byte is held, at a cost of %d", parts.cost)
	}
}

func FuzzPacket(f *testing.F) {
	for _, p := range everyPacket {
		data, _ := encoded(p)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, p := range []packet{new(ClientPacket), new(ServerPacket)} {
			var fields trace.Trace
			err := p.Decode(bitstream.NewReader(data), &fields)
			if end := tiled(t, fields.Fields(), 0); end > 8*len(data) {
				t.Fatalf("traced %d bits of %d bytes", end, len(data))
			}
			if untraced := p.Decode(bitstream.NewReader(data), nil); fmt.Sprint(untraced) != fmt.Sprint(err) {
				t.Fatalf("traced: %v; untraced: %v", err, untraced)
			}
			if err != nil {
				continue
			}
			once, _ := encoded(p)
			if err := p.Decode(bitstream.NewReader(once), nil); err != nil {
				t.Fatal(err)
			}
			if twice, _ := encoded(p); !bytes.Equal(once, twice) {
				t.Fatalf("%x came back as %x", once, twice)
			}
		}
	})
}
