package store

import (
	"fmt"
	"os"
	"time"
)

// revisionOf returns a file's revision, which is its time of modification.
// So a folder needs no memory for each key, and no bytes in a file besides the value.
func revisionOf(name string) (uint64, error) {
	info, err := os.Stat(name)
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a plain file", name)
	}
	return uint64(max(info.ModTime().UnixNano(), 1)), nil
}

// reviseBeyond makes a file's revision greater than another, even if the
// clock went back or the file system counts in whole seconds, and returns it.
func reviseBeyond(name string, other uint64) (uint64, error) {
	for step := time.Microsecond; step < time.Minute; step *= 4 {
		if revision, err := revisionOf(name); err != nil || revision > other {
			return revision, err
		}
		if err := os.Chtimes(name, time.Time{}, time.Unix(0, int64(other)).Add(step)); err != nil {
			return 0, err
		}
	}
	return 0, fmt.Errorf("the file system does not keep the time of modification of %s", name)
}
