// Package rtype speaks the protocol of AlexGuillard's R-Type, version 1.0.1: a
// lobby over TCP, and a game over UDP. The protocol has no encryption.
//
// [Decode] and [Message.Append] are its codec. A
// [Client] plays on any server. A [Gateway] lets the original client into the rooms
// of a tickwire server; package games/rtype/legacy ties one to the game.
//
// docs/rtype.md is the manual, and has the credit for the original.
package rtype
