// Package cli is what the tickwire command and package app share: flags and
// their sources, signals, exit statuses, logs and progress.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// failure is an error that arose from doing a command, not from how it was typed.
type failure struct{ error }

// Status is the exit status of a command that has said why already.
type Status int

func (s Status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Execute returns the exit status: 0 for success, 1 for failure, 2 for wrong usage.
func Execute(ctx context.Context, root *cobra.Command, args []string, stdout, stderr io.Writer) int {
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(explainFlag)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if status, told := errors.AsType[Status](err); told {
		return int(status)
	}
	fmt.Fprintf(stderr, "%s: %v\n", root.DisplayName(), err)
	if _, failed := errors.AsType[failure](err); failed {
		return 1
	}
	fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	return 2
}

func explainFlag(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return badValue("--"+bad.GetFlag().Name, bad.GetValue(), bad.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if name := nearest(unknown.GetSpecifiedName(), cmd.Flags()); name != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, name)
		}
	}
	return err
}

// Action is the body of a command whose arguments have been checked.
func Action(do func(cmd *cobra.Command) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		switch err := do(cmd); {
		case err == nil:
			return nil
		case errors.Is(err, context.Canceled):
			return failure{errors.New("interrupted")}
		case errors.Is(err, errAddrInUse):
			return failure{fmt.Errorf("%w; choose another with --addr", err)}
		default:
			return failure{err}
		}
	}
}

// Lasting applies a --for flag, where zero is no limit.
func Lasting(ctx context.Context, length time.Duration) (context.Context, context.CancelFunc) {
	if length == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, length)
}
