package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tickwire/tickwire/internal/mesh"
)

const (
	maxAnswers        = 256
	maxQueuedMessages = 8192
	maxQueuedBytes    = 16 << 20
	longestCall       = time.Minute
	refusalHeader     = "Refused"
)

var (
	errTooLong = fmt.Errorf("longer than %d bytes", mesh.MaxMessage)
	errNoNode  = errors.New("no such node")
)

// letter is a message on its way out, or a mark to close once all before it have gone.
type letter struct {
	subject string
	data    []byte
	passed  chan struct{}
}

func (n *node) callSubject(node string) string { return n.name + ".call." + node }
func (n *node) sendSubject(node string) string { return n.name + ".send." + node }

func (n *node) listen(s *session) error {
	for subject, handle := range map[string]nats.MsgHandler{
		n.callSubject(n.id): func(request *nats.Msg) { n.answer(s, request) },
		n.sendSubject(n.id): func(message *nats.Msg) {
			n.hearing.Lock()
			defer n.hearing.Unlock()
			if s.ctx.Err() == nil {
				n.member.Hear(message.Data)
			}
		},
	} {
		subscription, err := s.conn.Subscribe(subject, handle)
		if err != nil {
			return err
		}
		if err := subscription.SetPendingLimits(maxQueuedMessages, maxQueuedBytes); err != nil {
			return err
		}
	}
	return nil
}

// answer ignores a failure to reply, which the caller sees as silence.
func (n *node) answer(s *session, request *nats.Msg) {
	refuse := func(why string) { _ = request.RespondMsg(&nats.Msg{Header: nats.Header{refusalHeader: {why}}}) }
	select {
	case n.answers <- struct{}{}:
	default:
		refuse("it is too busy")
		return
	}
	go func() {
		defer func() { <-n.answers }()
		ctx, cancel := context.WithTimeout(s.ctx, longestCall)
		defer cancel()
		if answer := n.member.Answer(ctx, request.Data); len(answer) > mesh.MaxMessage {
			refuse("its answer is " + errTooLong.Error())
		} else {
			_ = request.Respond(answer)
		}
	}()
}

func (n *node) Call(ctx context.Context, node string, request []byte) ([]byte, error) {
	answer, err := n.call(ctx, node, request)
	if err != nil {
		return nil, fmt.Errorf("call node %.40q: %w", node, err)
	}
	return answer, nil
}

func (n *node) call(ctx context.Context, node string, request []byte) ([]byte, error) {
	if len(request) > mesh.MaxMessage {
		return nil, errTooLong
	}
	s, err := n.reach(ctx, node)
	if err != nil {
		return nil, err
	}
	ctx, cancel := s.bind(ctx, longestCall)
	defer cancel()
	// A frozen node keeps its subscription, so only its lease shows that waiting is in vain.
	life := n.peers.life(node)
	if life != nil {
		defer context.AfterFunc(life, cancel)()
	} else if alive, err := n.Alive(ctx, node); !alive {
		return nil, cmp.Or(err, errNoNode)
	}
	answer, err := s.conn.RequestWithContext(ctx, n.callSubject(node), request)
	switch {
	case errors.Is(err, nats.ErrNoResponders), err != nil && life != nil && life.Err() != nil:
		return nil, errNoNode
	case err != nil:
		return nil, s.blame(err)
	case answer.Header.Get(refusalHeader) != "":
		return nil, errors.New(answer.Header.Get(refusalHeader))
	}
	return answer.Data, nil
}

func (n *node) Send(node string, message []byte) error {
	if len(message) > mesh.MaxMessage {
		return errTooLong
	}
	s, err := n.reach(context.Background(), node)
	if err != nil {
		return err
	}
	if s.queued.Add(int64(len(message))) <= maxQueuedBytes {
		select {
		case s.outbox <- letter{subject: n.sendSubject(node), data: bytes.Clone(message)}:
			return nil
		default:
		}
	}
	s.queued.Add(-int64(len(message)))
	return errors.New("too many messages are waiting for NATS")
}

// post does the waiting that Send must not.
func (s *session) post() {
	for {
		select {
		case l := <-s.outbox:
			if l.passed != nil {
				close(l.passed)
			} else if err := s.conn.Publish(l.subject, l.data); err != nil {
				s.end(err)
			}
			s.queued.Add(-int64(len(l.data)))
		case <-s.ctx.Done():
			return
		}
	}
}

// flush waits for the outbox to empty.
func (s *session) flush(ctx context.Context) {
	passed := make(chan struct{})
	select {
	case s.outbox <- letter{passed: passed}:
	case <-ctx.Done():
	}
	select {
	case <-passed:
	case <-ctx.Done():
	}
}
