package bitstream_test

import (
	"fmt"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
)

func Example() {
	var w bitstream.Writer
	w.Bool(true)
	w.U16(0x1234)
	w.Bits(5, 3)
	fmt.Printf("% x, %d bits\n", w.Bytes(), w.Len())

	r := bitstream.NewReader(w.Bytes())
	fmt.Println(r.Bool(), r.U16(), r.Bits(3), r.Err())
	fmt.Println(r.U32(), r.Err())
	// Output:
	// 89 1a 50, 20 bits
	// true 4660 5 <nil>
	// 0 at bit 20: the data ends too soon
}

func ExampleReader_Count() {
	r := bitstream.NewReader([]byte{0, 0, 0, 2, 0, 7, 0, 9})
	items := make([]uint16, r.Count(16))
	for i := range items {
		items[i] = r.U16()
	}
	fmt.Println(items, r.Err())
	// Output: [7 9] <nil>
}
