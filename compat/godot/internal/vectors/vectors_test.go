package vectors

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadTakesEveryLineOfEveryFileOfTheFormat(t *testing.T) {
	found, err := read(fstest.MapFS{
		"enet_captures.jsonl":      {Data: []byte("{}\n\n{}\n")},
		"more_enet_captures.jsonl": {Data: []byte("{}")},
		"variant_godot3.jsonl":     {Data: []byte("{}")},
	}, Captures)
	if err != nil || len(found) != 3 || found[1].place != "enet_captures.jsonl:3" {
		t.Errorf("found %s, %v", found, err)
	}
}

func TestReadRefusesWhatNoTestWouldRun(t *testing.T) {
	for want, folder := range map[string]fstest.MapFS{
		"no vectors":      {},
		"no known format": {"other.jsonl": {}},
		"is empty":        {"enet_captures.jsonl": {}},
	} {
		if _, err := read(folder, Captures); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
