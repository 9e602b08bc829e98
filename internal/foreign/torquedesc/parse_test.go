package torquedesc

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// mistakes follow a line that names the classic dialect.
var mistakes = map[string]string{
	"":                                   `:2: there are no fields`,
	"a int(3)":                           `:2: expected a field such as "health: int(7)", but found "a"`,
	"a: flag b: flag":                    `:2: expected a new line or ";", but found "b"`,
	"a: flag\r\n\r\na: flag":             `:4: "a" is already a field of this block, on line 2`,
	"a: flaot(3)":                        `:2: expected a type, but found "flaot"; did you mean float?`,
	"a:\n":                               `:2: expected a type, but found the end of the line; the types are affine_transform, `,
	"a: int":                             `:2: int is written as "int(bits)"`,
	"a: flag(1)":                         `:2: flag is written as "flag"`,
	"a: ranged_f32(0,5, 1, 8)":           `:2: ranged_f32 is written as "ranged_f32(min, max, bits)"`,
	"a: int(1.5)":                        `:2: bits must be a whole number`,
	"a: int(33)":                         `:2: int: the width is 33 bits, but must be from 0 to 32`,
	"a: ranged_u32(-1, 4)":               `:2: min must be a whole number from 0 to 4294967295, but found "-1"`,
	"a: ranged_u32(5, 4)":                `:2: ranged_u32: the range from 5 to 4 is empty`,
	"a: f32 * nan":                       `:2: factor must be a number`,
	"a: f32 * 1,5":                       `:2: expected a new line or ";", but found ","`,
	"a: u8 * 2":                          `:2: only float, signed_float, ranged_f32 and f32 can be multiplied`,
	"a: quat":                            `:2: quat: the dialect classic has no quaternion`,
	"a: f32; if a {}":                    `:2: "a" must be a flag or an integer`,
	"a: u8; set_origin(a)":               `:2: "a" must be a point3`,
	"a: u8; if a { b: u8 }\nc: bytes(b)": `:3: "b" is not an earlier field`,
	"a: repeat(a) {}":                    `:2: "a" is not an earlier field`,
	"a: u8; if a {\n\nb: u8":             `:2: this "{" is never closed`,
	"a: u8; if a\nb: u8":                 `:3: expected "{", but found "b"`,
	"a: u8\n}":                           `:3: this "}" closes nothing`,
	"a: u8\nelse {}":                     `:3: this "else" follows no "if"`,
	"a: u8\ndialect opentnl":             `:3: version and dialect come once`,
	"\x1b[2J":                            `:2: expected a field such as "health: int(7)", but found "\x1b"`,

	strings.Repeat("a: repeat(1) {\n", 17): `:18: blocks may be at most 16 deep`,
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range mistakes {
		if _, err := parse("my.txt", []byte("dialect classic\n"+text), ""); !strings.HasPrefix(fmt.Sprint(err), "my.txt"+want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	file := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, c := range []struct{ source, dialect, want string }{
		{"squiggle", "", "classic"},
		{"squiggle", "Torque3D", "torque3d"},
		{"a:flag", "opentnl", "opentnl"},
		{"version 1; dialect torque3d; a: flag", "", "torque3d"},
		{file("a; b.txt", "dialect opentnl; a: flag"), "", "opentnl"},
		{"a: flag", "", "description:1: no dialect is given"},
		{"dialect: classic; a: flag", "", `with no colon, as in "dialect classic"`},
		{"a: flag\ndialect classic", "", "description:2: version and dialect come once"},
		{"squiggle", "tge", `the dialect must be classic, torque3d or opentnl, not "tge"`},
		{"dialect tge; a: flag", "classic", `description:1: the dialect must be`},
		{"version 2; a: flag", "classic", `description:1: this tickwire reads descriptions of version 1, not "2"`},
		{`C:\missing file.txt`, "", "a description is a file, the built-in squiggle, or text"},
		{file("bad.txt", "\n\na: b"), "classic", "bad.txt:3: expected a type"},
		{file("big.txt", strings.Repeat("#", maxText+1)), "classic", "big.txt: a description may have at most 256 KiB"},
	} {
		d, err := Load(c.source, c.dialect)
		if err == nil && d.dialect.String() != c.want || err != nil && (!strings.Contains(c.want, " ") || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q in %q gave %v (%v), want %s", c.source, c.dialect, d, err, c.want)
		}
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const text = "# café\ndialect classic\ngröße: int(8) // its size\nif größe {\n\tb: u8\n}\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{
		"\ufeff" + text, wide, strings.TrimSpace(text),
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
		strings.ReplaceAll(text, " ", "\u00a0"), strings.ReplaceAll(text, "é", "\xe9"),
		strings.NewReplacer("int", "INT", "if", "If", "u8", "U8;", " {", "\n{").Replace(text),
	} {
		if got := explain(t, torque.Classic, saved, ints(8, 1, 2)); got != "größe@0+8=1 b@8+8=2" {
			t.Errorf("%q gave %s", saved, got)
		}
	}
}

func FuzzDescription(f *testing.F) {
	f.Add(string(squiggle), byte(0), make([]byte, 87))
	f.Add("n: int(3); l: repeat(n) { if n == 2 { s: string } else { q: quat(4) } }; w: while_flag { b: bytes(n) }", byte(1), []byte("\x02hello"))
	f.Add("p: point3; set_origin(p); enable_prefix; c: compressed_point(0.1); clear_origin; f: float(3) * 2", byte(2), make([]byte, 30))
	for text := range mistakes {
		f.Add(text, byte(0), []byte{1})
	}
	located := regexp.MustCompile(`^fuzz:[1-9]\d*: \PC+$`)
	f.Fuzz(func(t *testing.T, text string, dialect byte, data []byte) {
		d, err := parse("fuzz", []byte(text), torque.Dialect(dialect%3).String())
		if err != nil {
			if len(text) <= maxText && !located.MatchString(err.Error()) {
				t.Fatalf("%q is not one printable line that says where", err)
			}
			return
		}
		var fields trace.Trace
		bit, err := d.Read(data, &fields)
		end := endOf(t, fields.Fields(), 0)
		if bit > len(data)*8 || err != nil && end > bit || err == nil && end != bit && end != len(data)*8 {
			t.Fatalf("stopped at bit %d of %d bytes, with fields up to %d (%v)", bit, len(data), end, err)
		}
	})
}

// endOf checks that the fields follow one another from a bit, and returns where they end.
func endOf(t *testing.T, fields []*trace.Field, bit int) int {
	for _, f := range fields {
		if f.Bit != bit || f.Value == nil && endOf(t, f.Fields, bit) != bit+f.Bits {
			t.Fatalf("%s does not start at bit %d, or is not filled by its fields", show([]*trace.Field{f}), bit)
		}
		bit += f.Bits
	}
	return bit
}
