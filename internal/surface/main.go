// Command surface lists what the project promises besides its Go API, one name to
// a line, for .ci/compatible. Its tests check that imports point one way.
//
//	surface TICKWIRE-BINARY NPM-PACKAGE-FOLDER
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: surface TICKWIRE-BINARY NPM-PACKAGE-FOLDER")
		os.Exit(2)
	}
	commands, err := commandLine(func(path ...string) ([]byte, error) {
		return exec.Command(os.Args[1], slices.Concat(path, []string{"--help"})...).Output()
	})
	exports, failure := npmExports(os.DirFS(os.Args[2]))
	if err = errors.Join(err, failure); err != nil {
		fmt.Fprintln(os.Stderr, "surface:", err)
		os.Exit(1)
	}
	fmt.Println(strings.Join(slices.Compact(slices.Sorted(slices.Values(slices.Concat(commands, exports)))), "\n"))
}
