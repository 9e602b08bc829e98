package authority

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/godot/netfox"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

// Node maps some entities to a Godot node each. netfox groups properties by the node that has them, so a scene whose
// synchronizer lists ":position", "Head:rotation" and "Input:movement" is three of these.
type Node struct {
	// Path is below /root, as in "Game/Players/{entity}/Input". See Options.Name.
	Path string
	// For picks the entities from those that a peer sees, and is often a store's Has. It is called on many goroutines.
	// Without it the node is one that every peer always has, for world-wide values.
	For func(w *tickwire.World, e tickwire.Entity) bool
	// Scene is what the peer is told to make at Path when the entity comes into its scope, and to free when it leaves:
	// "res://player.tscn". It is empty for a node that is part of another's scene, or of the level.
	Scene string

	// Rollback is the node's share of a RollbackSynchronizer's state properties, and Synced of a StateSynchronizer's,
	// each in Godot's order. Make them with Field and Computed.
	Rollback, Synced []Property
	// Input is its share of the input properties, made with Input. A peer's is read for the entity that it controls.
	Input []Property
}

const (
	entityMark = "{entity}"
	notInNames = ".:@\"%"
)

// mapping is Options once checked. It never changes, and all peers share it.
type mapping struct {
	tickRate int
	format   foxwire.Format
	ids      netfox.IDs
	name     func(*tickwire.World, tickwire.Entity) string
	nodes    []*node
	controls *controls                   // nil if no node has input
	commands map[uint8]*tickwire.Command // by netfox's id
}

type node struct {
	Node
	state  [2][]Property
	inputs []Property
}

func newMapping(game *tickwire.Game, options Options) (*mapping, error) {
	m := &mapping{
		tickRate: game.TickRate(), ids: cmp.Or(options.IDs, netfox.StockIDs()), name: options.Name,
		commands: map[uint8]*tickwire.Command{},
	}
	var err error
	if m.format, err = foxwire.FormatOf(options.Version); m.format.NoSnapshots {
		err = fmt.Errorf("netfox %s sends state by RPCs of its own; update it to 1.40 or later", options.Version)
	}
	mistakes := []error{err}
	for _, declared := range options.Nodes {
		n := &node{declared, [2][]Property{slices.Clone(declared.Rollback), slices.Clone(declared.Synced)}, slices.Clone(declared.Input)}
		for _, err := range append(m.checkNode(n), checkProperties(n)...) {
			mistakes = append(mistakes, fmt.Errorf("node %q: %w", n.Path, err))
		}
		if m.nodes = append(m.nodes, n); len(n.inputs) > 0 {
			m.controls = n.inputs[0].controls
		}
	}
	for _, cmd := range game.Commands() {
		id := int(cmp.Or(options.FirstCommand, 10)) + int(cmd.ID())
		if id > math.MaxUint8 || m.ids.Has(uint8(id)) {
			mistakes = append(mistakes, fmt.Errorf("the game's command %d would be netfox's %d, which is not free; change FirstCommand, or the command's id", cmd.ID(), id))
		}
		m.commands[uint8(id)] = cmd
	}
	return m, errors.Join(mistakes...)
}

func (m *mapping) checkNode(n *node) (mistakes []error) {
	check := func(wrong bool, mend string) {
		if wrong {
			mistakes = append(mistakes, errors.New(mend))
		}
	}
	bare := strings.ReplaceAll(n.Path, entityMark, "x")
	check(slices.Contains(strings.Split(bare, "/"), "") || strings.ContainsAny(bare, notInNames+"{}\x00"),
		`write the path from below /root, as in Game/Players/{entity}, with no other braces and none of . : @ " %`)
	check(n.For == nil && (bare != n.Path || len(n.inputs) > 0 || slices.ContainsFunc(slices.Concat(n.state[:]...), func(p Property) bool { return p.perEntity })),
		"it needs For, such as a store's Has, to say which entities it is for")
	check(slices.ContainsFunc(m.nodes, func(earlier *node) bool { return earlier.Scene != "" && strings.HasPrefix(earlier.Path, n.Path+"/") }) && n.Scene != "",
		"it comes after a node that is spawned inside it; list parents first")
	check(bare == n.Path && slices.ContainsFunc(m.nodes, func(earlier *node) bool { return earlier.Path == n.Path }),
		"it is listed twice; join the two")
	check(len(n.inputs) > 0 && m.controls != nil && n.inputs[0].controls != nil && n.inputs[0].controls.goType != m.controls.goType,
		"its input is of another type than an earlier node's; a game has one")
	return mistakes
}

func checkProperties(n *node) (mistakes []error) {
	for list, properties := range [...][]Property{n.Rollback, n.Synced, n.Input} {
		name := [...]string{"Rollback", "Synced", "Input"}[list]
		for i, p := range properties {
			err := p.err
			switch {
			case name == "Input" && p.controls == nil:
				err = errors.New("make it with authority.Input")
			case name == "Input" && properties[0].controls != nil && p.controls.goType != properties[0].controls.goType:
				err = errors.New("it is of another input than the first; a game has one")
			case name != "Input" && p.read == nil:
				err = errors.New("make it with authority.Field or authority.Computed")
			}
			if err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s[%d], %s: %w", name, i, p.name, err))
			}
		}
	}
	return mistakes
}
