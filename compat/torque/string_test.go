package torque_test

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
)

// codeOf returns a byte's Huffman code in the order of the stream. Spaces, of four bits each, make
// the string worth compressing.
func codeOf(t *testing.T, b byte) (code string) {
	data, bits := written(t, torque.Torque3D, func(w writer) { w.WriteString("   "+string([]byte{b}), 255) })
	for i := 9 + 3*4; i < bits; i++ {
		code += strconv.Itoa(int(data[i/8] >> (i % 8) & 1))
	}
	return code
}

func TestKnownHuffmanCodes(t *testing.T) {
	for b, want := range map[byte]string{' ': "1110", 'e': "1111", 'a': "1001", 'Z': "100010110101011"} {
		if got := codeOf(t, b); got != want {
			t.Errorf("%q is %s, want %s", b, got, want)
		}
	}
}

func TestHuffmanCodeMatchesTheTable(t *testing.T) {
	table, err := os.ReadFile(shared(t, "huffman_codes.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(string(table), "\n")[1:]
	for b := 1; b < 256; b++ {
		if got, want := codeOf(t, byte(b)), strings.Fields(rows[b])[3]; got != want {
			t.Errorf("byte %d is %s, want %s", b, got, want)
		}
	}
}

func TestStringsComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	texts := []string{"", strings.Repeat("e", 255), strings.Repeat("e", 255), strings.Repeat("\xff", 255)}
	for range 300 {
		last := texts[len(texts)-1]
		text, rarity := []byte(last[:random.IntN(len(last)+1)]), random.Float64()
		for range random.IntN(256 - len(text)) {
			b := "the sea"[random.IntN(7)]
			if random.Float64() < rarity {
				b = byte(1 + random.IntN(255))
			}
			text = append(text, b)
		}
		texts = append(texts, string(text))
	}
	for _, d := range dialects {
		data, _ := written(t, d, func(w writer) {
			w.EnablePrefix()
			for _, text := range texts {
				w.WriteString(text, 255)
			}
		})
		r := torque.NewReader(d, data)
		r.EnablePrefix()
		for _, want := range texts {
			if got := r.ReadString(); got != want {
				t.Fatalf("%v read %q (%v), want %q", d, got, r.Err(), want)
			}
		}
	}
}
