// Package torque reads and writes the BitStream of the Torque engines and of OpenTNL, bit for bit
// and the same on every platform. This is the encoding of values, not Torque's connection protocol.
//
// A stream does not describe itself. A [Reader] must make the calls that the [Writer] made, in the
// same order, with the same parameters and [Dialect]. Methods are named after the originals, so
// packUpdate and unpackUpdate port line by line.
//
// Errors are sticky and say at which bit they happened: make all the calls, then check once.
//
// docs/torque.md is the manual, and has the credit for the originals.
package torque
