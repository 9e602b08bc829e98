package host

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
)

// maxReason is what a farewell has room for, beside a date.
const maxReason = 200

type kick struct {
	Player string
	Why    driver.Farewell
}

// Kick removes a player from every room of every node, and shows them a reason. It does not wait.
func (s *Server) Kick(player, reason string) error {
	return s.tell("", message{Kick: &kick{player, farewell(tickwire.Kicked, shortened(reason))}})
}

// Ban is Kick that also keeps the player out for a time, or with zero for good.
func (s *Server) Ban(ctx context.Context, player, reason string, lasts time.Duration) error {
	if lasts < 0 {
		return errors.New("a ban cannot last a negative time")
	}
	if err := checkPlayer(player); err != nil {
		return err
	}
	return s.enforce(ctx, newBan(player, reason, lasts))
}

// Unban lifts a player's ban, if they have one.
func (s *Server) Unban(ctx context.Context, player string) error {
	return s.ledger.SetBan(ctx, player, nil)
}

func shortened(reason string) string {
	return strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
}

func newBan(player, reason string, lasts time.Duration) *ledger.Ban {
	ban := &ledger.Ban{Player: player, Reason: shortened(reason)}
	if lasts != 0 {
		ban.Until = time.Now().Add(lasts).UnixMilli()
	}
	return ban
}

func (s *Server) enforce(ctx context.Context, ban *ledger.Ban) error {
	if err := s.ledger.SetBan(ctx, ban.Player, ban); err != nil {
		return err
	}
	s.log.Info("a player is banned", "player", ban.Player, "reason", ban.Reason)
	return s.tell("", message{Kick: &kick{ban.Player, refusalOf(ban).farewell()}})
}

// startBan does not wait. On this node the ban holds at once.
func (s *Server) startBan(player, reason string, lasts time.Duration) {
	ban := newBan(player, reason, lasts)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.banning[player] != nil {
		return
	}
	s.banning[player] = ban
	s.work.start(func() {
		if err := s.retry(isUnreadable, func(ctx context.Context) error { return s.enforce(ctx, ban) }); err != nil {
			s.log.Error("a ban could not be stored", "player", player, "error", err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.banning, player)
	})
}

func isUnreadable(err error) bool {
	_, is := errors.AsType[*ledger.UnreadableError](err)
	return is
}

func (s *Server) checkBan(ctx context.Context, player string) (err error) {
	s.mu.Lock()
	ban := s.banning[player]
	s.mu.Unlock()
	if ban == nil {
		ban, err = s.ledger.Ban(ctx, player, time.Now())
	}
	if ban != nil {
		return refusalOf(ban)
	}
	return err
}

func refusalOf(ban *ledger.Ban) *refusal {
	why := ban.Reason
	if ban.Until != 0 {
		why += time.UnixMilli(ban.Until).UTC().Format(" (until 2006-01-02 15:04 UTC)")
	}
	return &refusal{http.StatusForbidden, tickwire.Banned, cmp.Or(strings.TrimSpace(why), "no reason was given")}
}

func (s *Server) dismiss(k *kick) {
	for _, r := range s.ownRooms() {
		if taken, _ := r.seats.Status(k.Player); taken {
			// Not posted, since mail could crowd it out.
			s.work.start(func() {
				_ = r.do(s.life, func() { // a room that has stopped has no players
					if seat := r.core.Seat(k.Player); seat != nil {
						seat.Dismiss(k.Why)
					}
				})
			})
		}
	}
}
