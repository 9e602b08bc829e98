// Package ryzom speaks the UDP protocol between the client and the front end of Ryzom and Khanat.
// The protocol has no encryption, and no proof of a sender's address.
//
// [Listen] starts a [Server], and [Dial] a [Client], for bots, load tests, new clients and new
// servers. They carry messages, each exactly once, and keep a database and visual slots in step.
// What the game puts in its own messages, such as characters and inventories, is left to you.
//
// Package schema loads msg.xml and database.xml, package bitstream codes a body by hand, and
// package gateway lets clients into a tickwire world. docs/ryzom.md is the manual.
package ryzom
