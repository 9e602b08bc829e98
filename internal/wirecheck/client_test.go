package wirecheck

import (
	"math/rand/v2"
	"net"
	"slices"
	"time"
)

// The schema's six lists.
const components, constants, inputs, events, requests, replies = 0, 1, 2, 3, 4, 5

// A message is as the game gets it: what is a command's id, an event's name, "reply" or "refusal".
type message struct {
	what   any
	target id
	value  any

	lane, number, at, slot int
}

type client struct {
	session
	link
	tables
	clock
	loss         *rand.Rand
	game, player string
	lists        [6][]*layout
	kinds        []string
	eventLanes   []int
	commandLanes [256]int
	entries      fields // constants, by name
	tick, ring   int
	seed         uint64
	view         int // of messages, in 64ths of a tick
	ghosts       map[int]*ghost
	confirmed    [][3]int // slots from, slots to, tick
	onConfirm    func(g *ghost, tick int)
	seen         map[string]int // how often each feature of the wire was met
	lastEvents   map[int]bool
	asked        []*layout // the reply to each serial
	waiting, got []message
	group        int
	eventsBy     map[int]int // the number of the last message sent by the end of a tick
	onState      func()
	write        func(s *stream)
	goodbye      string
}

func dial(addr string) *client {
	c := &client{loss: rand.New(rand.NewPCG(1, 2)), tables: tables{}, entries: fields{}, ghosts: map[int]*ghost{}, lastEvents: map[int]bool{}}
	c.socket = must(net.Dial("udp", addr))
	c.link = link{flying: map[int][]chunk{}, deliver: c.handle}
	c.seen, c.eventsBy, c.onState = map[string]int{}, map[int]int{}, func() {}
	c.clock = clock{start: time.Now(), made: map[int]input{}, carried: map[int]int{}}
	return c
}

// step sends a packet and reads what has come. It loses a sixth of both.
func (c *client) step() {
	if packet := c.packet(c.putPayload); c.loss.IntN(6) > 0 {
		c.seal(packet)
	}
	for range 16 {
		datagram := c.read(4 * time.Millisecond)
		if len(datagram) == 0 {
			break
		}
		if datagram[0]>>6 != 0 || c.loss.IntN(6) == 0 {
			continue
		}
		if payload := c.receive(c.open(datagram)); payload != nil {
			if payload.bit() {
				c.readState(payload)
				c.onState()
			}
			payload.end()
			c.handOver()
		}
	}
}

func (c *client) putPayload(s *stream) {
	if c.write != nil {
		c.write(s.put(1, 1))
	}
	c.putInput(s.put(0, 1))
}

func (c *client) confirm(from, to, tick int) {
	c.confirmed = append(c.confirmed, [3]int{from, to, tick})
	for slot, g := range c.ghosts {
		if from <= slot && slot < to {
			c.onConfirm(g, tick)
		}
	}
}

// handOver applies the rules for waiting, but for those on what is shown.
func (c *client) handOver() {
	blocked := false
	c.waiting = slices.DeleteFunc(c.waiting, func(m message) bool {
		confirms := func(r [3]int) bool { return r[0] <= m.slot && m.slot < r[1] && r[2] >= m.at }
		if m.lane == ordered && blocked || m.number > 0 && !slices.ContainsFunc(c.confirmed, confirms) {
			blocked = blocked || m.lane == ordered
			return false
		}
		c.got = append(c.got, m)
		return true
	})
}

func (c *client) handle(lane int, tagged bool, data []byte) {
	switch s := (&stream{data: data}); {
	case lane == farewell:
		c.goodbye = string(data)
	case lane == control:
		c.readControl(s)
		s.end()
	case lane == bulk:
		at, slot := s.u(64), s.count()
		if c.tick = max(c.tick, at); c.readStatement(s, slot, at) {
			s.end()
			c.confirm(slot, slot+1, at)
			c.seen["bulk"]++
		}
	case tagged:
		c.waiting = append(c.waiting, c.readMessage(s, lane))
	default:
		c.got = append(c.got, message{what: int(data[0]), value: string(data[1:])})
	}
}

func (c *client) readControl(s *stream) {
	if kind := s.u(8); kind == 3 {
		table, name := c.lists[constants][s.count()], s.text()
		c.tables[table.name], c.entries[name] = append(c.tables[table.name], name), c.readValue(s, table)
		return
	}
	expect(s.u(8) == 1 && c.game == "", "not a first welcome of version 1")
	c.tick, c.seed, c.tickRate, c.sendRate = s.u(64), uint64(s.u(64)), s.count(), s.count()
	for c.ring = 16; c.ring < max(c.tickRate, 4*c.interval()); {
		c.ring *= 2
	}
	for _, name := range []string{"message rate", "timeout", "request timeout", "rewind", "extrapolation", "smoothing", "grace"} {
		c.seen[name] = s.count()
	}
	c.player, _, c.game, c.kinds = s.text(), s.text(), s.text(), []string{""}
	for list := range c.lists {
		for range s.count() {
			c.lists[list] = append(c.lists[list], readLayout(s))
		}
	}
	for _, table := range c.lists[constants] {
		c.tables[table.name] = []string{""}
	}
	for range s.count() {
		c.kinds = append(c.kinds, s.text())
	}
	for range c.lists[events] {
		c.eventLanes = append(c.eventLanes, s.u(2))
	}
	for command := range c.commandLanes {
		c.commandLanes[command] = s.count() - 1
	}
	c.send(control, false, []byte{2})
}

func (c *client) readMessage(s *stream, lane int) message {
	m, kind := message{lane: lane}, s.count()
	if kind <= 1 {
		if m.target = s.target(); m.target != (id{}) && lane >= reliable {
			m.number, m.at, m.slot = s.u(20), c.tick+signed(s.u(24)-c.tick, 24), s.count()
		}
	}
	switch kind {
	case 0:
		event := c.lists[events][s.count()]
		m.what, m.value = event.name, c.readValue(s, event)
	case 1:
		m.what = "reply"
		if reply := c.asked[s.u(24)]; !s.bit() {
			m.value = s.text()
		} else {
			m.value = c.readValue(s, reply)
		}
	default:
		expect(kind == 3 && !s.bit(), "a message of type %d", kind)
		what, target, why := s.text(), s.target(), s.text()
		m.what, m.target, m.value = "refusal", target, what+": "+why
	}
	s.end()
	return m
}

func (c *client) lookUp(list int, name string) (int, *layout) {
	place := slices.IndexFunc(c.lists[list], func(l *layout) bool { return l.name == name })
	return place, c.lists[list][place]
}

func (c *client) command(command byte, data string) {
	c.send(c.commandLanes[command], false, append([]byte{command}, data...))
}

func (c *client) event(name string, target id, value fields) {
	place, l := c.lookUp(events, name)
	c.send(c.eventLanes[place], true, new(stream).putCount(0).putCount(place).putTarget(target).put(c.view, 22).putValue(l, value).data)
}

func (c *client) request(name string, target id, value fields) {
	place, l := c.lookUp(requests, name)
	c.send(ordered, true, new(stream).putCount(1).putCount(place).putTarget(target).put(c.view, 22).put(len(c.asked), 24).putValue(l, value).data)
	c.asked = append(c.asked, c.lists[replies][place])
}

// own repeats a write in every packet, with the revision of now, and returns that.
func (c *client) own(e id, name string, value fields) int {
	place, l := c.lookUp(components, name)
	_, g := c.find(e)
	revision := g.components[place][len(l.parts)-1].at(c.tick).words[0]
	c.write = func(s *stream) {
		s.putID(e).putCount(place).put(revision, 16).putText(string(new(stream).putValue(l, value).data))
	}
	return revision
}
