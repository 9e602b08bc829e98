package carrier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
)

// fake is a transport whose writes wait until the test takes them.
type fake struct {
	name     string
	in, out  chan []byte
	aborted  chan struct{}
	abortion sync.Once
}

func newFake(name string) *fake {
	return &fake{name: name, in: make(chan []byte), out: make(chan []byte), aborted: make(chan struct{})}
}

func (*fake) Medium() driver.Medium               { return WebTransport }
func (f *fake) Close()                            { f.Abort() }
func (f *fake) Abort()                            { f.abortion.Do(func() { close(f.aborted) }) }
func (f *fake) Greet(ticket string) (byte, error) { return GreetInBand(f, ticket) }

func (f *fake) Read() ([]byte, error) {
	select {
	case packet := <-f.in:
		return packet, nil
	case <-f.aborted:
		return nil, io.EOF
	}
}

func (f *fake) Write(packet []byte) error {
	select {
	case f.out <- bytes.Clone(packet):
		return nil
	case <-f.aborted:
		return io.EOF
	}
}

const never = time.Hour

// opening opens after so long, or fails after minus that. It is deaf to the context just before it opens.
func (f *fake) opening(after time.Duration) Opener {
	return func(ctx context.Context) (ClientConn, error) {
		select {
		case <-time.After(after.Abs() * 3 / 4):
		case <-ctx.Done():
			f.Abort()
			return nil, ctx.Err()
		}
		if time.Sleep(after.Abs() / 4); after < 0 {
			f.Abort()
			return nil, errors.New(f.name + " failed")
		}
		return f, nil
	}
}

func TestEitherTakesTheFirstToOpen(t *testing.T) {
	const ms = time.Millisecond
	for name, test := range map[string]struct {
		preferred, fallback, took time.Duration
		want                      string
	}{
		"quick":         {800 * ms, 0, 800 * ms, "preferred"},
		"blocked":       {never, 100 * ms, 1100 * ms, "fallback"},
		"refused":       {-20 * ms, 100 * ms, 120 * ms, "fallback"},
		"slow":          {1200 * ms, 240 * ms, 1200 * ms, "preferred"},
		"a near miss":   {1200 * ms, 100 * ms, 1100 * ms, "fallback"},
		"the only hope": {4000 * ms, -100 * ms, 4000 * ms, "preferred"},
		"neither":       {-20 * ms, -100 * ms, 120 * ms, "preferred failed, and fallback failed"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				preferred, fallback, start := newFake("preferred"), newFake("fallback"), time.Now()
				conn, err := Either(preferred.opening(test.preferred), fallback.opening(test.fallback))(t.Context())
				got, took := fmt.Sprint(err), time.Since(start)
				if err == nil {
					got = conn.(*fake).name
				}
				if got != test.want || took != test.took {
					t.Errorf("got %q after %v, want %q after %v", got, took, test.want, test.took)
				}
				time.Sleep(time.Minute)
				for _, f := range []*fake{preferred, fallback} {
					select {
					case <-f.aborted:
					default:
						if started := f == preferred || took > headStart; started && f.name != got {
							t.Errorf("the %s was left open", f.name)
						}
					}
				}
			})
		})
	}
}

func TestAPathNeverWaitsForItsTransport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, ended := newFake(""), make(chan error, 1)
		p := NewPath(f, impair.Conditions{})
		go p.Run(func([]byte) {}, func(err error) { ended <- err })
		for range 10_000 {
			p.Send(0, make([]byte, 1000))
			synctest.Wait()
		}
		if _, out := p.Bytes(); out > MaxQueued+2000 {
			t.Errorf("it holds %d bytes", out)
		}
		start := time.Now()
		p.Close()
		if err := <-ended; err == nil || time.Since(start) != ClosePatience {
			t.Errorf("closing took %v", time.Since(start))
		}
	})
}

func TestAPathDelaysBothWaysAndSendsItsLastWords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, start := newFake(""), time.Now()
		p := NewPath(f, impair.Conditions{})
		p.SetConditions(impair.Conditions{RTT: time.Second})
		go p.Run(func(packet []byte) { p.Send(0, packet) }, func(error) {})
		f.in <- make([]byte, WebTransport.MaxPacket+1)
		f.in <- []byte("ping")
		if got := <-f.out; string(got) != "ping" || time.Since(start) != time.Second {
			t.Errorf("got %q after %v", got, time.Since(start))
		}
		p.Send(0, []byte("bye"))
		if p.Close(); string(<-f.out) != "bye" {
			t.Error("the last packet was not sent")
		}
		time.Sleep(ClosePatience)
	})
}

func TestAGreetingGetsAVerdictOrGivesUp(t *testing.T) {
	for verdict, want := range map[string]string{"\x03": "already been used", "\x63": "reason 99", "no": "did not answer", "": "did not answer"} {
		synctest.Test(t, func(t *testing.T) {
			f := newFake("")
			go func() {
				if <-f.out; verdict != "" {
					f.in <- []byte(verdict)
				}
			}()
			if _, err := Join(t.Context(), nil, f, "ticket", impair.Conditions{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("for %q got %v, want %q", verdict, err, want)
			}
			<-f.aborted
		})
	}
}
