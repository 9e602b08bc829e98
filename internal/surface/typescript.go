package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"strings"
)

// These rely on Biome's layout: a statement starts in the first column, and a member in the third.
var (
	statement   = regexp.MustCompile(`(?m)^(?:import|export|(?:async )?function|interface|class|type|const|let|enum)\b.*(?:\n(?:[ })\]>].*)?)*`)
	declaration = regexp.MustCompile(`^(export )?(?:async |abstract )?(function|interface|class|type|const|let|enum)\*? (\w+)`)
	nameList    = regexp.MustCompile(`^(import|export) (?:type )?\{([^}]*)\}(?: from "([^"]+)")?`)
	everything  = regexp.MustCompile(`^export \* from "([^"]+)"`)
	member      = regexp.MustCompile(`(?m)^  (?:(?:declare|override|readonly|static|async|get|set) )*(\w+)\??[:(<]`)
	parent      = regexp.MustCompile(`(?:extends|,) (\w+)`)
	parameters  = regexp.MustCompile(`<[^<>]*>`)
	literal     = regexp.MustCompile(`"[^"]*"`)
)

// module has the members of each name.
type module map[string][]string

// npmExports lists the names that a package's entry points export, the members
// of those that are interfaces or classes, and the strings of those that are unions.
func npmExports(files fs.FS) (names []string, err error) {
	var manifest struct {
		Name    string
		Exports map[string]struct{ Default string }
	}
	data, err := fs.ReadFile(files, "package.json")
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("package.json: %w", err)
	}
	for entry, built := range manifest.Exports {
		exported, err := (&sources{files, map[string]module{}}).exports(strings.Replace(built.Default, "./dist/", "src/", 1))
		if err != nil {
			return nil, err
		}
		for name, members := range exported {
			name = "npm " + path.Join(manifest.Name, entry) + " " + name
			names = append(names, name)
			for _, m := range members {
				names = append(names, name+"."+m)
			}
		}
	}
	if len(names) == 0 {
		return nil, errors.New("package.json: found no exports")
	}
	return names, nil
}

type sources struct {
	files fs.FS
	// read also ends a cycle of imports.
	read map[string]module
}

func (s *sources) exports(file string) (module, error) {
	file = strings.TrimSuffix(file, ".js") + ".ts"
	if exported, ok := s.read[file]; ok {
		return exported, nil
	}
	text, err := fs.ReadFile(s.files, file)
	if err != nil {
		return nil, err
	}
	exported, visible := module{}, module{}
	s.read[file] = exported
	for _, code := range statement.FindAllString(string(text), -1) {
		if m := everything.FindStringSubmatch(code); m != nil {
			from, err := s.exports(path.Join(path.Dir(file), m[1]))
			if err != nil {
				return nil, err
			}
			maps.Copy(exported, from)
		} else if m := nameList.FindStringSubmatch(code); m != nil {
			from, into := visible, map[string]module{"import": visible, "export": exported}[m[1]]
			if strings.HasPrefix(m[3], ".") {
				if from, err = s.exports(path.Join(path.Dir(file), m[3])); err != nil {
					return nil, err
				}
			}
			for item := range strings.SplitSeq(m[2], ",") {
				if name, alias, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(item), "type "), " as "); name != "" {
					into[cmp.Or(alias, name)] = from[name]
				}
			}
		} else if m := declaration.FindStringSubmatch(code); m != nil {
			if visible[m[3]] = membersOf(m[2], code, visible); m[1] != "" {
				exported[m[3]] = visible[m[3]]
			}
		} else if strings.HasPrefix(code, "export") {
			first, _, _ := strings.Cut(code, "\n")
			return nil, fmt.Errorf("%s: cannot read %q", file, first)
		}
	}
	return exported, nil
}

func membersOf(sort, code string, visible module) (members []string) {
	switch sort {
	case "type":
		// A string in brackets is an index, and no value.
		if !strings.ContainsAny(code, "[{<") {
			return literal.FindAllString(code, -1)
		}
	case "interface", "class":
		head, _, _ := strings.Cut(code, "{")
		for parameters.MatchString(head) {
			head = parameters.ReplaceAllString(head, "")
		}
		for _, m := range parent.FindAllStringSubmatch(head, -1) {
			members = append(members, visible[m[1]]...)
		}
		for _, m := range member.FindAllStringSubmatch(code, -1) {
			members = append(members, m[1])
		}
	}
	return members
}
