package hextext

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// outline has a space between lines, and a bar after each block.
func outline(text string) (string, error) {
	var out strings.Builder
	for r := NewReader(strings.NewReader(text)); ; {
		block, err := r.Next()
		if errors.Is(err, io.EOF) {
			return strings.TrimSuffix(out.String(), " | "), nil
		} else if err != nil {
			return "", err
		}
		if block.From != "" {
			out.WriteString(block.From + " ")
		}
		for _, line := range block.Lines {
			fmt.Fprintf(&out, "%x ", line.Bytes)
		}
		out.WriteString("| ")
	}
}

// cafe ends in text that is also hex.
const cafe = "000102030405060708090a0b0c0d207c" + "63616665"

var pasted = map[string]string{
	"00000007 81 80":                       "000000078180",
	"00000000 80 00\n00 01":                "000000008000 0001",
	"0000 01ff # an ENet header":           "000001ff",
	"DE:AD:be:ef\r\n\r\n01-02\r03,04":      "deadbeef | 0102 0304",
	"0xDE, 0XaD, 0x7,\n0x0a0x0b":           "dead07 0a0b",
	`"\x01\x02" // two`:                    "0102",
	"\ufeff01\u00a002\t03\u200b":           "010203",
	"012\n345\n67":                         "012345 67",
	"Client: 01\n02\ns2c 03\nserver:\n04":  "client 01 02 | server 03 | server 04",
	"char p[] = { /* 1 */\n0x01, 0x02\n};": "0102",

	"00000000: 0001 0203 0405 0607 0809 0a0b 0c0d 207c  .............. |\n00000010: 6361 6665                                cafe\n":                               cafe,
	"00000000  00 01 02 03 04 05 06 07  08 09 0a 0b 0c 0d 20 7c  |.............. ||\n00000010  63 61 66 65                      |cafe|\n00000014\n":                cafe,
	"0000   00 01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 20 7c   .............. |\n0010   63 61 66 65                     cafe\n0000   41 42   AB":                    cafe + " | 4142",
	"000000 00 01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 20 7c\n000010 63 61 66 65\n000014":                                                                           cafe,
	"12:00:00.000001 IP a.1 > b.2: UDP, length 4\n\t0x0000:  6361 6665   cafe\n12:00:00.000002 IP b.2 > a.1: UDP, length 1\n\t0x0000:  23   #\n2 packets captured": "63616665 | 23",
	"00000000  01 02  |..|\n*\n00000006  03  |.|\n00000007":                                                                                                        "01020102010203",
	"0000   61 62 63   xyz":      "616263",
	"0000 01 02 #a":              "00000102",
	"000000 41 00  >A.<\n000002": "4100",
	"0000  61 62 ab":             "6162ab",
}

func TestForms(t *testing.T) {
	for text, want := range pasted {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, form := range []string{text, wide} {
			if got, err := outline(form); got != want {
				t.Errorf("%q gave %q, %v; want %q", form, got, err, want)
			}
		}
	}
}

var mistaken = map[string]string{
	"":                                  "no hex",
	"01\n\n0g":                          `line 3: "0g" is not hex`,
	"words\n01":                         `line 1: "words" is not hex`,
	"01 234 56":                         `line 1: "234" has an odd number`,
	"01\n234\n\n5":                      "line 2: the digits are odd",
	"0000: 01  .\n0002: 02  .":          "line 2: the offset is 0x2, but the rows before it end at 0x1",
	"0000: 4142  AB\n0002: 43zz  CD":    "line 2: the row's text does not match",
	"0000: 4142 43zz  ABCD":             "line 1: the row's text does not match",
	"0000: 4142  AB\n\n01 0g":           `line 3: "0g" is not hex`,
	"00000000: 44434241  ABCD":          "does not match",
	"0000000 0201\n0000002":             "hexdump -C",
	"00000000: 01  .\n*\n7fffffff: 02 ": "a dump may hold",
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistaken {
		if err := Check(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
	if err := Check(strings.Repeat("0", 2*maxLine)); err == nil || !strings.Contains(err.Error(), "longer than") {
		t.Error(err)
	}
}

// Any text is safe to read, and any bytes survive being written plainly or as a dump.
func FuzzReader(f *testing.F) {
	for _, texts := range []map[string]string{pasted, mistaken} {
		for text := range texts {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _ = Check(string(data)); len(data) == 0 || len(data) > MaxBlock {
			return
		}
		for _, text := range []string{fmt.Sprintf("% X", data), fmt.Sprintf("%# x", data), hex.Dump(data)} {
			if got, err := outline(text); got != hex.EncodeToString(data) {
				t.Fatalf("%q gave %s, %v", text, got, err)
			}
		}
	})
}
