package schema

import (
	"bytes"
	"crypto/md5"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesLoadAsPeopleSaveThem(t *testing.T) {
	// Good as either kind of file.
	const text = "<d>\n<!-- déjà vu <leaf name='OLD'/> -->\n<leaf name='ÉTÉ' bank='PLR' type='I8'/>\n<leaf name=\"B\" bank=\"GUILD\" type=\"I8\"></leaf>\n</d>\n"
	declared := func(name string) string { return `<?xml version="1.0" encoding="` + name + `"?>` + "\n" + text }
	in := func(e encoding.Encoding, s string) string { return must(e.NewEncoder().String(s)) }
	for name, saved := range map[string]string{
		"plain":                   text,
		"marked":                  "\uFEFF" + declared("utf-8"),
		"CRLF":                    strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":                      strings.ReplaceAll(text, "\n", "\r"),
		"doctype":                 "<!DOCTYPE d>\n" + text,
		"Latin-1":                 in(charmap.ISO8859_1, text),
		"Latin-1, declared":       in(charmap.ISO8859_1, declared("ISO-8859-1")),
		"Latin-1, declared UTF-8": in(charmap.ISO8859_1, declared("UTF-8")),
		"UTF-8, declared Latin-1": declared("ISO-8859-1"),
		"UTF-16":                  in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), declared("UTF-16")),
		"UTF-16, big-endian":      in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text),
		"UTF-16, unmarked":        in(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), text),
		"UTF-16BE, unmarked":      in(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), text),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "schema.xml")
			check(t, os.WriteFile(path, []byte(saved), 0o600))
			s, err := LoadMessages(path)
			check(t, err)
			d, err := LoadDatabase(path)
			check(t, err)
			if paths := maps.Collect(d.Paths()); !slices.Equal(s.Names(), []string{"ÉTÉ", "B"}) || !maps.Equal(paths, map[string]Bank{"ÉTÉ": Player, "B": Guild}) {
				t.Errorf("loaded %q and %v", s.Names(), paths)
			}
			if want := md5.Sum([]byte(saved)); s.Digest() != want || d.Digest() != want {
				t.Error("the digest is not that of the bytes on disk")
			}
		})
	}
}

func TestABrokenFileGivesItsNameAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "m.xml:1: the file has no XML element",
		"<m>\r<leaf name='A'>\r</m>":         "m.xml:3: bad XML: element <leaf> closed by </m>",
		"<m>\r\n<leaf name='A'/>\r\n":        "m.xml:3: bad XML: unexpected EOF",
		"<m>\n<leaf name=A/></m>":            "m.xml:2: bad XML",
		"<m>\n<leaf name='A' name='B'/></m>": "m.xml:2: bad XML: the attribute name is given twice",
		"<m/>\n<leaf name='A'/>":             "m.xml:2: bad XML: <leaf> comes after the end of <m>",
		"<m>\n\n<leaf\nformat='b'/></m>":     "m.xml:3: this leaf has no name",
		"<m>\n<leaf name='A:B'/></m>":        `m.xml:2: the name "A:B" has a colon`,
		"<m><leaf name='A'/></m>":            "m.xml:1: <m> needs at least two",
		"<database_description/>":            "m.xml:1: this describes a database",
		strings.Repeat("<branch>\n", 100):    "m.xml:34: elements are nested more than 32 deep",
		strings.Repeat(" ", 4<<20+1):         "m.xml: the file is larger than 4 MiB",

		"<m><leaf name='" + strings.Repeat("A", 513) + "'/></m>": "m.xml:1: the path of this leaf is longer than 512 bytes",
	} {
		_, err := ParseMessages("m.xml", []byte(text))
		wantError(t, err, want)
	}
	for inside, want := range map[string]string{
		`<branch name="A"/>`:                               `the top-level branch "A" needs a bank`,
		`<branch name="A" bank="INV"/>`:                    `the top-level branch "A" needs a bank of PLR, GUILD or OUTPOST, not "INV"`,
		`<branch bank="PLR"/>`:                             "this branch has no name",
		`<branch name="A" bank="PLR" count="-1"/>`:         `the count "-1" is not a number`,
		`<branch name="A" bank="PLR" count="ten"/>`:        `the count "ten" is not a number`,
		`<branch name="A" bank="PLR" count="2000000000"/>`: "with this branch the database expands to more than 1048576",
		`<leaf name="A" bank="PLR"/>`:                      `the leaf "A" needs a type`,
		`<leaf name="A" bank="PLR" type="I65"/>`:           `the leaf "A" needs a type`,
		`<leaf name="A" bank="PLR" type="S0"/>`:            `the leaf "A" needs a type`,

		strings.Repeat(`<branch count="1000" bank="PLR">`, 9) + `<leaf name="A" type="I1"/>` + strings.Repeat("</branch>", 9): "with this branch the database expands",
		`<leaf count="600000" bank="PLR" type="I1"/><leaf count="600000" bank="GUILD" type="I1"/>`:                            "with this leaf the database expands",
	} {
		_, err := ParseDatabase("d.xml", []byte("<d>\n"+inside+"\n</d>"))
		wantError(t, err, "d.xml:2: "+want)
	}
	if _, err := LoadDatabase(filepath.Join(t.TempDir(), "none.xml")); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestDigestsMatchAsAPair(t *testing.T) {
	lf := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r"), nil) }
	crlf := func(text []byte) []byte { return bytes.ReplaceAll(lf(text), []byte("\n"), []byte("\r\n")) }
	s, d := must(ParseMessages("m.xml", lf(sampleMessagesXML))), must(ParseDatabase("d.xml", lf(sampleDatabaseXML)))
	dosS, dosD := must(ParseMessages("m.xml", crlf(sampleMessagesXML))), must(ParseDatabase("d.xml", crlf(sampleDatabaseXML)))
	other := [16]byte{1}

	check(t, CheckDigests(s, d, s.Digest(), d.Digest()))
	check(t, CheckDigests(dosS, dosD, dosS.Digest(), dosD.Digest()))
	check(t, CheckDigests(dosS, dosD, s.Digest(), d.Digest()))
	check(t, CheckDigests(s, dosD, s.Digest(), d.Digest()))
	check(t, CheckDigests(s, nil, s.Digest(), other))

	want := fmt.Sprintf("d.xml has the MD5 %x, and the server's has %x", dosD.Digest(), other)
	if err := CheckDigests(dosS, dosD, s.Digest(), other); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	wantError(t, CheckDigests(s, d, other, other), fmt.Sprintf("m.xml has the MD5 %x, and the server's has %x; d.xml has", s.Digest(), other))
	wantError(t, CheckDigests(dosS, dosD, dosS.Digest(), d.Digest()), "the server's lines end in LF")
	wantError(t, CheckDigests(s, d, dosS.Digest(), dosD.Digest()), "the server's lines end in CRLF")
}
