// Package godot is a dedicated server for unmodified Godot games, and a client for bots and tests.
//
// A [Server] is peer 1. It takes ENet and WebSocket peers on one port number, tells them of each other and relays
// between them. [Server.Node] declares the RPCs of a node, and gives them Go handlers.
//
// Handlers run one at a time, as on Godot's main thread, so the state that only they touch needs no lock. Each peer's
// packets are handled in order, and peers take turns. Relaying and acknowledgements never wait for a handler. All
// methods may be called from any goroutine.
//
// The Godot 3 side has run against the real engine. The Godot 4 side follows that engine's source, and has not.
package godot
