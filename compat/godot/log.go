package godot

import (
	"context"
	"log/slog"

	"github.com/tickwire/tickwire/internal/quiet"
)

// Logger writes to that of the options without waiting, and gives each warning or error at a limited rate, so that a
// peer cannot flood it. Keep its messages constant, with what varies in attributes. Loggers derived from it have no limit.
func (s *Server) Logger() *slog.Logger { return slog.New(quietHandler{s.logger.Handler(), s.log}) }

type quietHandler struct {
	slog.Handler
	log *quiet.Log
}

func (h quietHandler) Handle(_ context.Context, r slog.Record) error {
	var args []any
	for attr := range r.Attrs {
		args = append(args, attr)
	}
	switch {
	case r.Level >= slog.LevelError:
		h.log.Error(r.Message, args...)
	case r.Level >= slog.LevelWarn:
		h.log.Warn(r.Message, args...)
	case r.Level >= slog.LevelInfo:
		h.log.Info(r.Message, args...)
	default:
		h.log.Debug(r.Message, args...)
	}
	return nil
}
