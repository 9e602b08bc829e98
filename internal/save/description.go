package save

import (
	"maps"
	"slices"
)

// describe returns a type as the format states it, for the CBOR library to write.
func describe(c *codec, outer []*codec) any {
	if at := slices.Index(outer, c); at >= 0 {
		return []any{kindOuter, len(outer) - at}
	}
	outer = append(outer, c)
	switch c.kind {
	case kindConst:
		return []any{kindConst, c.table}
	case kindList:
		return []any{kindList, describe(c.elem, outer)}
	case kindMap:
		return []any{kindMap, describe(c.key, outer), describe(c.elem, outer)}
	case kindStruct:
		fields := map[string]any{}
		for _, f := range c.fields {
			fields[f.name] = describe(f.codec, outer)
		}
		return fields
	}
	return c.kind
}

// storedType is a type as it was when the data was written.
type storedType struct {
	kind  kind
	table string
	// names are a struct's fields, and parts their types, a list's items, or a map's keys and values.
	names []string
	parts []*storedType
}

var errDescription = damaged("the description of its type is malformed")

func parseDescription(data []byte) (*storedType, error) {
	var tree any
	if fromCBOR.Unmarshal(data, &tree) != nil {
		return nil, errDescription
	}
	return parseType(tree, nil)
}

func parseType(tree any, outer []*storedType) (*storedType, error) {
	t := &storedType{}
	var parts []any
	switch tree := tree.(type) {
	case uint64:
		if tree > uint64(kindEntity) {
			return nil, errDescription
		}
		t.kind = kind(tree)
	case map[any]any:
		fields := make(map[string]any, len(tree))
		for key, part := range tree {
			name, ok := key.(string)
			if !ok {
				return nil, errDescription
			}
			fields[name] = part
		}
		t.kind, t.names = kindStruct, slices.Sorted(maps.Keys(fields))
		for _, name := range t.names {
			parts = append(parts, fields[name])
		}
	case []any:
		if len(tree) < 2 {
			return nil, errDescription
		}
		is := func(k kind, length int) bool { return tree[0] == uint64(k) && len(tree) == length }
		table, isText := tree[1].(string)
		switch up, _ := tree[1].(uint64); {
		case is(kindOuter, 2) && up > 0 && up <= uint64(len(outer)):
			return outer[len(outer)-int(up)], nil
		case is(kindConst, 2) && isText:
			t.kind, t.table = kindConst, table
		case is(kindList, 2):
			t.kind, parts = kindList, tree[1:]
		case is(kindMap, 3):
			t.kind, parts = kindMap, tree[1:]
		default:
			return nil, errDescription
		}
	default:
		return nil, errDescription
	}
	outer = append(outer, t)
	for _, part := range parts {
		parsed, err := parseType(part, outer)
		if err != nil {
			return nil, err
		}
		t.parts = append(t.parts, parsed)
	}
	return t, nil
}
