package main

import (
	"bytes"
	"fmt"
	"html"
)

// The chart's measures, in pixels.
const (
	labelWidth, panelWidth = 150, 210
	longestBar, barHeight  = 150, 18
	firstRow, rowHeight    = 30, 26
)

// The chart has no background. An image cannot know its page's theme, so these read on both white and near black.
const (
	inkColor   = "#747c86"
	ourColor   = "#2f81f7"
	theirColor = "#8b949e"
)

var panels = []struct {
	title, format string
	of            func(figures) float64
}{
	{"CPU per update, ns", "%.0f", func(f figures) float64 { return f.CPUPerUpdate }},
	{"Bits per update", "%.1f", func(f figures) float64 { return f.BitsPerUpdate }},
	{"Peak memory, MiB", "%.0f", func(f figures) float64 { return f.PeakRSS }},
}

// chart draws the medians as an SVG: a panel for each figure, with a bar from zero for each server.
func chart(r report) []byte {
	rows := []string{udp, webSocket, colyseus}
	width, height := labelWidth+len(panels)*panelWidth, firstRow+(len(rows)+1)*rowHeight
	var svg bytes.Buffer
	text := func(x float64, y int, attributes, content string) {
		fmt.Fprintf(&svg, "<text x=\"%.1f\" y=\"%d\"%s>%s</text>\n", x, y, attributes, html.EscapeString(content))
	}
	top := func(row int) int { return firstRow + row*rowHeight }
	baseline := func(row int) int { return top(row) + barHeight - 4 }

	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13" fill="%s">`+"\n", width, height, inkColor)
	fmt.Fprintln(&svg, "<title>The plaza on tickwire and on Colyseus: CPU, bandwidth and memory</title>")
	for row, server := range rows {
		text(0, baseline(row), "", titles[server])
	}
	for i, panel := range panels {
		left, most := float64(labelWidth+i*panelWidth), 0.0
		for _, server := range rows {
			most = max(most, panel.of(r.Medians[server]))
		}
		text(left, baseline(-1), ` font-weight="600"`, panel.title)
		for row, server := range rows {
			value, color := panel.of(r.Medians[server]), ourColor
			if server == colyseus {
				color = theirColor
			}
			length := longestBar * value / most
			fmt.Fprintf(&svg, `<rect x="%.0f" y="%d" width="%.1f" height="%d" rx="2" fill="%s"/>`+"\n", left, top(row), length, barHeight, color)
			text(left+length+6, baseline(row), "", fmt.Sprintf(panel.format, value))
		}
	}
	text(0, baseline(len(rows))+4, ` font-size="11"`,
		fmt.Sprintf("plaza; less is better. Median of %d × %g s on %s.", len(r.Rounds), r.Setting.Seconds, r.Setting.hardware()))
	fmt.Fprintln(&svg, "</svg>")
	return svg.Bytes()
}
