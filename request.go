package tickwire

import (
	"errors"
	"time"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/queue"
	"github.com/tickwire/tickwire/internal/schema"
)

// ErrNoReply means that Config.RequestTimeout has passed. The server may still
// have acted on the request.
var ErrNoReply = errors.New("the server did not reply in time")

// requestIDBits is the width of the number that pairs a reply with its request.
const requestIDBits = 24

// Requests sends and answers the requests of one type. They and their replies
// are Ordered.
type Requests[T, R any] struct {
	receiver[T]
	reply  *schema.Layout
	answer func(*Tick, *Message[T]) (R, error)
}

// Request declares a question that clients may put, under a rule, about an
// entity in their scope or about none. The sender gets what answer returns,
// with an error as a [*Refusal]. T and R are structs whose fields take the same
// tags as a component's; R may be struct{}. The tags given here are T's.
func Request[T, R any](g *Game, rule Rule, answer func(t *Tick, m *Message[T]) (R, error), tags ...Tags) *Requests[T, R] {
	if !hasServer {
		return declareRequest[T, R](g, nil, nil, tags)
	}
	return declareRequest(g, rule, answer, tags)
}

func declareRequest[T, R any](g *Game, rule Rule, answer func(*Tick, *Message[T]) (R, error), tags []Tags) *Requests[T, R] {
	rq := &Requests[T, R]{answer: answer}
	rq.gate.rule = rule
	g.declare(func() error {
		g.requests = append(g.requests, rq)
		err := rq.declare(g, &g.schema.Requests, tags)
		// Requests may share a type of reply, so it is compiled apart from the rest.
		var list []*schema.Layout
		var replyErr error
		if _, empty := any(*new(R)).(struct{}); empty {
			rq.reply, replyErr = compile[nothing](&list, nil)
		} else {
			rq.reply, replyErr = compile[R](&list, nil)
		}
		g.schema.Replies = append(g.schema.Replies, rq.reply)
		if hasServer && (rule == nil || answer == nil) {
			err = errors.Join(err, errors.New("a request needs a rule and an answer; Anyone is the loosest rule"))
		}
		return errors.Join(err, replyErr, checkMessage(rq.reply))
	})
	return rq
}

// nothing is struct{} with the name that the schema needs.
type nothing struct{}

// Limit refuses a player's requests beyond count in any span of per, on average.
func (rq *Requests[T, R]) Limit(count int, per time.Duration) { rq.gate.setLimit(rq.game, count, per) }

// Before adds a handler that runs ahead of the answer, from the highest
// priority down. If it consumes the request, that is a refusal.
func (rq *Requests[T, R]) Before(priority int, handle func(t *Tick, m *Message[T])) {
	if hasServer {
		rq.addHandler(priority, handle)
	}
}

func (rq *Requests[T, R]) accept(from *connection, target Entity, r *bits.Reader, reply *bits.Writer) error {
	s := from.server
	m, err := rq.receive(from, target, r)
	if err != nil {
		return err
	}
	if m.consumed {
		return errors.New("it is not possible now")
	}
	value, err := rq.answer(&s.tick, m)
	if err = errors.Join(err, m.refusal); err == nil {
		s.packer.Write(reply, rq.reply, schema.AnyPart, unsafe.Pointer(&value))
		s.world.misfits(&s.packer)
	}
	return err
}

// Send asks the server. Unless it returns an error, a later Poll calls done
// exactly once: with the reply, by when the target shows what the request did,
// or with a [*Refusal], [ErrNoReply] or a [*Disconnect].
func (rq *Requests[T, R]) Send(c *Client, target Entity, value T, done func(reply R, err error)) error {
	return c.ask(messageRequest, rq.index, rq.layout.Name, target, func(w *bits.Writer) {
		c.packer.Write(w, rq.layout, schema.AnyPart, unsafe.Pointer(&value))
	}, func(r *bits.Reader, err error) {
		var reply R
		if err == nil {
			err = rq.reply.Read(r, schema.AnyPart, unsafe.Pointer(&reply), nil)
		}
		if done != nil {
			done(reply, err)
		}
	})
}

// answer runs a request or proposal, and queues its outcome.
func (s *server) answer(to *connection, what string, target Entity, run func(reply *bits.Writer) error) {
	id := to.reader.Read(requestIDBits)
	var reply bits.Writer
	err := run(&reply)
	if err != nil {
		s.noteRefusal(to.player, what, target, err.Error())
	}
	if !to.sees(target) {
		target = Entity{} // or the reply would tell whether it exists
	}
	s.outbox.add(s, letter{kind: messageReply, delivery: Ordered, target: target, to: []*connection{to}}, func(w *bits.Writer) {
		w.Write(id, requestIDBits)
		if w.Bool(err == nil); err == nil {
			w.Bits(reply.Bytes(), reply.Len())
		} else {
			s.counts.Refused++
			w.Text(refusalText(err))
		}
	})
}

// requests are a client's that await a reply, oldest first. Replies keep that order.
type requests struct {
	pending queue.Ring[pendingRequest]
	nextID  uint64
}

type pendingRequest struct {
	id       uint64
	deadline time.Duration
	refusal  Refusal
	done     func(reply *bits.Reader, err error)
}

func (c *Client) ask(kind, index int, what string, target Entity, writeBody func(*bits.Writer), done func(*bits.Reader, error)) error {
	w, err := c.compose(kind, index, target)
	if err != nil {
		return err
	}
	id := c.requests.nextID % (1 << requestIDBits)
	w.Write(id, requestIDBits)
	writeBody(w)
	defer c.world.misfits(&c.packer) // its handler may send, too
	if err := c.post(Ordered.tagged(), w.Bytes()); err != nil {
		return err
	}
	c.requests.nextID++
	*c.requests.pending.Push() = pendingRequest{id, c.now() + c.requestTimeout, Refusal{What: what, Target: target}, done}
	return nil
}

func (rs *requests) take() pendingRequest {
	front := rs.pending.Pop()
	request := *front
	*front = pendingRequest{}
	return request
}

func (rs *requests) receive(r *bits.Reader) {
	if id := r.Read(requestIDBits); rs.pending.Len() == 0 || rs.pending.At(0).id != id {
		return // it has timed out
	}
	if request := rs.take(); r.Bool() {
		request.done(r, nil)
	} else {
		request.refusal.Why = printable(r.Text(maxRefusal))
		request.done(nil, &request.refusal)
	}
}

// expire fails the requests that are overdue, or all if the connection has ended.
func (rs *requests) expire(now time.Duration, ended *Disconnect) {
	for rs.pending.Len() > 0 && (ended != nil || rs.pending.At(0).deadline <= now) {
		if ended != nil {
			rs.take().done(nil, ended)
		} else {
			rs.take().done(nil, ErrNoReply)
		}
	}
}
