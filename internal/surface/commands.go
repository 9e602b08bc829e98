package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	commandEntry = regexp.MustCompile(`(?m)^  (\S+)`)
	flagEntry    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`)
)

// commandLine lists a command, its flags and all that is under it, as cobra's help gives them.
func commandLine(help func(path ...string) ([]byte, error), path ...string) ([]string, error) {
	name := strings.Join(slices.Concat([]string{"tickwire"}, path), " ")
	text, err := help(path...)
	if err != nil {
		return nil, fmt.Errorf("%s --help: %w", name, err)
	}
	names := []string{name}
	for section := range strings.SplitSeq(string(text), "\n\n") {
		switch title, body, _ := strings.Cut(section, "\n"); {
		case strings.HasSuffix(title, "Flags:"):
			for _, entry := range flagEntry.FindAllStringSubmatch(body, -1) {
				if names = append(names, name+" "+entry[2]); entry[1] != "" {
					names = append(names, name+" "+entry[1])
				}
			}
		case strings.HasSuffix(title, "Commands:"):
			for _, entry := range commandEntry.FindAllStringSubmatch(body, -1) {
				under, err := commandLine(help, slices.Concat(path, entry[1:])...)
				if err != nil {
					return nil, err
				}
				names = append(names, under...)
			}
		}
	}
	if !slices.Contains(names, name+" --help") {
		return nil, fmt.Errorf("%s --help: found no list of flags", name)
	}
	return names, nil
}
