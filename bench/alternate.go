package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// alternate runs each server's command once in each round.
func alternate(ctx context.Context, commands map[string][]string, runs int) (rounds []round, err error) {
	for n := range runs {
		r := round{}
		for _, server := range servers {
			progress("round %d of %d: %s", n+1, runs, titles[server])
			if r[server], err = measure(ctx, commands[server]); err != nil {
				return nil, fmt.Errorf("round %d (%s): %w", n+1, titles[server], err)
			}
		}
		rounds = append(rounds, r)
	}
	return rounds, nil
}

func measure(ctx context.Context, args []string) (r result, err error) {
	printed, err := output(command(ctx, args...))
	switch parseErr := json.Unmarshal([]byte(printed), &r); {
	case parseErr == nil && r.Divergence != "":
		return r, nil // it failed for that alone, and the report will say so
	case err != nil:
		return r, err
	case parseErr != nil || min(r.TickRate, r.CPUPerUpdate, r.BitsPerUpdate, r.PeakRSS) <= 0:
		return r, fmt.Errorf("%s printed no result, but %.80q", args[0], printed)
	}
	return r, nil
}

// command is interrupted when ctx ends, so that it can end its own children.
func command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.WaitDelay = 5 * time.Second
	cmd.Cancel = func() error {
		if cmd.Process.Signal(os.Interrupt) != nil {
			return cmd.Process.Kill() // Windows has no such signal
		}
		return nil
	}
	return cmd
}

// output returns what a command printed. If it fails, the error has its complaint.
func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w%s", strings.Join(cmd.Args, " "), err, strings.TrimRight("\n"+string(exit.Stderr), "\n"))
	}
	return strings.TrimSpace(string(printed)), err
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
