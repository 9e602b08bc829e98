package dial

import (
	"context"
	"errors"
	"fmt"
	"math"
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
	// joinTries last nearly four seconds, in which a room can change nodes.
	joinTries = 6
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
	reply, err := ask(ctx, d.options.addTo(where), d.options.Token, "", 0, joinTries)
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
		go func() {
			reply, _ := ask(ctx, base+"rejoin", "", pass, time.Duration(i)*headStart, math.MaxInt) // its rank says enough
			reply.base = base
			replies <- reply
		}()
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

// ask posts after a wait, and again while the node is busy. With an error it gives the last reply, or an empty one.
func ask(ctx context.Context, url, token, pass string, wait time.Duration, tries int) (*joinReply, error) {
	last := &joinReply{}
	for next := firstWait; ; wait, next = next, min(2*next, longestWait) {
		select {
		case <-ctx.Done():
			return last, ctx.Err()
		case <-time.After(wait):
		}
		reply, err := post(ctx, url, token, pass)
		if err != nil {
			return last, err
		}
		if last, reply.rank, tries = reply, rankOf(reply), tries-1; reply.rank != busy || tries == 0 {
			return reply, nil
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
