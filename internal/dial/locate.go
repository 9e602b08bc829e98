package dial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// maxOthers bounds the nodes that an answer can add to those known.
	maxOthers = 4
	// headStart is how long a node has before the next is asked too.
	headStart = 200 * time.Millisecond
	// The wait before a busy node is asked again doubles from the one to the other.
	firstWait, longestWait = 250 * time.Millisecond, time.Second
)

var (
	errSilent = errors.New("no node answered")
	errNode   = errors.New("the answer's server is not an http or https URL, or is http where https was dialled")
)

// askToJoin gets the first ticket.
func (d *Dialer) askToJoin(ctx context.Context) (string, error) {
	where := d.options.JoinURL
	if where == "" {
		where = d.first.base + "join"
	}
	reply, err := post(ctx, d.options.addTo(where), d.options.Token, "")
	switch {
	case err != nil:
		return "", fmt.Errorf("ask for a ticket: %w", err)
	case reply.Error != "":
		return "", reply.refusal()
	case reply.Ticket == "":
		return "", notAServer(where, reply.status, "no ticket")
	}
	reply.base = d.first.base
	return reply.Ticket, d.follow(reply, true)
}

// askToRejoin asks the known nodes where a pass belongs now, and takes the first ticket.
// Only once all have failed does a refusal count, as the node first dialled may be a stranger to the room.
func (d *Dialer) askToRejoin(ctx context.Context, pass string, patience time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	replies := make(chan *joinReply, len(d.known))
	for i, base := range d.known {
		go func() { replies <- askNode(ctx, base, pass, time.Duration(i)*headStart) }()
	}
	best := &joinReply{}
	for range d.known {
		if reply := <-replies; reply.rank > best.rank {
			if best = reply; reply.rank == granted {
				cancel()
			}
		}
	}
	switch best.rank {
	case granted:
		return best.Ticket, d.follow(best, best.Ticket != pass)
	case refused:
		return "", best.refusal()
	case busy:
		return "", errors.New(best.Error)
	}
	return "", errSilent
}

// askNode asks one node, after a wait, for as long as it is busy.
func askNode(ctx context.Context, base, pass string, wait time.Duration) *joinReply {
	last := &joinReply{}
	for next := firstWait; ; wait, next = next, min(2*next, longestWait) {
		select {
		case <-ctx.Done():
			return last
		case <-time.After(wait):
		}
		reply, err := post(ctx, base+"rejoin", "", pass)
		if err != nil {
			return last
		}
		if last, reply.base, reply.rank = reply, base, rankOf(reply); reply.rank != busy {
			return reply
		}
	}
}

// follow takes in what an answer says of the room and the nodes. With afresh,
// what was known of the server's transports may no longer hold.
func (d *Dialer) follow(reply *joinReply, afresh bool) error {
	base := reply.base
	if reply.Server != "" {
		if base = trusted(reply.Server, reply.base); base == "" {
			return errNode
		}
	}
	if afresh || base != d.server.base {
		d.server = d.first.at(base, reply)
	}
	d.known = []string{base}
	d.know(reply.base)
	d.know(d.first.base)
	for _, other := range reply.Others[:min(len(reply.Others), maxOthers)] {
		d.know(trusted(other, reply.base))
	}
	d.answer.Store(reply)
	return nil
}

//go:noinline
func (d *Dialer) know(base string) {
	if base != "" && !slices.Contains(d.known, base) {
		d.known = append(d.known, base)
	}
}

// trusted returns the base that one node has given for another, or "" if it may not be used.
//
//go:noinline
func trusted(text, from string) string {
	base := baseOf(text)
	if strings.HasPrefix(from, "https:") && !strings.HasPrefix(base, "https:") {
		return ""
	}
	return base
}
