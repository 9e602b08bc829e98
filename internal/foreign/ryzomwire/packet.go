package ryzomwire

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
)

// SystemCode says what a system packet is.
type SystemCode uint8

// The system packets.
const (
	SystemLogin SystemCode = iota
	SystemSync
	SystemAckSync
	SystemProbe
	SystemAckProbe
	SystemDisconnection
	SystemStalled
	SystemServerDown
	SystemQuit
	SystemAckQuit
)

var systemNames = [256]string{
	"LOGIN", "SYNC", "ACK_SYNC", "PROBE", "ACK_PROBE", "DISCONNECTION", "STALLED", "SERVER_DOWN", "QUIT", "ACK_QUIT",
}

func (c SystemCode) String() string {
	if name := systemNames[c]; name != "" {
		return name
	}
	return fmt.Sprintf("system code %d", uint8(c))
}

// ErrUnknownSystem is for a code that is no one's, or the other end's. The Header is good.
var ErrUnknownSystem = errors.New("this end sends no system packet with this code")

// HeaderBits is the size of a packet's number and mode.
const HeaderBits = 33

// A Header starts every packet.
type Header struct {
	Number uint32
	System bool
	Code   SystemCode // if System
}

// Is reports whether the packet is the system packet with this code.
func (h Header) Is(code SystemCode) bool { return h.System && h.Code == code }

func (h Header) Write(w *bitstream.Writer) {
	w.U32(h.Number)
	if w.Bool(h.System); h.System {
		w.U8(uint8(h.Code))
	}
}

func (d *decoder) header() (h Header) {
	h.Number = d.u32("number")
	if h.System = d.flag("system"); h.System {
		h.Code = SystemCode(d.small("code", 8))
		d.note(systemNames[h.Code])
	}
	return h
}
