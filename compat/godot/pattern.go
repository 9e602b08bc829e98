package godot

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	ownerMark = "{owner}"
	maxPath   = 1024
)

// checkPath accepts only the one spelling of a node's path that Godot sends. It would resolve others too, so they
// could slip past a guard.
func checkPath(path string) error {
	if len(path) > maxPath {
		return fmt.Errorf("a node path is longer than %d bytes", maxPath)
	}
	if path == "." {
		return nil
	}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." || name[0] == '%' || strings.ContainsAny(name, ":\x00\ufeff") {
			return fmt.Errorf("node path %q is not a plain one below /root, like Game/Player", path)
		}
	}
	return nil
}

// pattern matches node paths, name by name.
type pattern []namePattern

type namePattern struct {
	prefix, suffix string
	wild, owner    bool
}

func parsePattern(text string) (pattern, error) {
	if err := checkPath(text); err != nil {
		return nil, err
	}
	if strings.Count(text, ownerMark) > 1 {
		return nil, fmt.Errorf("node path %q has more than one %s", text, ownerMark)
	}
	var p pattern
	for name := range strings.SplitSeq(text, "/") {
		n := namePattern{owner: strings.Contains(name, ownerMark)}
		n.prefix, n.suffix, n.wild = strings.Cut(strings.Replace(name, ownerMark, "*", 1), "*")
		if strings.ContainsAny(n.prefix+n.suffix, "*{}") {
			return nil, fmt.Errorf("in node path %q, a name may have one * or one %s", text, ownerMark)
		}
		p = append(p, n)
	}
	return p, nil
}

// match also returns the peer that the path names, or zero.
func (p pattern) match(path string) (owner PeerID, ok bool) {
	for i, n := range p {
		name, rest, more := strings.Cut(path, "/")
		name, hasPrefix := strings.CutPrefix(name, n.prefix)
		name, hasSuffix := strings.CutSuffix(name, n.suffix)
		if !hasPrefix || !hasSuffix || !n.wild && name != "" || more != (i < len(p)-1) {
			return 0, false
		}
		if path = rest; n.owner {
			id, err := strconv.ParseUint(name, 10, 32)
			if err != nil || name[0] == '0' || id > math.MaxInt32 {
				return 0, false
			}
			owner = PeerID(id)
		}
	}
	return owner, true
}
