package rtype

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"

	"github.com/tickwire/tickwire/internal/foreign/rtypehook"
)

// Errors from Decode.
var (
	ErrShort       = errors.New("the message is cut short")
	ErrUnknownCode = errors.New("no server's message has this code")
	ErrFooter      = errors.New("the footer is not the code")
)

const (
	headerSize = 8
	replyText  = "need tcp connection first\n"
)

// member is a field of Message, or the footer.
type member uint8

const (
	theCode member = iota
	theID
	theCount
	thePort
	theScore
	theLeft
	theTop
	theSide
	theColor
	theTeam
	theStrength
	theTick
	thePosX
	thePosY
	theVelX
	theVelY
	theShotVX
	theShotVY
	theFooter
)

var memberNames = [...]string{
	theCode: "code", theID: "id", theCount: "count", thePort: "port", theScore: "score", theLeft: "x", theTop: "y",
	theSide: "side", theColor: "color", theTeam: "team", theStrength: "strength", theTick: "tick",
	thePosX: "x", thePosY: "y", theVelX: "vx", theVelY: "vy", theShotVX: "vx", theShotVY: "vy", theFooter: "footer",
}

func (f member) size() int {
	if f == theShotVX || f == theShotVY {
		return 8
	}
	return 4
}

var (
	headerLayout = []member{theCode, theID}
	bareLayout   = []member{theCode, theID, theFooter}
	countLayout  = []member{theCode, theID, theCount, theFooter}
	portLayout   = []member{theCode, theID, thePort, theFooter}
	scoreLayout  = []member{theCode, theID, theScore, theFooter}
	mobLayout    = []member{theCode, theID, theLeft, theTop, theSide, theFooter}
	shipLayout   = []member{theCode, theID, theLeft, theTop, theColor, theTeam, theFooter}
	shotLayout   = []member{theCode, theID, thePosX, thePosY, theShotVX, theShotVY, theTeam, theStrength, theFooter}
	stateLayout  = []member{theCode, theID, thePosX, thePosY, theVelX, theVelY, theTick, theFooter}
)

// layout gives only the header for a code that is not known.
func layout(from Sender, c Code) (members []member, known bool) {
	switch {
	case from == FromClient:
		return headerLayout, true
	case c == State:
		return stateLayout, true
	case c.isShot():
		return shotLayout, true
	case c.isMob():
		return mobLayout, true
	case c.isShip():
		return shipLayout, true
	case c == Accepted, c == Joined:
		return countLayout, true
	case c == Launched:
		return portLayout, true
	case c == Won, c == Lost:
		return scoreLayout, true
	case c == Refused, c == RightWon, c == LeftWon, c == Stage:
		return bareLayout, true
	}
	return headerLayout, false
}

// pointer returns an *int32, *float32 or *float64.
func (m *Message) pointer(f member) any {
	switch f {
	case theID:
		return &m.ID
	case theCount:
		return &m.Count
	case thePort:
		return &m.Port
	case theScore:
		return &m.Score
	case theLeft:
		return &m.Left
	case theTop:
		return &m.Top
	case theSide:
		return &m.Side
	case theColor:
		return &m.Color
	case theTeam:
		return &m.Team
	case theStrength:
		return &m.Strength
	case theTick:
		return &m.Tick
	case thePosX:
		return &m.X
	case thePosY:
		return &m.Y
	case theVelX:
		return &m.VX
	case theVelY:
		return &m.VY
	case theShotVX:
		return &m.ShotVX
	case theShotVY:
		return &m.ShotVY
	}
	return (*int32)(&m.Code)
}

// Append adds the message to b, and allocates only if that lacks the room. A code that no server sends gets only a header.
func (m Message) Append(b []byte, from Sender) []byte {
	if from == FromServer && m.Code == TextReply {
		return append(b, replyText...)
	}
	members, _ := layout(from, m.Code)
	for _, f := range members {
		switch p := m.pointer(f).(type) {
		case *int32:
			b = binary.LittleEndian.AppendUint32(b, uint32(*p))
		case *float32:
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(*p))
		case *float64:
			b = binary.LittleEndian.AppendUint64(b, math.Float64bits(*p))
		}
	}
	return b
}

// Decode reads the message at the start of data, and returns its size. It never allocates.
//
// With an error, m has the fields that were read, and n is the offset at which reading stopped.
// On a stream, [ErrShort] means that more must come. Any eight bytes are a client's message.
func Decode(data []byte, from Sender) (m Message, n int, err error) {
	m.Code = codeOf(data)
	if have := min(len(data), len(replyText)); from == FromServer && m.Code == TextReply && string(data[:have]) == replyText[:have] {
		if have < len(replyText) {
			return m, 0, ErrShort
		}
		return m, have, nil
	}
	members, known := layout(from, m.Code)
	for _, f := range members {
		if len(data) < n+f.size() {
			return m, n, ErrShort
		}
		if f == theFooter && codeOf(data[n:]) != m.Code {
			return m, n, ErrFooter
		}
		m.read(f, data[n:])
		n += f.size()
	}
	if !known {
		return m, n, ErrUnknownCode
	}
	return m, n, nil
}

func codeOf(data []byte) Code {
	if len(data) < theCode.size() {
		return 0
	}
	return Code(binary.LittleEndian.Uint32(data))
}

func (m *Message) read(f member, data []byte) {
	switch p := m.pointer(f).(type) {
	case *int32:
		*p = int32(binary.LittleEndian.Uint32(data))
	case *float32:
		*p = math.Float32frombits(binary.LittleEndian.Uint32(data))
	case *float64:
		*p = math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
}

func init() {
	rtypehook.Fields = func(data []byte, fromServer bool) iter.Seq[rtypehook.Field] {
		if fromServer {
			return fields(data, FromServer)
		}
		return fields(data, FromClient)
	}
}

func fields(data []byte, from Sender) iter.Seq[rtypehook.Field] {
	return func(yield func(rtypehook.Field) bool) {
		m, n, err := Decode(data, from)
		if from == FromServer && m.Code == TextReply && err == nil {
			yield(rtypehook.Field{Name: "text", Size: n, Value: replyText})
			return
		}
		if errors.Is(err, ErrFooter) {
			n += theFooter.size()
		}
		members, _ := layout(from, m.Code)
		for offset := 0; len(members) > 0 && offset < n; members = members[1:] {
			f := members[0]
			if m.read(f, data[offset:]); !yield(rtypehook.Field{Name: memberNames[f], Offset: offset, Size: f.size(), Value: m.value(f)}) {
				return
			}
			offset += f.size()
		}
	}
}

func (m *Message) value(f member) any {
	switch p := m.pointer(f).(type) {
	case *float32:
		return *p
	case *float64:
		return *p
	default:
		return *p.(*int32)
	}
}
