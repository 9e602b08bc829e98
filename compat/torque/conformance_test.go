package torque_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
)

var dialects = []torque.Dialect{torque.Classic, torque.Torque3D, torque.OpenTNL}

// shared returns the path of something in the protocol's folder of outside material.
func shared(t *testing.T, name string) string {
	t.Helper()
	root := cmp.Or(os.Getenv("TICKWIRE_VECTORS"), "../shared/protocols")
	if !filepath.IsAbs(root) {
		root = filepath.Join("../..", root)
	}
	path := filepath.Join(root, "torque", name)
	if _, err := os.Stat(path); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("name the folder above torque/%s in TICKWIRE_VECTORS: %v", name, err)
	}
	return path
}

type vector struct {
	ID, Dialect string
	Ops         []op
	NBits       int
	Hex         hexText
}

func TestConformance(t *testing.T) {
	folder := shared(t, "vectors")
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	cases := 0
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		for lines, n := json.NewDecoder(bytes.NewReader(text)), 1; ; n++ {
			var v vector
			if err := lines.Decode(&v); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s, case %d: %v", file.Name(), n, err)
			}
			t.Run(v.ID, v.check)
			cases++
		}
	}
	if cases == 0 {
		t.Fatalf("%s has no vectors", folder)
	}
}

func (v vector) check(t *testing.T) {
	i := slices.IndexFunc(dialects, func(d torque.Dialect) bool { return d.String() == v.Dialect })
	if i < 0 || v.Ops == nil {
		t.Fatalf("the case is of no known kind: the dialect is %q, with %d ops", v.Dialect, len(v.Ops))
	}
	w, r := torque.NewWriter(dialects[i]), torque.NewReader(dialects[i], []byte(v.Hex))
	for _, o := range v.Ops {
		o.run(t, dialects[i], w, r)
	}
	if got, err := w.Bytes(); err != nil || string(got) != string(v.Hex) || w.Offset() != v.NBits {
		t.Errorf("wrote %d bits, %x (%v), want %d, %x", w.Offset(), got, err, v.NBits, v.Hex)
	}
	if r.Err() != nil || r.Offset() != v.NBits {
		t.Errorf("read %d bits (%v), want %d", r.Offset(), r.Err(), v.NBits)
	}
}
