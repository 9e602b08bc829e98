package rtype

import (
	"net/netip"
	"sync"
)

const (
	// keysPerTick is the pace of each key: just over the original client's 120 a second.
	keysPerTick = 2
	// keyBurst is the most that pass in one tick, after a pause.
	keyBurst = 8
	// maxOwed bounds the messages of one key that wait for their turn, and so how far a ship
	// coasts after a flood. Fire has enough for a beam.
	maxOwed, maxOwedFire = 20, 64
	// heldFrom is the run of Fire messages from which one tick without any is taken for jitter.
	heldFrom = 4
)

// keyboard takes the datagrams that come to one player's port. It is safe for concurrent use.
//
// All that a Claim carries is an index, which many players share. So the port says whose it is:
// only this player is told it, over TCP. The first source to fit keeps the ship for good.
type keyboard struct {
	// peer is the address of the TCP connection.
	peer netip.Addr
	// former is the port's last player, who may still be pressing keys.
	former netip.AddrPort

	mu       sync.Mutex
	open     bool
	index    int32
	source   netip.AddrPort
	owed     [6]int
	spent    [6]int
	totals   [6]uint8
	run, gap int
}

// expect lets the player with an index claim the port.
func (k *keyboard) expect(index int32) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.open, k.index = true, index
}

// hear reads the first message alone, as the original does. A key will do as well as a Claim, which may be lost.
func (k *keyboard) hear(from netip.AddrPort, data []byte) {
	m, _, err := Decode(data, FromClient)
	if err != nil || from.Addr() != k.peer || m.ID < 0 || m.ID > maxPlayers {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	claims := m.Code == Claim || m.Code.isKey() && from != k.former
	if claims && k.open && m.ID == k.index && !k.source.IsValid() {
		k.source = from
	}
	if from == k.source && m.Code.isKey() {
		if owed := &k.owed[m.Code-Up]; *owed < maxOwed || m.Code == Fire && *owed < maxOwedFire {
			*owed++
		}
	}
}

// player returns their address, which is not valid until they have been heard.
func (k *keyboard) player() netip.AddrPort {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.source
}

// take counts the keys whose turn has come, now that some ticks have passed.
func (k *keyboard) take(ticks int) (totals [6]uint8, charging bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	fired := k.totals[Fire-Up]
	for key := range k.owed {
		k.spent[key] = max(k.spent[key]-ticks*keysPerTick, 0)
		n := min(k.owed[key], keyBurst-k.spent[key])
		k.owed[key], k.spent[key], k.totals[key] = k.owed[key]-n, k.spent[key]+n, k.totals[key]+uint8(n)
	}
	if fired = k.totals[Fire-Up] - fired; fired > 0 {
		k.run, k.gap = min(k.run+int(fired), heldFrom), 0
	} else if k.gap = min(k.gap+ticks, 2); k.gap == 2 {
		k.run = 0
	}
	return k.totals, k.run == heldFrom
}
