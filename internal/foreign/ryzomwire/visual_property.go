package ryzomwire

import "strconv"

// Property is the index of a visual property.
type Property uint8

// The properties of the tree. The indices between them are the client's own storage.
const (
	PropOrientation  Property = 3
	PropSheet        Property = 4
	PropBehaviour    Property = 5
	PropName         Property = 6
	PropTarget       Property = 7
	PropMode         Property = 8
	PropAppearanceA  Property = 9
	PropAppearanceB  Property = 10
	PropAppearanceC  Property = 11
	PropMount        Property = 12
	PropRider        Property = 13
	PropContextual   Property = 14
	PropBars         Property = 15
	PropTargetList   Property = 16
	PropGuildSymbol  Property = 20
	PropGuildName    Property = 21
	PropEffects      Property = 22
	PropEventFaction Property = 23
	PropPvPMode      Property = 24
	PropPvPClan      Property = 25
	PropOwnerPeople  Property = 26
	PropOutpost      Property = 27

	// PropertyCount is one more than the highest index.
	PropertyCount = 28
	// MaxTargets is the most bytes in a target list.
	MaxTargets = 32
)

var propertyTable = [PropertyCount]struct {
	name string
	bits int
}{
	PropOrientation: {"orientation", 32}, PropSheet: {"sheet", 52}, PropBehaviour: {"behaviour", 48},
	PropName: {"name_id", 32}, PropTarget: {"target", 8}, PropMode: {"mode", 44},
	PropAppearanceA: {"appearance_a", 64}, PropAppearanceB: {"appearance_b", 47}, PropAppearanceC: {"appearance_c", 58},
	PropMount: {"mount", 8}, PropRider: {"rider", 8}, PropContextual: {"contextual", 16}, PropBars: {"bars", 32},
	PropTargetList: {"target_list", 0}, PropGuildSymbol: {"guild_symbol", 60}, PropGuildName: {"guild_name_id", 32},
	PropEffects: {"effects", 11}, PropEventFaction: {"event_faction", 32}, PropPvPMode: {"pvp_mode", 10},
	PropPvPClan: {"pvp_clan", 32}, PropOwnerPeople: {"owner_people", 3}, PropOutpost: {"outpost", 16},
}

// Bits is the width of a value. It is 0 for the target list, and for an index outside the tree.
func (p Property) Bits() int {
	if p >= PropertyCount {
		return 0
	}
	return propertyTable[p].bits
}

func (p Property) String() string {
	if p >= PropertyCount || propertyTable[p].name == "" {
		return "property " + strconv.Itoa(int(p))
	}
	return propertyTable[p].name
}

// Properties is a set of values.
type Properties struct {
	// Has is 1<<p for each property that is present.
	Has    uint32
	Values [PropertyCount]uint64
	// Alias goes with the sheet.
	Alias uint32
	// Targets is the target list's bytes.
	Targets string
}

// Set makes a property present.
func (ps *Properties) Set(p Property, value uint64) {
	ps.Has |= 1 << p
	ps.Values[p] = value
}

// treeNode is one of the property tree's, which is kept in the order of its walk.
type treeNode struct {
	// below has the properties under it, and size counts their nodes and itself.
	below uint32
	size  int
	leaf  Property
}

var propertyTree = func() []treeNode {
	leaf := func(p Property) []treeNode { return []treeNode{{below: 1 << p, size: 1, leaf: p}} }
	fork := func(left, right []treeNode) []treeNode {
		root := treeNode{below: left[0].below | right[0].below, size: 1 + len(left) + len(right)}
		return append(append([]treeNode{root}, left...), right...)
	}
	pair := func(left, right Property) []treeNode { return fork(leaf(left), leaf(right)) }

	identity := fork(
		fork(leaf(PropSheet), pair(PropBehaviour, PropOwnerPeople)),
		fork(pair(PropName, PropContextual), pair(PropTargetList, PropTarget)))
	state := fork(pair(PropMode, PropAppearanceA), pair(PropBars, PropEffects))
	looks := fork(leaf(PropAppearanceB), fork(leaf(PropAppearanceC), fork(leaf(PropEventFaction), pair(PropPvPMode, PropPvPClan))))
	ties := fork(pair(PropMount, PropRider), fork(leaf(PropOutpost), pair(PropGuildSymbol, PropGuildName)))
	return fork(leaf(PropOrientation), fork(identity, fork(state, fork(looks, ties))))
}()
