package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

// ryzomPrinter prints what a client hears, one event a line.
type ryzomPrinter struct {
	out, warnings io.Writer
	json, moves   bool

	// Only the client's handlers use the reference and the slots as last printed.
	x, y    int32
	printed [ryzom.NoSlot]ryzom.Entity

	mu        sync.Mutex
	lastState string
	warned    bool
}

// pair is a key and its value, of which an event has some in a set order.
type pair struct {
	key   string
	value any
}

// word is text that is not a peer's, and needs no quotes unless it is odd.
type word string

func (p *ryzomPrinter) print(tick uint32, event string, pairs ...pair) {
	var line strings.Builder
	if p.json {
		fmt.Fprintf(&line, `{"tick":%d,"event":%q`, tick, event)
		for _, pair := range pairs {
			value, _ := json.Marshal(finite(pair.value)) // only what is not finite can fail
			fmt.Fprintf(&line, `,%q:%s`, pair.key, printable(value))
		}
		line.WriteByte('}')
	} else {
		fmt.Fprintf(&line, "%d %s", tick, event)
		for _, pair := range pairs {
			fmt.Fprintf(&line, " %s=%s", pair.key, escaped(pair.value))
		}
	}
	fmt.Fprintln(p.out, line.String())
}

// printable escapes what JSON allows and a terminal would act on. Only a string can hold any of it.
func printable(encoded []byte) (text []byte) {
	for _, c := range string(encoded) {
		if strconv.IsPrint(c) {
			text = utf8.AppendRune(text, c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return text
}

// finite turns the floats that JSON has no number for into text.
func finite(value any) any {
	var f float64
	switch v := value.(type) {
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = finite(v[i])
		}
		return list
	case float32:
		f = float64(v)
	case float64:
		f = v
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Sprint(f)
	}
	return value
}

func escaped(value any) string {
	switch v := value.(type) {
	case []any:
		list := make([]string, len(v))
		for i := range v {
			list[i] = escaped(v[i])
		}
		return "[" + strings.Join(list, " ") + "]"
	case string:
		return strconv.Quote(v)
	case word:
		if quoted := strconv.Quote(string(v)); v == "" || len(quoted) != len(v)+2 {
			return quoted
		}
	}
	return fmt.Sprint(value)
}

func (p *ryzomPrinter) enter(tick uint32, state string) {
	if state != p.lastState {
		p.lastState = state
		p.print(tick, "state", pair{"state", word(state)})
	}
}

func (p *ryzomPrinter) state(c *ryzom.Client) { p.event(c, "") }

// event prints any change of state first. One with no name prints only that.
func (p *ryzomPrinter) event(c *ryzom.Client, name string, pairs ...pair) {
	p.mu.Lock()
	defer p.mu.Unlock()
	tick := c.Tick()
	if err := c.Mismatch(); err != nil && !p.warned {
		p.warned = true
		fmt.Fprintf(p.warnings, "Warning: digest mismatch: %v. Messages may be misread.\n", err)
		p.print(tick, "mismatch", pair{"error", err.Error()})
	}
	if p.enter(tick, c.State()); name != "" {
		p.print(tick, name, pairs...)
	}
}

func (p *ryzomPrinter) message(c *ryzom.Client, m ryzom.Message) {
	pairs := []pair{{"name", word(m.Name)}}
	// A format may be missing or stale, so the bytes are printed as well.
	if m.Name != "" {
		if fields, err := m.Fields(); err == nil && len(fields) > 0 {
			pairs = append(pairs, pair{"fields", fields})
			p.follow(m.Name, fields)
		}
	}
	p.event(c, "message", append(pairs, pair{"data", word(hex.EncodeToString(m.Data))})...)
}

// follow takes the reference from a gateway's POSITION, which in each dialect ends with x, y, z and a heading.
func (p *ryzomPrinter) follow(name string, fields []any) {
	if name != "POSITION" || len(fields) < 4 {
		return
	}
	x, okX := fields[len(fields)-4].(int32)
	y, okY := fields[len(fields)-3].(int32)
	if okX && okY {
		p.x, p.y = x, y
	}
}

func (p *ryzomPrinter) change(c *ryzom.Client, change schema.Change) {
	p.event(c, "database", pair{"path", word(change.Path)}, pair{"old", change.Old}, pair{"value", change.New})
}

func (p *ryzomPrinter) slots(c *ryzom.Client) {
	c.SetReference(p.x, p.y)
	for slot := range uint8(ryzom.NoSlot) {
		was := &p.printed[slot]
		now, _ := c.Slot(slot)
		pairs := []pair{{"slot", slot}}
		if was.ID != 0 && was.ID != now.ID {
			p.event(c, "vanish", pairs...)
			*was = ryzom.Entity{}
		}
		if now.ID != was.ID {
			pairs = append(pairs, pair{"sheet", now.Sheet}, pair{"row", now.Row}, pair{"alias", now.Alias})
			p.event(c, "appear", appendProperties(appendPose(pairs, &now), was, &now)...)
		} else if now.ID != 0 {
			if p.moves && (now.Position != was.Position || math.Float32bits(now.Heading) != math.Float32bits(was.Heading)) {
				pairs = appendPose(pairs, &now)
			}
			if pairs = appendProperties(pairs, was, &now); len(pairs) > 1 {
				p.event(c, "update", pairs...)
			}
		}
		*was = now
	}
}

func appendPose(pairs []pair, e *ryzom.Entity) []pair {
	pairs = append(pairs, pair{"x", e.X}, pair{"y", e.Y}, pair{"z", e.Z}, pair{"heading", e.Heading})
	if e.Relative {
		pairs = append(pairs, pair{"relative", true})
	}
	if e.Interior {
		pairs = append(pairs, pair{"interior", true})
	}
	return pairs
}

// appendProperties adds those that are new or have changed.
func appendProperties(pairs []pair, was, now *ryzom.Entity) []pair {
	for property := range ryzom.PropOutpost + 1 {
		old, had := was.Get(property)
		if value, has := now.Get(property); has && (!had || value != old) {
			pairs = append(pairs, pair{property.String(), value})
		}
	}
	if now.Targets != was.Targets {
		pairs = append(pairs, pair{"target_list", word(hex.EncodeToString([]byte(now.Targets)))})
	}
	return pairs
}
