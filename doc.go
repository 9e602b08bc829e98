// Package tickwire keeps the players of a real-time game in step over a bad network.
//
// A [Game] declares its state as structs, with [Component], and its rules as
// functions, with [Game.OnStep] and [OnInput]. Package host serves it, [Dial]
// joins it, and package netsim runs both ends in memory for tests.
//
// On the server, [Store.Edit] is all it takes to replicate a change. Each client
// gets the entities in its scope and the fields that it may see, as deltas
// against what it has acknowledged. It calls [Client.Poll] from its render loop,
// and reads its own [World].
//
// A client also runs the rules ahead of the server for what it owns, and replays
// them when it was wrong. It draws from [Client.View], and the server can look at
// what it saw through [Tick.ViewOf].
//
// Clients act through input, [Event], [Request], [Store.Propose], [Game.Command]
// and fields tagged from=owner. The server checks all of them.
//
// Structs in this module may gain fields, so name the fields in their literals.
//
// The manual is in the repository's docs folder.
package tickwire
