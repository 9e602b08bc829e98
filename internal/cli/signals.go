package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

var errTerminated = fmt.Errorf("SIGTERM: %w", context.Canceled)

// Interruptible returns a context that ends at SIGINT or SIGTERM. After that, a second signal ends the process.
func Interruptible(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		var cause error
		select {
		case <-ctx.Done():
		case got := <-signals:
			if got == syscall.SIGTERM {
				cause = errTerminated
			}
		}
		signal.Stop(signals)
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}

// Terminated reports whether SIGTERM is what ended a context.
func Terminated(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errTerminated) }
