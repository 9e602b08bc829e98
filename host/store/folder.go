package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/tickwire/tickwire/internal/dirlock"
	"github.com/tickwire/tickwire/internal/storekey"
)

// drafts holds files until they are whole. No key has a dot, so it is in nobody's way.
const drafts = ".tmp"

// Folder is a [Store] in a directory. Each key is a file that holds exactly its
// value, so files can be copied out at any time, and in while no server runs.
// Files whose names are not keys are ignored.
type Folder struct {
	dir   string
	lock  io.Closer
	turns turns

	// Held while directories are made or removed, and never while waiting for a sync.
	shape sync.Mutex

	mu      sync.Mutex
	deleted uint64 // the greatest revision that was deleted
}

// OpenFolder opens a directory, which it makes if need be. It fails if another Folder, in any process, has it open.
func OpenFolder(dir string) (*Folder, error) {
	if dir == "" {
		return nil, errors.New("open the data folder: its name is empty")
	}
	lock, err := dirlock.Lock(dir)
	if err != nil {
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	f := &Folder{dir: dir, lock: lock, turns: turns{busy: map[string]chan struct{}{}}}
	if err := errors.Join(os.RemoveAll(f.Path(drafts)), os.Mkdir(f.Path(drafts), 0o700)); err != nil {
		_ = lock.Close()
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	_ = syncDir(filepath.Join(dir, "..")) // in case dir is new; its parent need not be readable
	return f, nil
}

// Path returns the name of a key's file.
func (f *Folder) Path(key string) string { return filepath.Join(f.dir, filepath.FromSlash(key)) }

// Close waits for the calls under way and unlocks the directory. Closing twice is harmless.
func (f *Folder) Close() error {
	if !f.turns.close() {
		return nil
	}
	return f.lock.Close()
}

// Get implements [Store].
func (f *Folder) Get(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	err = f.with(ctx, key, func(current uint64) (err error) {
		if revision = current; current == 0 {
			return ErrNotFound
		}
		value, err = os.ReadFile(f.Path(key))
		return err
	})
	return value, revision, err
}

// Put implements [Store]. If the process or the machine stops, the file holds the old value or the new.
func (f *Folder) Put(ctx context.Context, key string, value []byte, revision uint64) (next uint64, err error) {
	err = f.with(ctx, key, func(current uint64) (err error) {
		if current != revision {
			return ErrConflict
		}
		if next, err = f.write(key, value, current); err != nil {
			return fmt.Errorf("write %s: %w", f.Path(key), err)
		}
		return nil
	})
	return next, err
}

// Delete implements [Store].
func (f *Folder) Delete(ctx context.Context, key string, revision uint64) error {
	return f.with(ctx, key, func(current uint64) error {
		if current == 0 || current != revision {
			return ErrConflict
		}
		f.mu.Lock()
		f.deleted = max(f.deleted, current)
		f.mu.Unlock()
		if err := os.Remove(f.Path(key)); err != nil {
			return err
		}
		f.prune(key)
		return f.syncParents(key)
	})
}

// List implements [Store].
func (f *Folder) List(ctx context.Context, prefix string) ([]string, error) {
	if err := storekey.CheckPrefix(prefix); err != nil {
		return nil, err
	}
	done, err := f.turns.take(ctx, prefix)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path(prefix), err)
	}
	defer done()
	return f.list(nil, prefix)
}

func (f *Folder) list(keys []string, prefix string) ([]string, error) {
	files, err := os.ReadDir(f.Path(prefix))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		switch key := prefix + file.Name(); {
		case !storekey.Valid(key):
		case file.IsDir():
			if keys, err = f.list(keys, key+"/"); err != nil {
				return nil, err
			}
		default:
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// with calls do, alone at a key, with its revision or zero.
func (f *Folder) with(ctx context.Context, key string, do func(current uint64) error) error {
	if err := storekey.Check(key); err != nil {
		return err
	}
	if !filepath.IsLocal(key) {
		return fmt.Errorf("%s: this system reserves that file name", f.Path(key))
	}
	done, err := f.turns.take(ctx, key)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path(key), err)
	}
	defer done()
	current, err := revisionOf(f.Path(key))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return do(current)
}

func (f *Folder) write(key string, value []byte, current uint64) (next uint64, err error) {
	draft, err := os.CreateTemp(f.Path(drafts), "")
	if err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(draft.Name())
		}
	}()
	_, err = draft.Write(value)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	if current == 0 {
		f.mu.Lock()
		current = f.deleted
		f.mu.Unlock()
	}
	if next, err = reviseBeyond(draft.Name(), current); err != nil {
		return 0, err
	}
	if err := f.place(draft.Name(), key); err != nil {
		return 0, err
	}
	return next, f.syncParents(key)
}

func (f *Folder) place(draft, key string) error {
	if err := os.Rename(draft, f.Path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.shape.Lock()
	defer f.shape.Unlock()
	if err := os.MkdirAll(f.Path(path.Dir(key)), 0o700); err != nil {
		return err
	}
	return os.Rename(draft, f.Path(key))
}

// prune removes the directories that a deleted key leaves empty.
func (f *Folder) prune(key string) {
	f.shape.Lock()
	defer f.shape.Unlock()
	for dir := path.Dir(key); dir != "."; dir = path.Dir(dir) {
		// A link to a directory would be removed however full that is.
		if info, err := os.Lstat(f.Path(dir)); err != nil || !info.IsDir() || os.Remove(f.Path(dir)) != nil {
			return
		}
	}
}

// syncParents syncs every level, as another call may have made one and not yet have synced it.
func (f *Folder) syncParents(key string) error {
	for key != "." {
		key = path.Dir(key)
		if err := syncDir(f.Path(key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func syncDir(name string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a directory
	}
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
