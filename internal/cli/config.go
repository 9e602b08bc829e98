package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

const (
	configVersion = "1"
	maxConfig     = 1 << 20
)

// config is a file that sets flags.
type config struct {
	name  string
	flags *pflag.FlagSet
	// lines has the line of each key so far.
	lines map[string]int
}

func readConfig(name string, flags *pflag.FlagSet) error {
	c := config{name, flags, map[string]int{}}
	top, err := c.parse()
	if err != nil || top == nil {
		return err
	}
	// A later version may have other keys, so it is the first thing to complain of.
	for i := 0; i < len(top.Content); i += 2 {
		if key, value := top.Content[i], top.Content[i+1]; key.Value == "version" && value.Value != configVersion {
			return badValue(c.at(key, "version"), value.Value, errors.New("this program reads version "+configVersion))
		}
	}
	for i := 0; i < len(top.Content); i += 2 {
		if err := c.apply(top.Content[i], top.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (c config) at(node *yaml.Node, text string) string {
	return fmt.Sprintf("%s:%d: %s", c.name, node.Line, text)
}

var yamlPlace = regexp.MustCompile(`^yaml:(?: line (\d+):)? `)

// parse returns the file's mapping, or nil if it is empty.
func (c config) parse() (top *yaml.Node, err error) {
	text, err := ReadAtMost(c.name, maxConfig)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			// The library names no line for the first.
			line := "1"
			if place := yamlPlace.FindStringSubmatch(err.Error()); place != nil && place[1] != "" {
				line = place[1]
			}
			return nil, fmt.Errorf("%s:%s: %s; write YAML in UTF-8, indented with spaces, and put odd values in 'single quotes'",
				c.name, line, yamlPlace.ReplaceAllString(err.Error(), ""))
		}
		switch node := document.Content[0]; {
		case node.Tag == "!!null":
		case top != nil:
			return nil, errors.New(c.at(node, "a second document begins here; remove the --- before it"))
		case node.Kind != yaml.MappingNode:
			return nil, errors.New(c.at(node, "write a flag's name, a colon, a space and its value on each line, like drain: 30s"))
		default:
			top = node
		}
	}
}

// ReadAtMost returns a file, or an error if it is larger than a limit.
func ReadAtMost(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(text)) > limit {
		err = fmt.Errorf("%s has over %d bytes", name, limit)
	}
	return text, errors.Join(err, file.Close())
}

func (c config) apply(key, value *yaml.Node) error {
	name := key.Value
	if first, twice := c.lines[name]; twice {
		return errors.New(c.at(key, fmt.Sprintf("%s is set on line %d too; keep one", name, first)))
	}
	if c.lines[name] = key.Line; name == "version" {
		return nil
	}
	flag := c.flags.Lookup(name)
	if flag == nil || !isSetting(flag) || name == configFlag {
		return errors.New(c.at(key, fmt.Sprintf("there is no key %.80q; %s", name, c.adviceFor(name))))
	}
	items := []*yaml.Node{resolved(value)}
	if _, ok := flag.Value.(listValue); ok && items[0].Kind == yaml.SequenceNode {
		items = items[0].Content
	}
	overridden := flag.Changed
	for _, item := range items {
		switch item = resolved(item); {
		case item.Kind != yaml.ScalarNode:
			return errors.New(c.at(key, name+" takes a single value here; if that is one, put it in quotes"))
		case item.Tag == "!!null":
			return errors.New(c.at(key, name+" has no value; give it one, or remove the line"))
		case !overridden:
			if err := set(flag, c.at(item, name), c.textOf(item, flag)); err != nil {
				return err
			}
		}
	}
	return nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (c config) textOf(item *yaml.Node, flag *pflag.Flag) string {
	text := strings.TrimSpace(item.Value)
	if _, ok := flag.Value.(pathValue); !ok || text == "" || filepath.IsAbs(text) {
		return text
	}
	// No shell has read this path, and a folder named ~ is never what was meant.
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Join(filepath.Dir(c.name), text)
}

func (c config) adviceFor(key string) string {
	if variable := variableOf(key); variable == AdminTokenVariable || variable == NATSTokenVariable {
		return "a secret comes from the environment, so set " + variable
	}
	if name := nearest(key, c.flags); name != "" && name != configFlag {
		return "did you mean " + name + "?"
	}
	return "the keys are the flags that --help lists, but for config"
}
