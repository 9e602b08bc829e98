package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/console/sandbox"
)

// ConsoleCommand returns the console command, which is the same for any game.
func ConsoleCommand() *cobra.Command {
	var f cli.ConsoleFlags
	cmd := &cobra.Command{
		Use: "console [FILE]", Short: "Run Lua in a room of a running server",
		Long: "Run Lua in a room of a running server: at a prompt, or from --eval, a file or standard input.\n\n" +
			"The server needs --inspect, and " + cli.AdminTokenVariable + " must hold its admin token. help() lists what there is.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && cmd.Flags().Changed("eval") {
				return errors.New("give one file, or --eval with its code in quotes")
			}
			return nil
		},
		RunE: cli.Action(func(cmd *cobra.Command) error { return runConsole(cmd, f) }),
	}
	f.AddTo(cmd.Flags())
	return cmd
}

func runConsole(cmd *cobra.Command, f cli.ConsoleFlags) (err error) {
	ctx, file := cmd.Context(), cmd.Flags().Arg(0)
	server, err := connect(ctx, f.Addr, f.Room)
	if err != nil {
		return err
	}
	code := []byte(f.Code)
	switch keys, isFile := cmd.InOrStdin().(*os.File); {
	case cmd.Flags().Changed("eval"):
	case file != "" && file != "-":
		code, err = cli.ReadAtMost(file, sandbox.MaxCode)
	case isFile && term.IsTerminal(int(keys.Fd())):
		return promptOn(ctx, server, keys, cmd.OutOrStdout())
	default:
		code, err = unlessDone(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(cmd.InOrStdin(), sandbox.MaxCode+1)) })
	}
	if err != nil {
		return err
	}
	answer, err := server.run(ctx, string(code))
	if fmt.Fprint(cmd.OutOrStdout(), answer.Output); answer.Error != "" {
		if where, located := strings.CutPrefix(answer.Error, "line:"); located {
			return errors.New(cmp.Or(file, "line") + ":" + where)
		}
		return errors.New(answer.Error)
	}
	return err
}

// unlessDone leaves a read behind if the context ends, since one from standard input cannot be interrupted.
func unlessDone[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	var got T
	done := make(chan error, 1)
	go func() {
		var err error
		got, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return got, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// printable spells out what a terminal would act on, but for new lines and tabs. Players choose some of this text.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
