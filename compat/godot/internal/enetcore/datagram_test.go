package enetcore

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// describe gives a command as the captures do. Each number is taken from the trace, and
// must be what Decode found.
func describe(t *testing.T, datagram []byte, c *wire.Command, at int) map[string]any {
	decoded := map[string]uint32{
		"channel": uint32(c.Channel), "seq": uint32(c.Seq), "acked_time": uint32(c.Time), "data": c.Data,
		"acked_seq": uint32(c.Sub), "unreliable_seq": uint32(c.Sub), "group": uint32(c.Sub), "start_seq": uint32(c.Sub),
		"length": uint32(len(c.Payload)), "count": c.Count, "number": c.Number, "total": c.Total, "offset": c.Offset,
	}
	if c.Kind == wire.Connect || c.Kind == wire.Verify {
		o := c.Offer()
		decoded = map[string]uint32{
			"peer_id": uint32(o.Slot), "session_in": uint32(o.SessionIn), "session_out": uint32(o.SessionOut),
			"mtu": o.MTU, "window": o.Window, "channels": o.Channels, "connect_id": o.ConnectID, "data": o.Data,
			"bandwidth_in": o.BandwidthIn, "bandwidth_out": o.BandwidthOut,
			"throttle_interval": o.Throttle[0], "throttle_accel": o.Throttle[1], "throttle_decel": o.Throttle[2],
		}
	}
	described := map[string]any{"cmd": c.Kind.String(), "flags": float64(c.Flags)}
	var traced trace.Trace
	c.Trace(&traced, datagram, at)
	for _, f := range traced.Fields()[0].Fields[4:] { // after the parts of the code
		if f.Name == "payload" {
			described[f.Name] = hex.EncodeToString(c.Payload)
			continue
		}
		value := f.Value.(uint32)
		if got, ok := decoded[f.Name]; ok && got != value {
			t.Errorf("%v: %s is %d, but was decoded as %d", c.Kind, f.Name, value, got)
		}
		described[f.Name] = float64(value)
	}
	return described
}

func TestConformanceDatagrams(t *testing.T) {
	vectors.Each(t, vectors.Captures, func(t *testing.T, capture vectors.Capture) {
		if len(capture.Datagrams) == 0 {
			t.Fatal("it has no datagrams")
		}
		for i, d := range capture.Datagrams {
			h, at, err := wire.DecodeHeader(d.Hex)
			commands, again := []map[string]any{}, h.Append(nil)
			for err == nil && at < len(d.Hex) {
				var c wire.Command
				start := at
				if at, err = c.Decode(d.Hex, at); err != nil {
					break
				}
				if commands = append(commands, describe(t, d.Hex, &c, start)); c.Kind == wire.Connect || c.Kind == wire.Verify {
					c.Payload = c.Offer().Append(nil, c.Kind)
				}
				again = c.Append(again)
			}
			if err != nil || !bytes.Equal(again, d.Hex) {
				t.Fatalf("datagram %d, %x, became %x: %v", i, d.Hex, again, err)
			}
			header := map[string]any{"peer_id": float64(h.Slot), "session": float64(h.Session)}
			if h.Timed {
				header["sent_time"] = float64(h.Time)
			}
			if !reflect.DeepEqual(header, d.Header) || !reflect.DeepEqual(commands, d.Commands) {
				t.Errorf("datagram %d is\n%v %v, want\n%v %v", i, header, commands, d.Header, d.Commands)
			}
		}
	})
}
