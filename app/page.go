package app

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/ship"
	"github.com/tickwire/tickwire/web"
)

// embedded is the built page, or "" in a program that runs from its source.
var embedded string

// Embed has the program serve a zip archive of a built page in place of its Page.
// A file that `tickwire build` adds to the program calls it, before main runs.
func Embed(archive string) { embedded = archive }

func (p *program) pageDir() string {
	if filepath.IsAbs(p.Page) {
		return p.Page
	}
	return filepath.Join(p.dir, p.Page)
}

func (p *program) pageFiles() (fs.FS, error) {
	if info, err := os.Stat(p.pageDir()); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the page's directory %s is not there; a server from `tickwire build` needs no source", p.pageDir())
	}
	return os.DirFS(p.pageDir()), nil
}

func (p *program) openPage(log io.Writer, overlay bool) (site *web.Site, err error) {
	options := web.Options{Log: log, Overlay: overlay}
	if embedded != "" {
		options.Files, err = ship.Open(embedded)
	} else {
		options.Wasm, options.Dir, options.Game = p.Wasm, p.dir, p.Game.Game
		options.Files, err = p.pageFiles()
	}
	if err != nil {
		return nil, err
	}
	return web.New(options), nil
}

// writePageCommand is how `tickwire build` gets the page.
func (p *program) writePageCommand() *cobra.Command {
	return &cobra.Command{
		Use: ship.PageCommand + " DIR OUT", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: cli.Action(func(cmd *cobra.Command) error {
			dir, out := cmd.Flags().Arg(0), cmd.Flags().Arg(1)
			if _, err := web.Types(p.Game.Game); err != nil {
				return err // a mistake in the declarations, with which the server would not start
			}
			if err := os.Mkdir(dir, 0o777); err != nil || p.Page == "" {
				return err
			}
			files, err := p.pageFiles()
			if err != nil {
				return err
			}
			if ship.Within(out, p.pageDir()) {
				return fmt.Errorf("%s is within the page, so it would be served and built in; choose another --out", out)
			}
			// Without Options.Game, nothing is written to the source.
			site := web.New(web.Options{Files: files, Wasm: p.Wasm, Dir: p.dir, Log: cmd.ErrOrStderr()})
			defer site.Close()
			defer context.AfterFunc(cmd.Context(), site.Close)()
			return site.Write(dir)
		}),
	}
}
