package sdkcheck

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

var soak = flag.Bool("soak", false, "play for ten minutes, until the server's 16-bit counters have wrapped")

const patience = 5 * time.Minute

func TestUnits(t *testing.T) {
	eachScript(t, "test/unit", func(t *testing.T, script string) {
		t.Log(run(t, patience, script))
	})
}

func TestAgainstServer(t *testing.T) {
	eachScript(t, "test/server", func(t *testing.T, script string) {
		t.Log(run(t, patience, script, serve(t, 64)))
	})
}

func TestSoak(t *testing.T) {
	if !*soak {
		t.Skip("takes ten minutes; run it with -soak -timeout 20m")
	}
	needNode(t)
	t.Log(run(t, 18*time.Minute, sdk+"/test/server/soak.ts", serve(t, 128)))
}

func TestSize(t *testing.T) {
	const most = 25_000
	code := build(t, api.BuildOptions{
		EntryPoints: []string{sdk + "/src/index.ts"}, MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(code); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d bytes minified, %d gzipped", len(code), packed.Len())
	if packed.Len() > most {
		t.Errorf("the client takes over %d bytes", most)
	}
}

// BenchmarkClient reports what sdk/js/test/bench.ts measures.
func BenchmarkClient(b *testing.B) {
	needNode(b)
	var metrics map[string]float64
	if err := json.Unmarshal([]byte(run(b, patience, sdk+"/test/bench.ts")), &metrics); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(0, "ns/op")
	for unit, value := range metrics {
		b.ReportMetric(value, unit)
	}
}
