package gateway

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

const (
	positionMessage = "POSITION"
	// Khanat's body, and Ryzom Core's, which starts with a tick.
	plainFormat, datedFormat = "s32 s32 s32 f", "u32 s32 s32 s32 f"
)

// pose is the body of a POSITION message.
type pose struct {
	ryzom.Position
	heading float32
}

// dialect codes POSITION as a msg.xml has it.
type dialect struct {
	messages *schema.Messages
	dated    bool
}

func dialectOf(messages *schema.Messages) (dialect, error) {
	if messages == nil {
		return dialect{}, errors.New("a Ryzom gateway needs Options.Messages")
	}
	switch format, ok := messages.Format(positionMessage); {
	case !ok:
		return dialect{}, fmt.Errorf("the messages have no %s, which clients move by", positionMessage)
	case format != plainFormat && format != datedFormat:
		return dialect{}, fmt.Errorf("%s has the format %q; it must be %q or %q", positionMessage, format, datedFormat, plainFormat)
	default:
		return dialect{messages: messages, dated: format == datedFormat}, nil
	}
}

func (d dialect) read(m ryzom.Message) (p pose, ok bool) {
	body := m.Body()
	if d.dated {
		body.U32() // a client's clock proves nothing, so the game goes by its own
	}
	p.X, p.Y, p.Z = body.S32(), body.S32(), body.S32()
	p.heading = float32(math.Remainder(float64(body.F32()), 2*math.Pi))
	return p, body.Err() == nil && !math.IsNaN(float64(p.heading))
}

func (d dialect) encode(p pose, tick uint32) ([]byte, error) {
	if d.dated {
		return d.messages.Encode(positionMessage, tick, p.X, p.Y, p.Z, p.heading)
	}
	return d.messages.Encode(positionMessage, p.X, p.Y, p.Z, p.heading)
}
