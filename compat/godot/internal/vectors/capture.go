package vectors

// Capture is a line of the format [Captures]: one whole conversation. Events and ScriptLog are
// keyed by "server", "client1", "client2" and so on.
type Capture struct {
	Name, Peers string
	Datagrams   []Datagram
	Events      map[string][]Event  // what libenet programs saw
	ScriptLog   map[string][]string `json:"script_log"` // what Godot 3 scripts saw
}

// Datagram is one datagram of a Capture, with what the recorder made of it.
type Datagram struct {
	MS       int
	Client   int    // from 1
	Dir      string // c2s or s2c
	Hex      Hex
	Dropped  bool // withheld from the receiver
	Header   map[string]any
	Commands []map[string]any
}

// Event is what libenet told its program.
type Event struct {
	Event   string // connect, receive or disconnect
	Data    uint32
	Channel int
	Hex     Hex
}
