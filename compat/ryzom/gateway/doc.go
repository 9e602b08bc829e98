// Package gateway lets Ryzom and Khanat clients into a tickwire world.
//
// Each is an ordinary player, with a [tickwire.Client] in the server's process. What is in
// that client's scope is shown as slots, and a POSITION message becomes whatever the game
// lets any player ask for. An [Adapter] has all that depends on the game; package
// games/plaza/legacy is one. The protocol has no encryption.
//
// docs/ryzom-gateway.md is the manual.
package gateway
