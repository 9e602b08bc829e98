package driver

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These bound what a room adds to the directory.
const (
	MaxProperties    = 16
	maxPropertyName  = 32
	maxPropertyValue = 128
)

// CheckProperties says why a room cannot have some.
func CheckProperties(properties map[string]string) error {
	if len(properties) > MaxProperties {
		return fmt.Errorf("a room has at most %d properties", MaxProperties)
	}
	for name, value := range properties {
		if name == "" || len(name) > maxPropertyName || !IsLine(name) {
			return fmt.Errorf("a property is named %.64q; give it 1 to %d bytes of printable text", name, maxPropertyName)
		}
		if len(value) > maxPropertyValue || !IsLine(value) {
			return fmt.Errorf("the property %q must be at most %d bytes of printable text", name, maxPropertyValue)
		}
	}
	return nil
}

// IsLine reports whether text is UTF-8 with no control characters.
func IsLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
