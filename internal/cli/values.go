package cli

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/host"
)

// value is a flag's that checks itself, so that a mistake is laid at its source, be that a file or a variable.
type value[T comparable] struct {
	to    *T
	kind  string
	parse func(string) (T, error)
}

func (v value[T]) Type() string { return v.kind }

func (v value[T]) String() string {
	if zero := new(T); *v.to == *zero {
		return "" // help then shows no default
	}
	return v.exact()
}

func (v value[T]) exact() string { return fmt.Sprint(*v.to) }

func (v value[T]) Set(text string) error {
	parsed, err := v.parse(text)
	if err == nil {
		*v.to = parsed
	}
	return err
}

var (
	plainValue = regexp.MustCompile(`^[\w.:/+-]{1,80}$`)
	userInfo   = regexp.MustCompile(`(^|//|,)[^/,]*@`)
)

// badValue leaves out a URL's password.
func badValue(source, text string, why error) error {
	if text = userInfo.ReplaceAllString(text, "$1...@"); !plainValue.MatchString(text) {
		text = fmt.Sprintf("%.80q", text)
	}
	return fmt.Errorf("%s is %s; %w", source, text, why)
}

func mustBe(format string, args ...any) error { return fmt.Errorf("it must be "+format, args...) }

// Count is a whole number with a floor.
func Count(to *int, least int) pflag.Value {
	return value[int]{to, "int", func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return 0, mustBe("a whole number, at least %d", least)
		}
		return n, nil
	}}
}

// Duration is one within bounds. A most of zero is none.
func Duration(to *time.Duration, least, most time.Duration) pflag.Value {
	return value[time.Duration]{to, "duration", func(text string) (time.Duration, error) {
		switch d, err := time.ParseDuration(text); {
		case err != nil:
			return 0, mustBe("a duration with a unit, like 500ms, 10s or 2m")
		case most > 0 && (d < least || d > most):
			return 0, mustBe("from %v to %v", least, most)
		case d < least:
			return 0, mustBe("at least %v", least)
		default:
			return d, nil
		}
	}}
}

// Share is a number from zero.
func Share(to *float64, most float64) pflag.Value {
	return value[float64]{to, "share", func(text string) (float64, error) {
		if share, err := strconv.ParseFloat(text, 64); err == nil && share >= 0 && share <= most { // false for NaN
			return share, nil
		}
		return 0, mustBe("from 0 to %v, like 0.02", most)
	}}
}

// Text is a string that passes a check.
func Text(to *string, kind string, check func(string) error) pflag.Value {
	return value[string]{to, kind, func(text string) (string, error) { return text, check(text) }}
}

// Choice is one of some words, in any case.
func Choice(to *string, words ...string) pflag.Value {
	return value[string]{to, "string", func(text string) (string, error) {
		if text = strings.ToLower(text); !slices.Contains(words, text) {
			return "", mustBe("%s or %s", strings.Join(words[:len(words)-1], ", "), words[len(words)-1])
		}
		return text, nil
	}}
}

// addSwitch adds a flag that needs no value, and takes the words that people write in files.
func addSwitch(flags *pflag.FlagSet, to *bool, name, usage string) {
	flags.VarPF(value[bool]{to, "bool", func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			return true, nil
		case "false", "no", "off", "0":
			return false, nil
		}
		return false, mustBe("true or false")
	}}, name, "", usage).NoOptDefVal = "true"
}

// pathValue is relative to the configuration file that gives it.
type pathValue struct{ pflag.Value }

func path(to *string, kind string) pflag.Value { return pathValue{Text(to, kind, notEmpty)} }

func notEmpty(text string) error {
	if text == "" {
		return errors.New("give it a value, or leave it out")
	}
	return nil
}

// listValue is a flag's that may be repeated.
type listValue struct {
	to    *[]string
	kind  string
	check func(string) error
}

func (l listValue) Type() string   { return l.kind }
func (l listValue) String() string { return strings.Join(*l.to, ",") }

func (l listValue) Set(text string) error {
	*l.to = append(*l.to, text)
	return l.check(text)
}

// ListenAddr checks only the form. Port 0 picks a free one.
func ListenAddr(addr string) error { return hostAndPort(addr, 0) }

// DialAddr checks the form of a host and port to connect to.
func DialAddr(addr string) error { return hostAndPort(addr, 1) }

func hostAndPort(addr string, lowestPort uint64) error {
	_, digits, err := net.SplitHostPort(addr)
	if port, portErr := strconv.ParseUint(digits, 10, 16); err != nil || portErr != nil || port < lowestPort {
		return mustBe("a host and a port, like %s", host.DefaultAddr)
	}
	return nil
}

// BaseURL checks the address of a server's HTTP.
func BaseURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || !isURL(text) || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return mustBe("a URL like https://play.example.com or http://%s", host.DefaultAddr)
	}
	return nil
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// OneOf accepts a single argument that is among the names, and stores it.
func OneOf(what string, names []string, chosen *string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one %s: %s", what, strings.Join(names, ", "))
		}
		if *chosen = args[0]; !slices.Contains(names, *chosen) {
			return fmt.Errorf("there is no %s %q; choose from %s", what, *chosen, strings.Join(names, ", "))
		}
		return nil
	}
}
