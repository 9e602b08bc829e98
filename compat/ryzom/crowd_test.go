package ryzom

import (
	"bytes"
	"context"
	"encoding/binary"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/udp"
)

// The sizes of the crowd's messages. Downward, message i goes on level i%3.
// Each direction and level has some that go whole and some that are split.
var crowdSizes = []int{8, 8, 8, 15, 195, 195, 200, 196, 221, 12, 600, 1500}

func crowdMessage(user uint32, i int) []byte {
	data := binary.BigEndian.AppendUint32([]byte{byte(i)}, user)
	for len(data) < crowdSizes[i] {
		data = append(data, byte(len(data)*7+i)^byte(user))
	}
	return data
}

// stampMark starts a message that holds the tick in which it was sent.
const stampMark = 0xFF

type crowdMember struct {
	client   *Client
	up, down atomic.Int32 // messages that have come
	seen     []bool       // downward
	onTime   atomic.Bool  // a stamp has come in the packet of its own tick
}

func TestACrowdStaysInStepThroughLoss(t *testing.T) {
	size := 500
	if testing.Short() {
		size = 40
	}
	crowd := make([]crowdMember, size)
	fail := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	options := Options{
		TickPeriod: 30 * time.Millisecond, Timeout: time.Hour, JoinTimeout: time.Hour, Logger: silent,
		OnJoin: func(p *Peer) {
			for i := range crowdSizes {
				fail(p.SendRaw(Level(i%3), crowdMessage(p.User(), i)))
			}
		},
		OnMessage: func(p *Peer, m Message) {
			i := int(crowd[p.User()].up.Add(1)) - 1
			if i >= len(crowdSizes) || !bytes.HasPrefix(m.Data, crowdMessage(p.User(), i)) || len(m.Data) > crowdSizes[i]+1 {
				t.Errorf("user %d's message %d is %x", p.User(), i, m.Data)
			}
		},
		OnTick: func(s *Server) {
			for _, p := range s.Peers() {
				if p.Unacknowledged() == 0 && !crowd[p.User()].onTime.Load() {
					fail(p.SendRaw(Urgent, binary.BigEndian.AppendUint32([]byte{stampMark}, s.Tick())))
				}
			}
		},
	}
	check(t, options.settle())
	socket, err := udp.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	check(t, err)
	server := newServer(options, udp.Impair(socket, impair.Conditions{Loss: 0.1}, 1), mono.Now)
	server.start()

	var dialing sync.WaitGroup
	defer func() {
		check(t, server.Close())
		for i := range crowd {
			if c := crowd[i].client; c != nil {
				fail(c.Close())
				next(t, c.Done())
			}
		}
	}()
	for user := range uint32(size) {
		cookie, err := server.IssueCookie(user)
		check(t, err)
		me := &crowd[user]
		me.seen = make([]bool, len(crowdSizes))
		hear := func(_ *Client, m Message) {
			switch i := int(m.Data[0]); {
			case i == stampMark:
				// A clock that is behind sees a stamp from the future, and one that is ahead never sees one on time.
				if stamp := binary.BigEndian.Uint32(m.Data[1:]); m.Tick < stamp {
					t.Errorf("user %d is at tick %d, and the server was at %d", user, m.Tick, stamp)
				} else if m.Tick == stamp {
					me.onTime.Store(true)
				}
			case me.seen[i] || !bytes.Equal(m.Data, crowdMessage(user, i)):
				t.Errorf("user %d got message %d twice, or damaged", user, i)
			default:
				me.seen[i] = true
				me.down.Add(1)
			}
		}
		dialing.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			c, err := Dial(ctx, server.Addr(), ClientOptions{Cookie: cookie, KeepTrying: true, OnMessage: hear})
			if fail(err); err != nil {
				return
			}
			me.client = c
			for i := range crowdSizes {
				fail(c.SendRaw(crowdMessage(user, i)))
			}
			fail(c.Flush(ctx))
		})
	}
	if dialing.Wait(); t.Failed() {
		return
	}
	all := int32(len(crowdSizes))
	for i := range crowd {
		me := &crowd[i]
		waitFor(t, "in step", func() bool { return me.onTime.Load() && me.up.Load() == all && me.down.Load() == all })
	}
	// With nothing unacknowledged, nothing is left that could come again.
	for _, p := range server.Peers() {
		waitFor(t, "acknowledged", func() bool { return p.Unacknowledged() == 0 })
	}

	var got, sent uint64
	for i := range crowd {
		stats := crowd[i].client.Stats()
		got, sent = got+stats.DatagramsIn, sent+stats.DatagramsOut
	}
	stats := server.Stats()
	t.Logf("clients got %d of %d datagrams, and the server %d of %d", got, stats.DatagramsOut, stats.DatagramsIn, sent)
	if stats.Peers != size || stats.Malformed != 0 || got > stats.DatagramsOut*95/100 {
		t.Errorf("clients got %d datagrams: %+v", got, stats)
	}
}
