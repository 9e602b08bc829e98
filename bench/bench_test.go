package main

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func ran(ns, ms, floor, bits, mib float64) result {
	return result{
		figures:  figures{AchievedTickRate: 30, CPUPerUpdate: ns, CPUPerTick: ms, FloorPerTick: floor, BitsPerUpdate: bits, PeakRSS: mib},
		TickRate: 30, Converged: true,
	}
}

// In these, the median of the CPU ratios (6) is not the ratio of the medians (8).
func sample() []round {
	return []round{
		{colyseus: ran(1200, 12, 0, 80, 150), udp: ran(200, 2, 1, 10, 30), webSocket: ran(400, 4, 4, 8, 45)},
		{colyseus: ran(2000, 20, 0, 80, 120), udp: ran(400, 4, 2.5, 10, 40), webSocket: ran(500, 5, 4, 8, 45)},
		{colyseus: ran(1600, 16, 0, 70, 180), udp: ran(100, 1, 0.8, 10, 30), webSocket: ran(800, 8, 4, 8, 45)},
	}
}

func TestMedian(t *testing.T) {
	for want, values := range map[float64][]float64{7: {7}, 2: {9, 1, 2}, 3: {10, 2, 1, 4}} {
		if got := median(values); got != want {
			t.Errorf("the median of %v is %v, want %v", values, got, want)
		}
	}
}

func TestRatiosAreTakenWithinRounds(t *testing.T) {
	r := summarize(setting{}, sample())
	want := map[string]ratio{
		"cpu_colyseus_to_udp":       {[]float64{6, 5, 16}, 6},
		"cpu_colyseus_to_websocket": {[]float64{3, 4, 2}, 3},
		"cpu_udp_to_floor":          {[]float64{2, 1.6, 1.25}, 1.6},
		"bits_colyseus_to_udp":      {[]float64{8, 8, 7}, 8},
		"memory_colyseus_to_udp":    {[]float64{5, 3, 6}, 5},
	}
	if !reflect.DeepEqual(r.Ratios, want) {
		t.Errorf("got %v, want %v", r.Ratios, want)
	}
	if got, want := r.Medians[udp], ran(200, 2, 1, 10, 30).figures; got != want {
		t.Errorf("the medians are %+v, want %+v", got, want)
	}
}

func TestPrint(t *testing.T) {
	var out bytes.Buffer
	if err := summarize(setting{Cores: 2, CPU: "Z80", Node: "v26.1.0"}, sample()).print(&out); err != nil {
		t.Fatal(err)
	}
	words := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"2 cores of Z80", "Node v26.1.0", "2 tickwire, UDP 400 4.00 2.50 10.0 40 30.0",
		"median Colyseus 1600 16.00 - 80.0 150", "Colyseus / UDP 6.00 5.00 16.00 6.00",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestFaults(t *testing.T) {
	rounds := sample()
	with := func(round int, server string, change func(*result)) {
		r := rounds[round][server]
		change(&r)
		rounds[round][server] = r
	}
	with(0, udp, func(r *result) { r.AchievedTickRate = 29.71 })
	if err := faults(rounds); err != nil {
		t.Fatal(err)
	}
	with(1, colyseus, func(r *result) { r.AchievedTickRate = 29.69 })
	with(2, webSocket, func(r *result) { r.Converged, r.Divergence = false, "a lacks b" })
	want := "round 2 (Colyseus) ran 29.69 of 30 ticks a second, which is under 99%\nround 3 (tickwire, WebSocket) did not converge: a lacks b"
	if err := faults(rounds); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestChart(t *testing.T) {
	var svg struct {
		Width float64 `xml:"width,attr"`
		Bars  []struct {
			X     float64 `xml:"x,attr"`
			Width float64 `xml:"width,attr"`
		} `xml:"rect"`
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart(summarize(setting{CPU: "<R&D>"}, sample())), &svg); err != nil {
		t.Fatal(err)
	}
	var widths []float64
	for _, bar := range svg.Bars {
		if widths = append(widths, bar.Width); bar.X+bar.Width > svg.Width {
			t.Errorf("the bar %+v leaves the picture", bar)
		}
	}
	if want := []float64{18.8, 46.9, 150, 18.8, 15, 150, 30, 45, 150}; !slices.Equal(widths, want) {
		t.Errorf("the bars are %v long, want %v", widths, want)
	}
	texts := strings.Join(svg.Texts, "|")
	for _, want := range []string{"tickwire, UDP|tickwire, WebSocket|Colyseus", "ns|200|500|1600", "update|10.0|8.0|80.0", "<R&D>"} {
		if !strings.Contains(texts, want) {
			t.Errorf("no %q in %s", want, texts)
		}
	}
}

func TestNodeVersions(t *testing.T) {
	for printed, want := range map[string]bool{"v20.20.2": false, "v22.9.0": false, "v22.18.0": true, "v26.1.0": true, "Python 3": false} {
		if newEnough(printed) != want {
			t.Errorf("%s: want %v", printed, want)
		}
	}
}

func TestBadFlags(t *testing.T) {
	folder := t.TempDir()
	for want, args := range map[string][]string{
		"--runs must": {"--runs", "0"}, "--for must": {"--for", "1ms"}, "-nope": {"--nope"}, `"brawl"`: {"brawl"},
		"no folder": {"--chart", filepath.Join(folder, "missing", "a.svg")}, "is a folder": {"--chart", folder},
	} {
		if _, err := parse(args, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestLockFileIsPortable(t *testing.T) {
	lock, err := os.ReadFile("colyseus/package-lock.json")
	if err != nil {
		t.Fatal(err)
	}
	if version, err := lockedVersion(lock, "@colyseus/core"); version == "" {
		t.Errorf("no version of Colyseus: %v", err)
	}
	if bytes.Contains(lock, []byte(`"resolved"`)) {
		t.Error("the lock file names a registry")
	}
}
