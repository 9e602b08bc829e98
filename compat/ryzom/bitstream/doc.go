// Package bitstream reads and writes the values of the Ryzom and Khanat protocol.
//
// Bits fill each byte from the top down, integers go most significant bit first, and nothing
// is aligned. The last byte is padded with zeros.
//
// Some of the protocol's types are others under a new name: an entity id is a U64, an enum an
// S32, a short enum a U8, and a nested stream a Blob of its bytes. A vector is a U32 count, to be
// read with [Reader.Count], and then its elements.
package bitstream

// A version from this value up follows an escape byte.
const longVersion = 255

func checkWidth(n int) {
	if uint(n) > 64 {
		panic("bitstream: a width must be 0 to 64 bits")
	}
}
