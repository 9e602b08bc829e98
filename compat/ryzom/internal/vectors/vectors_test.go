package vectors

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestEveryFileIsReadOrRefused(t *testing.T) {
	const good = `{"name":"a","kind":"stream","hex":"80","bits":1}` + "\r\n"
	cases, err := read(fstest.MapFS{"one.jsonl": {Data: []byte(good)}, "more/two.txt": {Data: []byte("\n" + good + good)}})
	if err != nil || len(cases) != 3 {
		t.Fatalf("got %d cases, %v", len(cases), err)
	}
	for text, want := range map[string]string{
		good + `{"kind":"novel"}`: `x.jsonl:2: unknown kind "novel"`,
		good + `{"kind":`:         "x.jsonl:2: ",
		"":                        "no cases",
	} {
		if _, err := read(fstest.MapFS{"x.jsonl": {Data: []byte(text)}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
