// Package wirecheck keeps docs/wire.md and docs/wire-udp.md true. Its tests hold
// a second client, written from those documents alone, and play it against a
// real server.
//
// The client shares no code with the engine, and must not. When a change to the
// wire fails these tests, mend the document first, and the client from that.
package wirecheck
