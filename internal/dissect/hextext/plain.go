package hextext

import (
	"fmt"
	"strings"
	"unicode"
)

func isSeparator(c rune) bool {
	return unicode.IsSpace(c) || unicode.Is(unicode.Cf, c) || strings.ContainsRune(":,;-_|[](){}\"'`“”‘’\\", c)
}

func isHex(word string) bool { return word != "" && strings.Trim(word, "0123456789abcdefABCDEF") == "" }

// appendDigits adds those of a line. Only a line of one word may leave half a byte, as a wrapped stream does.
func appendDigits(digits []byte, line string) ([]byte, error) {
	for _, prefix := range [...]string{"0X", "0x", `\x`} {
		line = strings.ReplaceAll(line, prefix, " 0x")
	}
	words := strings.FieldsFunc(withoutRemarks(line), isSeparator)
	for _, word := range words {
		number, prefixed := strings.CutPrefix(word, "0x")
		switch {
		case prefixed && number == "": // as in "0x 01 02"
		case !isHex(number):
			return nil, fmt.Errorf("%.24q is not hex", word)
		case prefixed && len(number) == 1:
			digits = append(digits, '0')
		case len(number)%2 != 0 && len(words) > 1:
			return nil, fmt.Errorf("%.24q has an odd number of digits, and a byte takes two", word)
		}
		digits = append(digits, number...)
	}
	return digits, nil
}

// withoutRemarks leaves out comments, and the declaration around an array in C or Go.
func withoutRemarks(line string) string {
	var kept strings.Builder
	for found := true; found; {
		var before string
		before, line, found = strings.Cut(line, "/*")
		kept.WriteString(before + " ")
		_, line, _ = strings.Cut(line, "*/")
	}
	line, _, _ = strings.Cut(kept.String(), "#")
	line, _, _ = strings.Cut(line, "//")
	if declaration, values, found := strings.Cut(line, "{"); found && strings.Contains(declaration, "]") {
		return values
	}
	if strings.HasPrefix(line, "unsigned int ") { // the length that xxd -i adds
		return ""
	}
	return line
}

// mostlyHex tells hex with a slip in it from the words that tools put after a dump.
func mostlyHex(line string) bool {
	digits, others := 0, 0
	for _, c := range line {
		if unicode.Is(unicode.ASCII_Hex_Digit, c) {
			digits++
		} else if !isSeparator(c) && c != 'x' {
			others++
		}
	}
	return digits >= 3*others && !strings.Contains(line, " > ")
}
