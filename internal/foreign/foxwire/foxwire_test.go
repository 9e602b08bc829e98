package foxwire

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

func TestEachVersionHasItsDifferences(t *testing.T) {
	for version, want := range map[string]int{
		"": 0, "1.48.4": 0, "1.46.1": 0, "1.46": 1, "1.45.0": 1, "1.44.9": 2, "1.43.9": 3, "1.42.3": 3, "1.42.2": 4, "v1.40.2": 4, "1.39.0": 5, "1.35.3": 6,
	} {
		f, err := FormatOf(version)
		for i, has := range []bool{f.ShortVaruint, f.CountedPaths, f.Unsplit, f.NoIdentities, f.NoSnapshots, f.NoCommands} {
			if err != nil || has != (i < want) {
				t.Errorf("%q gives %+v, %v", version, f, err)
			}
		}
	}
	for _, version := range []string{"1", "2.0.0", "1.x", "1.40.2.1", "1.-4"} {
		if _, err := FormatOf(version); err == nil {
			t.Errorf("%q was taken", version)
		}
	}
}

func TestOldRefsAreCountedAndOldVaruintsShort(t *testing.T) {
	old, _ := FormatOf("1.40.2")
	if got := old.AppendRef(nil, Ref{Path: "/a"}); string(got) != "\x00\x02\x00\x00\x00/a" {
		t.Errorf("got %x", got)
	}
	long := old.Read(old.AppendRef(nil, Ref{ID: 1 << 56}))
	if long.Ref(); long.Err == nil {
		t.Error("a varuint of nine bytes was read")
	}
}

func TestSplitCutsBetweenFrames(t *testing.T) {
	whole := Snapshot{Tick: 9}
	for i, size := range []int{249, 249, 1, 600, 1} { // the first two fill a part exactly
		whole.Frames = append(whole.Frames, Frame{Ref: Ref{ID: uint64(i + 1)}, Values: bytes.Repeat([]byte{byte(i)}, size)})
	}
	for _, c := range []struct {
		Format
		sizes []int
	}{{Format{}, []int{508, 7, 607, 7}}, {Format{Unsplit: true}, []int{1117}}} {
		var sizes []int
		var frames []Frame
		c.Split(whole, func(part []byte) {
			s, err := c.Snapshot(slices.Clone(part), false)
			if sizes, frames = append(sizes, len(part)), append(frames, s.Frames...); err != nil || s.Tick != 9 {
				t.Error(s.Tick, err)
			}
		})
		if !slices.Equal(sizes, c.sizes) || !reflect.DeepEqual(frames, whole.Frames) {
			t.Errorf("got parts of %v bytes", sizes)
		}
	}
}

func TestTraceSaysWhereFieldsLayAndWhereItStopped(t *testing.T) {
	var fields string
	f := Format{Trace: new(trace.Trace)}
	_, err := f.Snapshot([]byte{101, 0, 0, 0, 1, 12, 2, 8, 0}, true)
	top := f.Trace.Fields()
	for _, field := range append(top[:1:1], top[1].Fields...) {
		fields += fmt.Sprintf("%s %v at %d, ", field.Name, field.Value, field.Bit)
	}
	if got := fields + fmt.Sprint(err); got != "tick 101 at 0, node id 1 at 32, size 12 at 40, mask [2] at 48, at byte 7, 12 bytes are needed for the values, and 2 are left" {
		t.Error(got)
	}
}

func FuzzPayloads(f *testing.F) {
	s := Snapshot{7, []Frame{{Ref: Ref{Path: "/root/A"}, Values: []byte{1}}, {Ref: Ref{ID: 300}}}}
	for _, seed := range [][]byte{Format{}.AppendSnapshot(nil, s), Format{}.AppendBundle(nil, []Snapshot{s, s}), AppendIdentity(nil, Ref{1, "/a"}), EncodePong(Pong{})} {
		f.Add(seed, false, false)
	}
	f.Fuzz(func(t *testing.T, data []byte, old, diff bool) {
		format := Format{ShortVaruint: old, CountedPaths: old}
		snapshot, err := format.Snapshot(data, diff)
		if again, _ := format.Snapshot(format.AppendSnapshot(nil, snapshot), diff); !reflect.DeepEqual(again, snapshot) {
			t.Fatalf("%+v became %+v", snapshot, again)
		}
		bundle, bundleErr := format.Bundle(data)
		if again, _ := format.Bundle(format.AppendBundle(nil, bundle)); !reflect.DeepEqual(again, bundle) {
			t.Fatalf("%+v became %+v", bundle, again)
		}
		_, offerErr := format.Identities(data)
		for _, err := range []error{err, bundleErr, offerErr} {
			if bad, ok := errors.AsType[*Error](err); err != nil && (!ok || bad.Offset > len(data)) {
				t.Fatal(err)
			}
		}
		_, _ = DecodePong(data)
	})
}

func TestAPayloadOfCountlessEmptyFramesIsRefused(t *testing.T) {
	var f Format
	for frames, refused := range map[int]bool{MaxItems - 1: false, 100 * MaxItems: true} {
		bundle, err := f.Bundle(f.AppendBundle(nil, []Snapshot{{Frames: slices.Repeat([]Frame{{Ref: Ref{ID: 1}}}, frames)}}))
		if (err != nil) != refused || len(bundle[0].Frames) > MaxItems {
			t.Errorf("%d frames gave %d, and %v", frames, len(bundle[0].Frames), err)
		}
	}
}
