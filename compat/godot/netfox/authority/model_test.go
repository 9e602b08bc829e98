package authority

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/geom"
)

const rate = 30

var le = binary.LittleEndian

// model is a netfox client as its specification has it, flaws included. It shares no code with the gateway but Variants.
type model struct {
	t      *testing.T
	old    bool // 1.40: counted paths, and no identities
	send   func(id uint8, payload []byte, reliable bool)
	synced func()

	// reference is an offset from local time, and simulation the clock that ticks.
	running                         bool
	reference, simulation, lastSeen float64
	nextPing                        float64
	pings                           []float64
	samples                         [][2]float64 // round trip and offset
	tick                            int64        // the next to run

	nodes     map[string]*modelNode
	ids       []string
	inputPath string
	inputID   uint64
	inputs    map[int64]keys
	predicted map[int64]body
	// streak counts the latest states that equalled the prediction.
	streak, right, wrong, diffs, largest int
	commands                             []string
}

type modelNode struct {
	id    uint64
	lists map[uint8][]any // by the command of the full state
	ticks map[uint8]int64
}

func newModel(t *testing.T, version string) *model {
	m := &model{t: t, old: version != "", nodes: map[string]*modelNode{}, inputs: map[int64]keys{}, predicted: map[int64]body{}}
	m.call("spawn", "", "/root/Game")
	return m
}

func (m *model) join() { m.send(2, nil, true) }

func (m *model) call(method string, args ...any) {
	switch path := args[len(args)-1].(string); method {
	case "spawn":
		if m.nodes[path] != nil {
			m.t.Errorf("%s was spawned twice", path)
		}
		m.nodes[path] = &modelNode{lists: map[uint8][]any{}, ticks: map[uint8]int64{}}
	case "despawn":
		delete(m.nodes, path)
	case "control":
		m.inputPath, m.inputID = path, 0
	}
}

func (m *model) own() string { return strings.TrimSuffix(m.inputPath, "/Input") }

func (m *model) value(data []byte, into any) {
	if err := variant.Unmarshal(data, into); err != nil {
		m.t.Error(err)
	}
}

func (m *model) receive(now float64, id uint8, payload []byte) {
	switch id {
	case 3:
		if m.running {
			m.t.Error("the time was set twice")
		}
		m.value(payload, &m.simulation)
		m.running, m.reference, m.lastSeen, m.nextPing, m.tick = true, m.simulation-now, now, now, int64(m.simulation*rate)
		m.synced()
	case 1:
		var pong [3]float64
		m.value(payload, &pong)
		m.adjust(m.pings[int(pong[0])], pong[1], pong[2], now+m.reference)
	case 4, 5, 7, 8:
		m.largest = max(m.largest, len(payload))
		m.snapshot(id, payload)
	case 9:
		if n := le.Uint32(payload); string(payload[4:4+n]) == m.inputPath {
			m.inputID, _ = binary.Uvarint(payload[4+n:])
		}
	default:
		m.commands = append(m.commands, string(payload))
	}
}

func (m *model) adjust(t1, t2, t3, t4 float64) {
	m.samples = append(m.samples[max(len(m.samples)-7, 0):], [2]float64{t4 - t1, (t2 - t1 + t3 - t4) / 2})
	var sum, weights float64
	for _, s := range m.samples {
		weight := math.Log1p(max(s[0], 1e-6))
		sum, weights = sum+weight*s[1], weights+weight
	}
	if offset := sum / weights; math.Abs(offset) > 2 {
		m.reference, m.samples = m.reference+offset, nil
	} else {
		m.reference += offset / 8
	}
}

func (m *model) frame(now float64) {
	if !m.running {
		return
	}
	if now >= m.nextPing {
		ping, _ := variant.Marshal(len(m.pings))
		m.pings, m.nextPing = append(m.pings, now+m.reference), now+0.25
		m.send(0, ping, false)
	}
	elapsed := now - m.lastSeen
	behind := min(max((now+m.reference-m.simulation-elapsed)*rate, -1), 1)
	m.simulation, m.lastSeen = m.simulation+elapsed*(0.8+(behind+1)/2*0.45), now
	if elapsed > 1 {
		m.simulation = now + m.reference
		m.tick = int64(m.simulation * rate)
	}
	// The worst phase: a tick runs only once it is over.
	for ; float64(m.tick+1) <= m.simulation*rate; m.tick++ {
		if m.inputPath != "" {
			m.inputs[m.tick] = keys{geom.V2(m.tick%7-3, m.tick%5-2), m.tick%11 == 0}
			m.predict(m.tick)
			m.send(6, m.bundle(), false)
		}
	}
}

func (m *model) predict(tick int64) {
	if b, ok := m.predicted[tick]; ok {
		if b.Pos = b.Pos.Add(m.inputs[tick].Move); m.inputs[tick].Jump {
			b.Jumps++
		}
		m.predicted[tick+1] = b
	}
}

func (m *model) bundle() (out []byte) {
	for tick := m.tick; tick > m.tick-3; tick-- {
		in, ok := m.inputs[tick]
		if !ok {
			break
		}
		s := binary.AppendUvarint(le.AppendUint32(nil, uint32(tick)), m.inputID)
		if m.old {
			s = append(le.AppendUint32(s, uint32(len(m.inputPath))), m.inputPath...)
		} else if m.inputID == 0 {
			s = append(append(s, m.inputPath...), 0)
		}
		s, _ = binary.Append(append(s, 10), le, struct {
			Move   geom.Vec2
			Unused uint8
			Jump   bool
		}{in.Move, 9, in.Jump})
		out = append(binary.AppendUvarint(out, uint64(len(s))), s...)
	}
	return out
}

func (m *model) snapshot(id uint8, payload []byte) {
	diff, list := id == 5 || id == 8, id
	if diff {
		list--
		m.diffs++
	}
	tick, r := int64(le.Uint32(payload)), bytes.NewBuffer(payload[4:])
	for r.Len() > 0 {
		path := m.ref(r)
		size, _ := binary.ReadUvarint(r)
		mask := byte(0x7f)
		if diff {
			mask, _ = r.ReadByte()
		}
		values, node := bytes.NewBuffer(r.Next(int(size))), m.nodes[path]
		if node == nil && diff {
			return
		}
		if node == nil || tick < node.ticks[list] {
			continue
		}
		state := make([]any, 2)
		copy(state, node.lists[list])
		for i := 0; values.Len() > 0; i++ {
			if mask>>i&1 != 0 {
				m.value(values.Next(int(le.Uint32(values.Next(4)))), &state[i])
			}
		}
		if node.lists[list], node.ticks[list] = state, tick; path == m.own() && list == 4 {
			m.reconcile(tick, body{Pos: state[0].(geom.Vec2), Jumps: int32(state[1].(int64))})
		}
	}
}

func (m *model) ref(r *bytes.Buffer) (path string) {
	if id, _ := binary.ReadUvarint(r); id != 0 {
		if path = m.ids[id-1]; m.nodes[path] == nil || m.nodes[path].id != id {
			return ""
		}
		return path
	}
	if m.old {
		return string(r.Next(int(le.Uint32(r.Next(4)))))
	}
	path, _ = r.ReadString(0)
	path = path[:len(path)-1]
	if node := m.nodes[path]; node != nil {
		if node.id == 0 {
			m.ids = append(m.ids, path)
			node.id = uint64(len(m.ids))
		}
		m.send(9, binary.AppendUvarint(slices.Concat(le.AppendUint32(nil, uint32(len(path))), []byte(path)), node.id), true)
	}
	return path
}

func (m *model) reconcile(tick int64, truth body) {
	if guess, ok := m.predicted[tick]; ok && guess == truth {
		m.right++
		m.streak++
		return
	}
	m.wrong++
	m.streak, m.predicted[tick] = 0, truth
	for ; tick < m.tick; tick++ {
		m.predict(tick)
	}
}

// labelled returns the node whose Label starts so, or nil.
func (m *model) labelled(label string) *modelNode {
	for path, node := range m.nodes {
		if state := node.lists[7]; path != "/root/Game" && state != nil && strings.HasPrefix(state[1].(string), label) {
			return node
		}
	}
	return nil
}
