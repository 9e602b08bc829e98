package dissect

import "net/netip"

// side is an end of a conversation.
type side uint8

const (
	unknown side = iota
	client
	server
)

func (s side) String() string { return [...]string{"unknown", "client", "server"}[s] }

func (s side) other() side { return [...]side{unknown, server, client}[s] }

func sideNamed(name string) side {
	for _, s := range [...]side{client, server} {
		if name == s.String() {
			return s
		}
	}
	return unknown
}

// evidence is how well it is known who the server is.
type evidence uint8

const (
	none evidence = iota
	byPortOrder
	byReading
	certain
)

// flow names a conversation, with its lower end first.
type flow struct {
	ends [2]netip.AddrPort
	tcp  bool
}

// knownServer is an end that was certainly the server of a conversation.
type knownServer netip.AddrPort

type conversation struct {
	flow
	id       uint64 // new when the ends start again, so that what they had said is left behind
	first    side   // what ends[0] is
	evidence evidence
}

// A visit is the reading of one packet.
type visit struct {
	*dissector
	memory       *memory // nil in a trial
	conversation *conversation
	way          int // which end sent it
	packet       *packet
}

// slot is the key of something that one end of a conversation has said.
type slot struct {
	conversation uint64
	way          int
	topic        string
	number       uint64
	peer         int32 // for whom a Godot server speaks
}

func (v *visit) own(topic string, number uint64) slot {
	return slot{conversation: v.conversation.id, way: v.way, topic: topic, number: number}
}

func (v *visit) others(topic string, number uint64) slot {
	return slot{conversation: v.conversation.id, way: 1 - v.way, topic: topic, number: number}
}

// shared is for what belongs to both ends.
func (v *visit) shared(topic string) slot { return slot{conversation: v.conversation.id, topic: topic} }

func (v *visit) restart() {
	if v.memory != nil {
		v.conversations++
		v.conversation.id = v.conversations
	}
}

// trial returns a visit that knows nothing and changes nothing.
func (d *dissector) trial(from side) *visit {
	return &visit{dissector: d, conversation: &conversation{}, packet: &packet{from: from}}
}

// likelier returns the sender as which a datagram reads better, if either, and the doubt about that reading.
func (d *dissector) likelier(data []byte) (side, int) {
	asClient := d.protocol.datagram(d.trial(client), data)
	if !d.protocol.sided {
		return unknown, asClient.doubt()
	}
	switch asServer := d.protocol.datagram(d.trial(server), data); {
	case asClient.doubt() < asServer.doubt():
		return client, asClient.doubt()
	case asClient.doubt() > asServer.doubt():
		return server, asServer.doubt()
	}
	return unknown, asClient.doubt()
}

// visitBetween starts on a packet with addresses.
func (d *dissector) visitBetween(at origin, source, destination netip.AddrPort, tcp bool) *visit {
	v := &visit{dissector: d, memory: d.memory, packet: &packet{origin: at, transport: "udp", source: source, destination: destination}}
	key := flow{[2]netip.AddrPort{source, destination}, tcp}
	if source.Compare(destination) > 0 {
		key.ends, v.way = [2]netip.AddrPort{destination, source}, 1
	}
	if tcp {
		v.packet.transport = "tcp"
	}
	if v.conversation = state[conversation](d.memory, key, 0); v.conversation.id == 0 {
		v.conversation.flow = key
		v.restart()
	}
	return v
}

// orient says who sent the packet. What its own bytes prove is asked only while that is in doubt.
func (v *visit) orient(told side, proven, likely func() side) {
	c := v.conversation
	if c.evidence < certain {
		if from, strength := v.weigh(told, proven, likely); strength > c.evidence {
			v.settle(from, strength)
		}
	}
	if v.packet.from, v.packet.guessed = c.first, c.evidence < certain; v.way == 1 {
		v.packet.from = c.first.other()
	}
}

func (v *visit) settle(from side, strength evidence) {
	c := v.conversation
	if c.first, c.evidence = from, strength; v.way == 1 {
		c.first = from.other()
	}
	if strength == certain {
		v.memory.keep(knownServer(c.server()), true, 0)
	}
}

func (v *visit) weigh(told side, proven, likely func() side) (side, evidence) {
	source, destination := v.packet.source, v.packet.destination
	for _, serves := range [...]func(netip.AddrPort) bool{v.isNamedServer, v.hasServed, v.isUsual} {
		if serves(source) != serves(destination) {
			if serves(source) {
				return server, certain
			}
			return client, certain
		}
	}
	if from := proven(); from != unknown {
		return from, certain
	}
	if told != unknown {
		return told, certain
	}
	if from := likely(); from != unknown {
		return from, byReading
	}
	if source.Port() < destination.Port() { // systems give clients high ports
		return server, byPortOrder
	}
	return client, byPortOrder
}

func (d *dissector) isNamedServer(end netip.AddrPort) bool {
	return d.Server.Port() != 0 && d.Server.Port() == end.Port() && (!d.Server.Addr().IsValid() || d.Server.Addr() == end.Addr())
}

func (d *dissector) hasServed(end netip.AddrPort) bool {
	_, known := recall[bool](d.memory, knownServer(end))
	return known
}

func (d *dissector) isUsual(end netip.AddrPort) bool { return d.protocol.usual(end.Port()) }

func (c *conversation) server() netip.AddrPort {
	if c.first == server {
		return c.ends[0]
	}
	return c.ends[1]
}
