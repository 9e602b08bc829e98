package host

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
)

// refusal is an error in words for a player. It also crosses from node to node.
type refusal struct {
	Status int
	Reason tickwire.Reason
	Why    string
}

func (r *refusal) Error() string { return r.Why }

func (r *refusal) Is(other error) bool {
	o, ok := other.(*refusal)
	return ok && *o == *r
}

// As lets a game tell refusals apart, as a client does.
func (r *refusal) As(target any) bool {
	why, ok := target.(**tickwire.Disconnect)
	if ok {
		*why = &tickwire.Disconnect{Reason: r.Reason, Detail: r.Why}
	}
	return ok
}

func (r *refusal) temporary() bool { return r.Status == http.StatusServiceUnavailable }

func (r *refusal) farewell() driver.Farewell { return farewell(r.Reason, r.Why) }

func farewell(reason tickwire.Reason, detail string) driver.Farewell {
	return driver.Farewell{Reason: uint8(reason), Detail: detail}
}

func refusef(status int, reason tickwire.Reason, format string, args ...any) *refusal {
	return &refusal{status, reason, fmt.Sprintf(format, args...)}
}

var (
	errNoRoom     = &refusal{http.StatusNotFound, tickwire.Refused, "there is no such room"}
	errSeatGone   = &refusal{http.StatusGone, tickwire.Refused, "the seat has been given up"}
	errNotHere    = &refusal{http.StatusServiceUnavailable, tickwire.ServerClosed, "the room is closing or moving; try again"}
	errDraining   = &refusal{http.StatusServiceUnavailable, tickwire.ServerClosed, "the server is shutting down"}
	errCrowded    = &refusal{http.StatusServiceUnavailable, tickwire.Full, "the server has no space for another room"}
	errUnsure     = &refusal{http.StatusServiceUnavailable, tickwire.ServerClosed, "the cluster cannot be reached; try again"}
	errCrashed    = &refusal{http.StatusInternalServerError, tickwire.Crashed, "the room is closed, since its code has failed"}
	errUnreadable = &refusal{http.StatusInternalServerError, tickwire.Refused, "what the server has stored cannot be opened; its log says why"}
)

// refusalFor keeps what is the operator's business, such as a file's name, in the log.
func (s *Server) refusalFor(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	if _, ok := errors.AsType[*ledger.UnreadableError](err); ok {
		s.log.Error("stored data cannot be opened", "error", err)
		return errUnreadable
	}
	s.log.Warn("a request has failed", "error", err)
	return &refusal{http.StatusServiceUnavailable, tickwire.ServerClosed, "the server cannot do that now; try again"}
}

// isUnsuitable reports whether a room has said no to a player, and another might say yes.
func isUnsuitable(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && (r.Reason == tickwire.Full && !r.temporary() || r.Status == http.StatusForbidden)
}

func isFull(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.Reason == tickwire.Full
}
