// Package meta gives a page the settings that the bundled client reads from its meta tags.
package meta

import (
	"fmt"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"
)

// prologue is all that may come before the first element of a page's head.
var prologue = regexp.MustCompile(`(?is)^\x{FEFF}?(\s|<!--.*?-->|<!doctype[^>]*>|<(html|head)(\s("[^"]*"|'[^']*'|[^'">])*)?>)*`)

// Add returns a file with the tag tickwire-SETTING, if it is a page. The tag comes
// first, so it wins over any that the page has.
func Add(name string, file []byte, setting, value string) []byte {
	if !IsPage(name) {
		return file
	}
	at := len(prologue.Find(file))
	tag := fmt.Appendf(nil, `<meta name="tickwire-%s" content="%s">`, setting, html.EscapeString(value))
	return slices.Concat(file[:at], tag, file[at:])
}

// IsPage reports whether a file's name is that of HTML.
func IsPage(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm"
}
