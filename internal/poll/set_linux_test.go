package poll

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/mono"
)

// end is the polled end of a connection.
type end struct {
	*Conn
	got        []byte
	err        error
	at, resume time.Duration
	// cost is the time that each piece takes.
	cost time.Duration
}

func (e *end) Readable(at time.Duration, scratch []byte) time.Duration {
	for {
		n, err := e.Read(scratch)
		if errors.Is(err, ErrDrained) {
			return e.resume
		}
		time.Sleep(e.cost)
		if e.got, e.err, e.at = append(e.got, scratch[:n]...), err, at; err != nil {
			return 0
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, set *Set) (*end, net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer func() { _ = listener.Close() }()
	client, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	server, err := listener.Accept()
	check(t, err)
	e := &end{Conn: &Conn{Conn: server}}
	if !set.Add(e.Conn, e, func() {}) {
		t.Fatal("the set refused a TCP connection")
	}
	t.Cleanup(func() {
		set.Remove(e.Conn)
		_ = client.Close()
	})
	return e, client
}

func drainUntil(t *testing.T, set *Set, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(100 * time.Microsecond) {
		if set.Drain(math.MaxInt64); time.Now().After(limit) {
			t.Fatal("it never happened")
		}
	}
}

func TestAllThatComesBeforeTheEndIsRead(t *testing.T) {
	var set Set
	for _, size := range []int{3, readSize, 5*readSize + 1} {
		e, client := connect(t, &set)
		sent := bytes.Repeat([]byte("0123456"), size)[:size]
		go func() {
			_, _ = client.Write(sent)
			_ = client.Close()
		}()
		if drainUntil(t, &set, func() bool { return e.err != nil }); !errors.Is(e.err, io.EOF) || !bytes.Equal(e.got, sent) {
			t.Errorf("read %d of %d bytes, and then %v", len(e.got), size, e.err)
		}
	}
}

func TestAWriteNeverWaitsAndLosesNothing(t *testing.T) {
	var set Set
	e, client := connect(t, &set)
	var sent []byte
	for n := 0; e.Unsent() < maxUnsent/2; n++ {
		piece := bytes.Repeat([]byte{byte(n)}, 7919)
		_, err := e.Write(piece)
		check(t, err)
		sent = append(sent, piece...)
	}
	got, read := make([]byte, len(sent)), make(chan error, 1)
	go func() {
		_, err := io.ReadFull(client, got)
		read <- err
	}()
	drainUntil(t, &set, func() bool { return e.Unsent() == 0 })
	if check(t, <-read); !bytes.Equal(got, sent) {
		t.Error("the bytes differ")
	}
}

func TestOneThatRestsHoldsUpNoOther(t *testing.T) {
	var set Set
	resting, first := connect(t, &set)
	other, second := connect(t, &set)
	resting.resume = math.MaxInt64
	set.Drain(math.MaxInt64)
	for _, client := range []net.Conn{first, second} {
		_, err := client.Write([]byte("x"))
		check(t, err)
	}
	if drainUntil(t, &set, func() bool { return len(other.got) > 0 }); len(resting.got) > 0 {
		t.Error("it was read while it rested")
	}
	resting.Conn.resume = 0
	drainUntil(t, &set, func() bool { return len(resting.got) > 0 })
}

func TestDataArrivesBeforeItIsRead(t *testing.T) {
	var set Set
	e, client := connect(t, &set)
	// The kernel starts stamping a moment after it is first asked to.
	var drained time.Duration
	drainUntil(t, &set, func() bool {
		if len(e.got) > 0 && e.at < drained {
			return true
		}
		_, err := client.Write([]byte("x"))
		check(t, err)
		time.Sleep(time.Millisecond)
		e.got, drained = nil, mono.Now()
		return false
	})
}

func TestWhatAPeerNeverReadsIsBounded(t *testing.T) {
	var set Set
	e, _ := connect(t, &set)
	var err error
	for piece := make([]byte, 64<<10); err == nil; {
		if _, err = e.Write(piece); e.Unsent() > maxUnsent {
			t.Fatalf("it holds %d bytes", e.Unsent())
		}
	}
	if _, again := e.Write([]byte("x")); !errors.Is(err, errBacklog) || again == nil || e.Unsent() != 0 {
		t.Errorf("got %v and then %v, with %d bytes held", err, again, e.Unsent())
	}
}

func TestCostlyBytesEndATurnAndEarnARest(t *testing.T) {
	var set Set
	e, client := connect(t, &set)
	other, second := connect(t, &set)
	e.cost = longTurn
	sent := bytes.Repeat([]byte("0123456"), 3*pieceSize/7)
	_, err := client.Write(sent)
	check(t, err)
	start := mono.Now()
	drainUntil(t, &set, func() bool { return len(e.got) > 0 })
	if len(e.got) > pieceSize || e.Conn.resume < start+restFactor*longTurn {
		t.Errorf("one turn took %d bytes, and the next is %v later", len(e.got), e.Conn.resume-start)
	}
	// What is left must outlast another's use of the buffer, and come before the end.
	_, err = second.Write(make([]byte, len(sent)))
	check(t, errors.Join(err, client.Close()))
	if drainUntil(t, &set, func() bool { return e.err != nil && len(other.got) == len(sent) }); !bytes.Equal(e.got, sent) {
		t.Errorf("the %d bytes differ from the %d sent", len(e.got), len(sent))
	}
}
