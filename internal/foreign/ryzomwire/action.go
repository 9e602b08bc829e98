package ryzomwire

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// Code says what an action is.
type Code uint8

// The actions. Stock peers send only Generic, MultiPart, Disconnection and TargetSlot.
const (
	ActionPosition      Code = 0
	ActionGeneric       Code = 1
	ActionMultiPart     Code = 2
	ActionSint64        Code = 3
	ActionSync          Code = 10
	ActionDisconnection Code = 11
	ActionAssociation   Code = 12
	ActionLogin         Code = 13
	ActionTargetSlot    Code = 40
	ActionDummy         Code = 99
)

// The sizes of an action without its data, and of a block without its actions.
const (
	GenericBits   = 35
	MultiPartBits = 75
	BlockBits     = 40
)

// ErrUnknownAction makes the rest of a packet unreadable, since actions have no length.
var ErrUnknownAction = errors.New("no action has this code")

var actionKinds = [256]struct {
	name string
	bits int // of the fixed part of the body
}{
	ActionPosition:      {"POSITION", 48},
	ActionGeneric:       {"GENERIC", 32},
	ActionMultiPart:     {"MULTI_PART", 72},
	ActionSint64:        {"SINT64", 0},
	ActionSync:          {"SYNC", 96},
	ActionDisconnection: {"DISCONNECTION", 0},
	ActionAssociation:   {"ASSOCIATION", 1},
	ActionLogin:         {"LOGIN", 96},
	ActionTargetSlot:    {"TARGET_SLOT", 10},
	ActionDummy:         {"DUMMY", 64},
}

func (c Code) String() string {
	if name := actionKinds[c].name; name != "" {
		return name
	}
	return fmt.Sprintf("action %d", uint8(c))
}

func (c Code) short() bool { return c < 4 }

// An Action is any action. Its Code says which other fields count.
type Action struct {
	Code Code

	Number      uint8  // MultiPart
	Part, Count uint16 // MultiPart
	Data        []byte // Generic and MultiPart

	Slot, Mode   uint8  // TargetSlot
	Position     Packed // Position
	EntityID     uint64 // Sync
	Sync         uint32 // Sync
	Sheet        uint32 // Association, if New
	New, Replace bool   // Association
	Cookie       Cookie // Login
	A, B         uint32 // Dummy
}

// Bits is the size of the action with its code.
func (a *Action) Bits() int {
	bits := 9 + actionKinds[a.Code].bits
	if a.Code.short() {
		bits -= 6
	}
	switch {
	case a.Code == ActionGeneric, a.Code == ActionMultiPart:
		bits += 8 * len(a.Data)
	case a.Code == ActionAssociation && a.New:
		bits += 33
	}
	return bits
}

func (a *Action) Write(w *bitstream.Writer) {
	if a.Code.short() {
		w.Bits(4|uint64(a.Code), 3)
	} else {
		w.Bits(uint64(a.Code), 9)
	}
	switch a.Code {
	case ActionPosition:
		a.Position.Write(w)
	case ActionGeneric:
		w.Blob(a.Data)
	case ActionMultiPart:
		w.U8(a.Number)
		w.U16(a.Part)
		w.U16(a.Count)
		w.Blob(a.Data)
	case ActionSync:
		w.U32(a.Sync)
		w.U64(a.EntityID)
	case ActionAssociation:
		if w.Bool(a.New); a.New {
			w.U32(a.Sheet)
			w.Bool(a.Replace)
		}
	case ActionLogin:
		a.Cookie.Write(w)
	case ActionTargetSlot:
		w.U8(a.Slot)
		w.Bits(uint64(a.Mode), 2)
	case ActionDummy:
		w.U32(a.A)
		w.U32(a.B)
	}
}

// Decode reads one action.
func (a *Action) Decode(r *bitstream.Reader, t *trace.Trace) error {
	d := decoder{r: r, t: t}
	*a = d.action()
	return r.Err()
}

func (d *decoder) action() (a Action) {
	start := d.r.Offset()
	d.t.Open("action", start)
	defer d.t.Close()
	width := 8
	if d.r.Bool() {
		width = 2
	}
	a.Code = Code(d.r.Bits(width))
	traced(d, "code", start, uint8(a.Code))
	d.note(actionKinds[a.Code].name)
	switch a.Code {
	case ActionSint64, ActionDisconnection:
	case ActionPosition:
		a.Position = ReadPacked(d.r, d.t)
	case ActionGeneric:
		a.Data = d.blob("data")
	case ActionMultiPart:
		a.Number, a.Part, a.Count, a.Data = d.small("number", 8), d.u16("part"), d.u16("count"), d.blob("data")
	case ActionSync:
		a.Sync = d.u32("sync")
		at := d.r.Offset()
		a.EntityID = traced(d, "entity_id", at, d.r.U64())
	case ActionAssociation:
		if a.New = d.flag("new"); a.New {
			a.Sheet, a.Replace = d.u32("sheet"), d.flag("replace")
		}
	case ActionLogin:
		a.Cookie = d.cookie()
	case ActionTargetSlot:
		a.Slot, a.Mode = d.small("slot", 8), d.small("mode", 2)
	case ActionDummy:
		a.A, a.B = d.u32("a"), d.u32("b")
	default:
		d.r.Fail(start, ErrUnknownAction)
	}
	return a
}

// A Block is the actions, 255 at most, that a client gave in one tick.
type Block struct {
	Cycle   uint32
	Actions []Action
}

func (b *Block) Write(w *bitstream.Writer) {
	w.U32(b.Cycle)
	w.U8(uint8(len(b.Actions)))
	for i := range b.Actions {
		b.Actions[i].Write(w)
	}
}

// Decode reads one block.
func (b *Block) Decode(r *bitstream.Reader, t *trace.Trace) error {
	d := decoder{r: r, t: t}
	b.Cycle, b.Actions = d.block(nil)
	return r.Err()
}

// block appends the actions that are whole.
func (d *decoder) block(actions []Action) (cycle uint32, _ []Action) {
	d.t.Open("block", d.r.Offset())
	defer d.t.Close()
	cycle = d.u32("cycle")
	for range d.small("count", 8) {
		a := d.action()
		if d.r.Err() != nil {
			break
		}
		actions = append(actions, a)
	}
	return cycle, actions
}
