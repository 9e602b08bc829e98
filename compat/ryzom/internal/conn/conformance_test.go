package conn

import (
	"encoding/hex"
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/compat/ryzom/internal/vectors"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

var roomy = Limits{MaxQueue: 1 << 22, MaxPartial: 1 << 22}

type step[Delivery any] struct {
	T           int64
	Op, State   string
	Recv        []vectors.Hex
	Hex         vectors.Hex
	Bits, Level int
	Force       bool
	Slot, Mode  uint8
	Cycle       uint32
	Tick        *uint32

	Sent      []string
	Delivered []Delivery
	Acks      [][2]any
}

type delivery struct {
	Cycle        uint32
	Message      string
	Target, Mode uint8
}

func same(t *testing.T, where, what string, got, want any) {
	t.Helper()
	if g, w := fmt.Sprint(got), fmt.Sprint(want); g != w {
		t.Fatalf("%s: %s is\n%s, want\n%s", where, what, g, w)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type clientRecord struct{ sent, delivered []string }

func (r *clientRecord) Write(b []byte)                     { r.sent = append(r.sent, hex.EncodeToString(b)) }
func (r *clientRecord) Message(b []byte)                   { r.delivered = append(r.delivered, hex.EncodeToString(b)) }
func (*clientRecord) Digests(_, _ [16]byte)                {}
func (*clientRecord) Read(*bitstream.Reader, uint32) error { return nil }
func (*clientRecord) Reset()                               {}

func TestConformanceClientTrace(t *testing.T) {
	vectors.Run(t, "client_trace", func(t *testing.T, vector vectors.Case) {
		var trace struct {
			K                int `json:"ticks_per_packet"`
			Cookie, Language string
			Start            int64
			Steps            []step[string]
		}
		vector.Decode(t, &trace)
		cookie, err := ryzomwire.ParseCookie(trace.Cookie)
		check(t, err)
		var got clientRecord
		config := ClientConfig{Limits: roomy, TicksPerPacket: trace.K, Cookie: cookie, Language: trace.Language}
		c := NewClient(config, &got, &got, time.Duration(trace.Start)*time.Millisecond)
		for i, s := range trace.Steps {
			got = clientRecord{}
			now, where := time.Duration(s.T)*time.Millisecond, fmt.Sprintf("step %d (%s)", i, s.Op)
			switch s.Op {
			case "update":
				for _, datagram := range s.Recv {
					c.Receive(datagram, now)
				}
				c.Update(now)
			case "push":
				check(t, c.Push(s.Hex, s.Bits))
			case "target":
				check(t, c.Target(s.Slot, s.Mode))
			case "send":
				c.Send(s.Cycle, now)
			case "idle":
				c.Idle(now)
			case "quit":
				c.Quit(now)
			case "disconnect":
				c.Disconnect(ErrClosed)
			default:
				t.Fatalf("%s is unknown", where)
			}
			same(t, where, "sent", got.sent, s.Sent)
			same(t, where, "delivered", got.delivered, s.Delivered)
			if s.State != "" {
				same(t, where, "the state", c.State(), s.State)
			}
			if s.Tick != nil {
				same(t, where, "the tick", c.Tick(), *s.Tick)
			}
		}
	})
}

type serverRecord struct {
	delivered []delivery
	acks      [][2]any
}

func (r *serverRecord) Message(cycle uint32, data []byte) {
	r.delivered = append(r.delivered, delivery{Cycle: cycle, Message: hex.EncodeToString(data)})
}

func (r *serverRecord) Target(cycle uint32, slot, mode uint8) {
	r.delivered = append(r.delivered, delivery{Cycle: cycle, Target: slot, Mode: mode})
}

func (r *serverRecord) Report(number uint32, delivered bool) {
	r.acks = append(r.acks, [2]any{float64(number), delivered})
}

func (*serverRecord) Write(*bitstream.Writer, uint32, uint32) {}
func (*serverRecord) Reset()                                  {}

func TestConformanceServerTrace(t *testing.T) {
	vectors.Run(t, "server_trace", func(t *testing.T, vector vectors.Case) {
		var trace struct {
			K        int         `json:"ticks_per_packet"`
			Msg      vectors.Hex `json:"msg_md5"`
			Database vectors.Hex `json:"database_md5"`
			Steps    []step[delivery]
		}
		vector.Decode(t, &trace)
		config := ServerConfig{
			Limits: roomy, TicksPerPacket: trace.K, Timeout: 10 * time.Second,
			MsgMD5: [16]byte(trace.Msg), DatabaseMD5: [16]byte(trace.Database),
		}
		var got serverRecord
		var in Inbound
		server := NewServer(&config, &got, &got, 0)
		server.End(nil) // there is no client yet
		for i, s := range trace.Steps {
			got = serverRecord{}
			now, where := time.Duration(s.T)*time.Millisecond, fmt.Sprintf("step %d (%s)", i, s.Op)
			var w bitstream.Writer
			var sent []string
			sends := false
			switch s.Op {
			case "tick":
				server.BeginTick()
				for _, datagram := range s.Recv {
					if in.Decode(datagram); in.IsLogin() && server.Vacant() {
						server = NewServer(&config, &got, &got, now)
					} else {
						server.Receive(&in, now)
					}
				}
				sends = server.EndTick(&w, *s.Tick, now)
			case "push":
				check(t, server.Push(s.Level, s.Hex, s.Force))
			case "kick":
				server.Kick(ErrKicked)
			case "stall":
				sends = server.Stall(&w)
			case "down":
				sends = server.Down(&w)
			default:
				t.Fatalf("%s is unknown", where)
			}
			if sends {
				sent = append(sent, hex.EncodeToString(w.Bytes()))
			}
			same(t, where, "sent", sent, s.Sent)
			same(t, where, "delivered", got.delivered, s.Delivered)
			same(t, where, "acks", got.acks, s.Acks)
			if s.State == "none" {
				s.State = Disconnected.String()
			}
			if s.State != "" {
				same(t, where, "the state", server.State(), s.State)
			}
		}
	})
}
