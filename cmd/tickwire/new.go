package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/starter"
)

func newCommand() *cobra.Command {
	var dir, local string
	cmd := &cobra.Command{
		Use: "new DIR", Short: "Write a small working game to start from",
		Example: "  tickwire new coins\n  tickwire new coins --tickwire ../tickwire",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one directory, which is new or empty")
			}
			if local == "" && cmd.Flags().Changed("tickwire") {
				return errors.New("--tickwire is empty; it must be the path of a copy of tickwire")
			}
			dir = filepath.Clean(args[0])
			return nil
		},
		RunE: cli.Action(func(cmd *cobra.Command) (err error) {
			var engine starter.Engine
			if local == "" {
				engine = starter.Find()
			} else if engine, err = starter.Local(local); err != nil {
				return err
			}
			if err := starter.Write(dir, engine); err != nil {
				return err
			}
			printNextSteps(cmd.OutOrStdout(), dir, engine)
			return nil
		}),
	}
	cmd.Flags().StringVar(&local, "tickwire", "", "the `PATH` of a local copy of the module, for the game to use")
	return cmd
}

// printNextSteps gives commands that need no cd, so each works alone, in any terminal.
func printNextSteps(out io.Writer, dir string, engine starter.Engine) {
	goCommand := "go"
	if dir != "." {
		goCommand += " -C " + shellQuote(dir)
	}
	step := func(purpose, args string) { fmt.Fprintf(out, "\n%s:\n  %s %s\n", purpose, goCommand, args) }

	fmt.Fprintf(out, "Wrote a game. Its rules are in %s, and its page in %s.\n", filepath.Join(dir, "rules"), filepath.Join(dir, "page"))
	if _, err := exec.LookPath("go"); err != nil {
		fmt.Fprintln(out, "The steps below need Go, which is not on the PATH. Install it from https://go.dev/dl first.")
	}
	switch {
	case engine.Dir != "":
		fmt.Fprintf(out, "It uses the copy of tickwire in %s.\n", engine.Dir)
	case engine.Version != "":
		fmt.Fprintf(out, "If the module cannot be fetched, get a copy and start again with --tickwire PATH.\n")
		step("Fetch tickwire "+engine.Version, "mod tidy")
	default:
		fmt.Fprintf(out, "This build of tickwire is not a published version, and no copy of its source is at hand.\n"+
			"If the module cannot be fetched, get a copy and start again with --tickwire PATH.\n")
		step("Fetch the latest tickwire", "mod tidy")
	}
	if starter.InWorkspace(dir) {
		step("Add it to your Go workspace", "work use .")
	}
	step("Host it, and open the address that it prints in two tabs", "run .")
	step("Test it", "test ./...")
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func shellQuote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}
