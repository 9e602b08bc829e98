package dissect

import (
	"bufio"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// maxNames is how many a heading lists.
const maxNames = 8

// A printer writes packets as text or as JSON.
type printer struct {
	to    *bufio.Writer
	json  bool
	err   error
	line  []byte
	count int
	start time.Time // of the first packet
}

// write sends the line that has been built.
func (w *printer) write(line []byte) {
	_, w.err = w.to.Write(line)
	w.line = line[:0]
}

func (w *printer) begin(protocol string) {
	if w.json {
		w.beginJSON(protocol)
	}
}

func (w *printer) packet(p *packet) {
	if w.json {
		w.packetJSON(p)
	} else {
		w.packetText(p)
	}
	w.count++
}

func (w *printer) end(s Summary, failure error) error {
	if w.json {
		w.endJSON(s, failure)
	}
	return w.to.Flush()
}

func (w *printer) packetText(p *packet) {
	b := w.line
	if w.count > 0 {
		b = append(b, '\n')
	}
	b = fmt.Appendf(b, "packet %d", p.number)
	if !p.time.IsZero() {
		if w.start.IsZero() {
			w.start = p.time
		}
		b = fmt.Appendf(b, ", %.6f s", p.time.Sub(w.start).Seconds())
	}
	if p.lastLine > p.firstLine {
		b = fmt.Appendf(b, ", lines %d to %d", p.firstLine, p.lastLine)
	} else if p.firstLine > 1 {
		b = fmt.Appendf(b, ", line %d", p.firstLine)
	}
	if p.transport != "" {
		b = fmt.Appendf(b, ", %s %v > %v", p.transport, p.source, p.destination)
	}
	if p.from != unknown {
		b = fmt.Appendf(b, ", from the %v", p.from)
	}
	if p.guessed {
		b = append(b, " (a guess)"...)
	}
	if p.repeatOf > 0 {
		b = fmt.Appendf(b, ", repeat of packet %d", p.repeatOf)
	}
	w.readingText(b, &p.reading, p.notes)
	for _, j := range p.joined {
		w.readingText(fmt.Appendf(w.line, "joined from %s", counted(j.parts, "part")), &j.reading, nil)
	}
}

func (w *printer) readingText(heading []byte, r *reading, notes []string) {
	b := fmt.Appendf(heading, ", %s", counted(len(r.data), "byte"))
	if len(r.names) > 0 {
		b = appendEscaped(append(b, ": "...), summarize(r.names))
	}
	for _, note := range notes {
		b = appendEscaped(append(b, "\n  note: "...), note)
	}
	w.write(append(b, "\n     bit  width\n"...))
	w.fieldsText(r.fields, 1)
	if r.fault != nil {
		b = fmt.Appendf(w.line, "  error: stopped at bit %d: ", r.fault.bit)
		w.write(append(appendEscaped(b, r.fault.reason), '\n'))
	}
}

func (w *printer) fieldsText(fields []*trace.Field, depth int) {
	for _, f := range fields {
		b := appendPadded(appendPadded(w.line, f.Bit, 8), f.Bits, 7)
		for range depth {
			b = append(b, "  "...)
		}
		if b = appendEscaped(b, f.Name); len(f.Fields) == 0 {
			b = appendValue(append(b, " = "...), f.Value, false)
		}
		if f.Note != "" {
			b = append(appendEscaped(append(b, "  ("...), f.Note), ')')
		}
		w.write(append(b, '\n'))
		w.fieldsText(f.Fields, depth+1)
	}
}

func appendPadded(b []byte, n, width int) []byte {
	var room [20]byte
	digits := strconv.AppendInt(room[:0], int64(n), 10)
	return append(append(b, "        "[:max(width-len(digits), 1)]...), digits...)
}

// summarize lists names, with a count for each run of one.
func summarize(names []string) string {
	var runs []string
	for len(names) > 0 && len(runs) < maxNames {
		run := 1
		for run < len(names) && names[run] == names[0] {
			run++
		}
		if runs = append(runs, names[0]); run > 1 {
			runs[len(runs)-1] += fmt.Sprint(" x", run)
		}
		names = names[run:]
	}
	if len(names) > 0 {
		runs = append(runs, fmt.Sprint("and ", len(names), " more"))
	}
	return strings.Join(runs, ", ")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// String is a sentence or two.
func (s Summary) String() string {
	text := fmt.Sprintf("%s, %d bad.", counted(s.Packets, "packet"), s.Bad)
	for _, why := range slices.Sorted(maps.Keys(s.Skipped)) {
		text += fmt.Sprintf(" Skipped %s: %s.", counted(s.Skipped[why], "frame"), why)
	}
	if s.Unfinished > 0 {
		text += fmt.Sprintf(" %s lacked a part.", counted(s.Unfinished, "message"))
	}
	if s.Forgotten > 0 {
		text += fmt.Sprintf(" To stay within %d MiB, %d idle conversations, paths or parts were forgotten.", maxMemory>>20, s.Forgotten)
	}
	return text
}
