// Package dirlock keeps two processes out of one folder.
package dirlock

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

var errHeld = errors.New("another process is using it: stop that one, or give each its own folder")

// Lock makes a private folder if there is none, and holds it until the result is closed or the process ends.
func Lock(dir string) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, ".lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return file, nil
}
