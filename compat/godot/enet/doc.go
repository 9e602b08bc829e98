// Package enet speaks ENet 1.3, the transport of Godot's ENetMultiplayerPeer and of libenet, in
// pure Go. [Listen] starts a server, and [Dial] connects to one.
//
// The callbacks of a [Options] run one at a time on the socket's goroutine, with no lock held. They
// must be quick, as acknowledgements wait for them: what they send leaves in the same datagrams.
// The methods of a [Peer] are safe from any goroutine, never wait for the network and never call back.
//
// Reliable messages are paced by a window of at most 64 KiB for each peer. Unreliable ones are sent
// as they come: libenet's throttle and bandwidth limits are acknowledged, but not applied.
// Compression, checksums and DTLS are not supported, and nothing is encrypted.
package enet
