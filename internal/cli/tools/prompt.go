package tools

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/tickwire/tickwire/internal/console/sandbox"
)

func promptOn(ctx context.Context, server *remote, keys *os.File, screen io.Writer) (err error) {
	fd := int(keys.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, term.Restore(fd, before)) }()
	return prompt(ctx, server, keys, screen, func() (int, int, error) { return term.GetSize(fd) })
}

// keyboard has Ctrl-C drop what was typed, where package term would end the input.
type keyboard struct {
	keys *bufio.Reader
	io.Writer
	dropped bool
}

// Read gives a key at a time, so that dropped is about the line that has just ended.
func (k *keyboard) Read(to []byte) (int, error) {
	const ctrlC = 3
	key, err := k.keys.ReadByte()
	if err != nil {
		return 0, err
	}
	if key == ctrlC {
		key, k.dropped = '\r', true
	}
	return copy(to, []byte{key}), nil
}

func prompt(ctx context.Context, server *remote, keys io.Reader, screen io.Writer, size func() (width, height int, err error)) error {
	typing, name := &keyboard{keys: bufio.NewReader(keys), Writer: screen}, printable(server.room)
	terminal := term.NewTerminal(typing, "")
	fmt.Fprintf(terminal, "Lua in the room %s. help() lists what there is, and Ctrl-D leaves.\n", name)
	for code := ""; ; {
		if terminal.SetPrompt(name + "> "); code != "" {
			terminal.SetPrompt(strings.Repeat(".", len(name)) + "> ")
		}
		if width, height, err := size(); err == nil && width > 0 {
			_ = terminal.SetSize(width, height) // a screen that cannot be written to fails the read too
		}
		line, err := unlessDone(ctx, terminal.ReadLine)
		switch code += line + "\n"; {
		case errors.Is(err, io.EOF) || ctx.Err() != nil:
			fmt.Fprint(screen, "\r\n")
			return nil //nolint:nilerr // these are the ways to leave
		case err != nil:
			return err
		case typing.dropped || strings.TrimSpace(code) == "":
		case code == "exit\n" || code == "quit\n":
			return nil
		case sandbox.Incomplete(code):
			continue
		default:
			// The prompt outlasts a server that restarts.
			answer, err := server.run(ctx, code)
			if err != nil {
				answer.Error = err.Error()
			}
			if fmt.Fprint(terminal, answer.Output); answer.Error != "" {
				fmt.Fprintln(terminal, "error:", answer.Error)
			}
		}
		code, typing.dropped = "", false
	}
}
