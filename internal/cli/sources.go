package cli

import (
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/internal/typo"
)

// The secrets come only from the environment, where no process list or repository shows them.
const (
	KeyVariable        = "TICKWIRE_KEY"
	AdminTokenVariable = "TICKWIRE_ADMIN_TOKEN"
	NATSTokenVariable  = "TICKWIRE_NATS_TOKEN"
)

const configFlag = "config"

func variableOf(flag string) string {
	if flag == "key" {
		flag = "key-file" // KeyVariable is the server's own key
	}
	return "TICKWIRE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// isSetting leaves out the flags that cobra adds.
func isSetting(flag *pflag.Flag) bool { return flag.Name != "help" && flag.Name != "version" }

// Fill sets the flags that the command line has not: from the environment, and then from any configuration file.
func Fill(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := variableOf(flag.Name)
		texts := []string{os.Getenv(variable)}
		if err != nil || flag.Changed || texts[0] == "" || !isSetting(flag) {
			return
		}
		if _, ok := flag.Value.(listValue); ok {
			texts = strings.Split(texts[0], ",")
		}
		for _, text := range texts {
			if err == nil {
				err = set(flag, variable, strings.TrimSpace(text))
			}
		}
	})
	if err != nil || !flags.Changed(configFlag) {
		return err
	}
	return readConfig(flags.Lookup(configFlag).Value.String(), flags)
}

func set(flag *pflag.Flag, source, text string) error {
	if err := flag.Value.Set(text); err != nil {
		return badValue(source, text, err)
	}
	flag.Changed = true
	return nil
}

// Given returns arguments that would set the flags as they were set.
func Given(flags *pflag.FlagSet) (args []string) {
	flags.Visit(func(flag *pflag.Flag) {
		texts := []string{flag.Value.String()}
		if list, ok := flag.Value.(listValue); ok {
			texts = *list.to
		} else if v, ok := flag.Value.(interface{ exact() string }); ok {
			texts[0] = v.exact()
		}
		for _, text := range texts {
			args = append(args, "--"+flag.Name+"="+text)
		}
	})
	return args
}

// nearest returns the flag that a name is likely to be a slip for, or "".
func nearest(name string, flags *pflag.FlagSet) (best string) {
	letters := strings.NewReplacer("-", "", "_", "", " ", "", ".", "")
	name = letters.Replace(strings.ToLower(name[:min(len(name), 64)]))
	least := min(len(name)/2+1, 3)
	flags.VisitAll(func(flag *pflag.Flag) {
		other := letters.Replace(flag.Name)
		d := typo.Distance(name, other)
		if len(name) > 2 && (strings.HasPrefix(name, other) || strings.HasPrefix(other, name)) {
			d = min(d, 2)
		}
		if d < least && isSetting(flag) {
			best, least = flag.Name, d
		}
	})
	return best
}
