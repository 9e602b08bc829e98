package netfox

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

const (
	maxPath = 1024
	// maxClaims bounds the nodes that one client takes by being first.
	maxClaims = 256
	// maxOffered bounds the bytes of one client's identities. Past it the others keep using paths, which is valid.
	maxOffered    = 256 << 10
	offerOverhead = 48
	// A number this large in a path is taken for a peer's id. Godot's own are, but for one in 20,000.
	leastPeerID = 100_000
)

// owners decides whose a node is, on a server that may know nothing of the scene.
type owners struct {
	server       *godot.Server
	declaredOnly bool

	mu     sync.Mutex
	claims map[string]godot.PeerID
	peers  map[godot.PeerID]*holdings
}

type holdings struct {
	claims []string
	// offered is the ids by which this peer lets others name its nodes.
	offered      map[uint64]string
	offeredBytes int
}

func (o *owners) init(server *godot.Server, declaredOnly bool) {
	o.server, o.declaredOnly = server, declaredOnly
	o.claims, o.peers = map[string]godot.PeerID{}, map[godot.PeerID]*holdings{}
}

// forget also clears up after any guard that was still running when an earlier peer left.
func (o *owners) forget(leaver godot.PeerID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for peer, h := range o.peers {
		if _, present := o.server.Peer(peer); present && peer != leaver {
			continue
		}
		for _, path := range h.claims {
			delete(o.claims, path)
		}
		delete(o.peers, peer)
	}
}

func (o *owners) of(peer godot.PeerID) *holdings {
	if o.peers[peer] == nil {
		o.peers[peer] = &holdings{offered: map[uint64]string{}}
	}
	return o.peers[peer]
}

// learn notes the ids that a peer offers. A false one misleads only that peer's own guard.
func (o *owners) learn(from godot.PeerID, offers []foxwire.Ref) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	h := o.of(from)
	for _, offer := range offers {
		switch known, ok := h.offered[offer.ID]; {
		case ok && known != offer.Path:
			return fmt.Errorf("node id %d was offered for another path before", offer.ID)
		case ok:
		case h.offeredBytes+len(offer.Path) > maxOffered:
			return errors.New("the peer has offered too many node ids, so the others go on using paths")
		default:
			h.offered[offer.ID] = offer.Path
			h.offeredBytes += len(offer.Path) + offerOverhead
		}
	}
	return nil
}

// check passes snapshots whose every node is the sender's. An id means what the receiver has offered it for.
func (o *owners) check(from, to godot.PeerID, snapshots ...foxwire.Snapshot) error {
	var passed string
	for _, snapshot := range snapshots {
		for _, frame := range snapshot.Frames {
			path, err := o.resolve(to, frame.Ref)
			if err == nil && (path != passed || path == "") {
				err = o.checkPath(from, path)
			}
			if passed = path; err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *owners) resolve(to godot.PeerID, ref foxwire.Ref) (string, error) {
	if ref.ID == 0 {
		return ref.Path, nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if h := o.peers[to]; h != nil && h.offered[ref.ID] != "" {
		return h.offered[ref.ID], nil
	}
	return "", fmt.Errorf("peer %d has offered no node id %d", to, ref.ID)
}

func (o *owners) checkPath(from godot.PeerID, absolute string) error {
	path, ok := strings.CutPrefix(absolute, "/root/")
	if !ok || !plain(path) {
		return fmt.Errorf("%.80q is no plain path below /root", absolute)
	}
	owner := o.server.DeclaredAuthority(path)
	if owner == 0 && !o.declaredOnly {
		owner = o.infer(from, path)
	}
	if owner != from {
		return fmt.Errorf("the sender does not own %.80q", absolute)
	}
	return nil
}

// plain refuses other spellings of a path, which could be claimed apart from it.
func plain(path string) bool {
	if len(path) > maxPath || !utf8.ValidString(path) {
		return false
	}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || strings.ContainsAny(name, ".:%\x00\ufeff") {
			return false
		}
	}
	return true
}

func (o *owners) infer(from godot.PeerID, path string) godot.PeerID {
	named := largestNumber(path)
	_, present := o.server.Peer(named)
	o.mu.Lock()
	defer o.mu.Unlock()
	// A claim comes first, since an ENet client picks its own id and could come as the 2 of Player2.
	if owner, claimed := o.claims[path]; claimed {
		return owner
	}
	if present || named >= leastPeerID {
		return named
	}
	h := o.of(from)
	if len(h.claims) == maxClaims {
		return godot.ServerID
	}
	h.claims, o.claims[path] = append(h.claims, path), from
	return from
}

func largestNumber(path string) (largest godot.PeerID) {
	for digits := range strings.FieldsFuncSeq(path, func(r rune) bool { return r < '0' || r > '9' }) {
		if n, err := strconv.ParseInt(digits, 10, 32); err == nil {
			largest = max(largest, godot.PeerID(n))
		}
	}
	return largest
}
