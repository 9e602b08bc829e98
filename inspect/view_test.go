package inspect

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestALargeWorldIsSearchedAndBinned(t *testing.T) {
	r := newRig(t, 5000)
	for query, total := range map[string]string{
		"": "5002", "CRA": "5001", "has:crate": "5001", "kind:": "1", "name:irs": "1", "crate+first": "1", "4321.1": "1", "owner:": "0",
	} {
		r.expect("GET list?q="+query, "total", total)
	}
	r.expect("GET list?from=5000&count=10", "rows", "[map[id:5001.1 kind:crate] map[id:5002.1 kind:crate]]")
	r.expect("GET list?q=has:crate&locate=10.1", "located", "8")

	var dense chart
	r.check(json.Unmarshal([]byte(r.ask("GET map?left=50&right=700&bottom=-1&top=100", "").body), &dense))
	var counted int64
	for i := 0; i < len(dense.Bins); i += 5 {
		if counted += dense.Bins[i+2]; float64(dense.Bins[i]+1)*dense.Cell <= 100 || float64(dense.Bins[i])*dense.Cell >= 600 {
			t.Fatalf("the square %v of size %v is beside the row", dense.Bins[i:i+5], dense.Cell)
		}
	}
	if counted != 5000 || len(dense.Dots) != 0 || dense.Low != [3]float32{} || dense.High != [3]float32{599, 9, 0} {
		t.Errorf("%d are counted, with %d dots, from %v to %v", counted, len(dense.Dots), dense.Low, dense.High)
	}
	r.expect("GET map?left=100&right=101&bottom=0&top=2", "dots.#", "6")
	r.expect("GET map?zone=1", "inView", "0")
}

func TestTheIndexIsDroppedWhenNobodyLooks(t *testing.T) {
	r := newRig(t, 10)
	r.expect("GET list", "total", "12")
	x := &r.opened()[0].index
	x.expire(time.Now().Add(time.Hour))
	x.mu.Lock()
	if x.current != nil || x.spare != nil || x.scan != nil {
		t.Error("the index is still there")
	}
	x.mu.Unlock()
	r.expect("GET list", "total", "12")
}

func TestSeeingAsAClient(t *testing.T) {
	r := newRig(t, 1)
	const name = "<img src=x>"
	as := "?client=" + url.QueryEscape(name)
	r.join(name)
	r.await("GET list"+as+"&q=first", "rows.0.standing", "1")
	r.expect("GET status", "clients.0.id", name)
	if got := r.ask("GET status", ""); strings.Contains(got.body, "<") || got.header.Get("Content-Type") != "application/json" {
		t.Errorf("the name could be taken for HTML: %v %s", got.header, got.body)
	}
	r.expect("GET status?q=nobody", "clients.#", "0")
	r.expect("GET sight"+as, "radius", "50")
	r.expect("GET list"+as+"&q=scope:out", "rows", "[map[id:3.1 kind:crate]]")
	r.expect("GET entities/3.1"+as, "why", "out of scope: it is 100 away, and the view radius is 50")
	r.expect(first+as, "hidden", "map[Crate.Secret:it is tagged to=owner, and the player does not own the entity]")
	r.refused("GET sight?client=bob", "", 404, "not in the room")

	deadline := time.Now().Add(time.Minute)
	for n := 0; !strings.Contains(r.part("GET meter", "", "costs"), "field:Weight"); n++ {
		if r.do(editFirst, fmt.Sprintf(`{"path":["Weight"],"value":%d}`, n%10)); time.Now().After(deadline) {
			t.Fatal("the meter has ", r.part("GET meter", "", "costs"))
		}
	}
}

// BenchmarkTickWhileViewed reports the mean tick of 100,000 entities, alone and with the whole map asked for ten times a second.
func BenchmarkTickWhileViewed(b *testing.B) {
	r := newRig(b, 100_000)
	for _, view := range [][2]string{{"alone", "GET /rooms"}, {"viewed", "GET map?left=0&right=700&bottom=0&top=400"}} {
		b.Run(view[0], func(b *testing.B) {
			r.do("GET status", "")
			late, ticks := r.late.Load(), r.ticks.Load()
			for b.Loop() {
				r.do(view[1], "")
				time.Sleep(100 * time.Millisecond)
			}
			b.ReportMetric(float64(r.late.Load()-late)/float64(r.ticks.Load()-ticks)/1e6, "ms/tick")
		})
	}
}
