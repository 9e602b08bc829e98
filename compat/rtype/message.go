package rtype

import "strconv"

// Code says what a message is.
type Code int32

// What a client sends over TCP. A hello is Magic, and then Solo or Multi, in one write. The others launch a match.
const (
	Magic        Code = 81732
	Solo         Code = 203
	Multi        Code = 204
	Classic      Code = 241
	Endless      Code = 242
	FriendlyFire Code = 243
	PvP          Code = 244
)

// What a client sends over UDP, with its index as the ID. A direction is one step of 500/120 pixels.
const (
	Up    Code = 211
	Down  Code = 212
	Left  Code = 213
	Right Code = 214
	Fire  Code = 215 // the key is down
	Drop  Code = 216 // the pod's key was pressed
	Claim Code = 217 // this address is the player's
)

// What a server sends over TCP.
const (
	Accepted Code = 200 // ID is the player's index, and Count one more
	Launched Code = 201 // Port
	Joined   Code = 202 // somebody else has; Count is 1
	Refused  Code = 401
)

// What a server sends over UDP.
const (
	Won      Code = 221 // Score
	Lost     Code = 222 // Score
	RightWon Code = 223
	LeftWon  Code = 224
	Stage    Code = 231 // ID is its number

	// Mobs and the pod spawn with Left, Top and Side.
	PataPata Code = 301
	Bink     Code = 302
	Scant    Code = 303
	Bug      Code = 304
	Cancer   Code = 305
	Blaster  Code = 306
	Boss     Code = 307
	Pod      Code = 308

	// Ships spawn with Left, Top, Color and Team.
	OwnShip   Code = 311
	OtherShip Code = 312

	// Shots spawn with X, Y, ShotVX, ShotVY, Team and Strength.
	Missile Code = 321
	Beam    Code = 322
	Bullet  Code = 323

	State Code = 331 // X, Y, VX, VY and Tick

	// TextReply is a line of text that the original server sends for a bad ID. This is its first four bytes.
	TextReply Code = 'n' | 'e'<<8 | 'e'<<16 | 'd'<<24
)

var codeNames = map[Code]string{
	Magic: "magic", Solo: "solo", Multi: "multi", Classic: "classic", Endless: "endless", FriendlyFire: "friendly-fire", PvP: "pvp",
	Up: "up", Down: "down", Left: "left", Right: "right", Fire: "fire", Drop: "drop", Claim: "claim",
	Accepted: "accepted", Launched: "launched", Joined: "joined", Refused: "refused",
	Won: "won", Lost: "lost", RightWon: "right-won", LeftWon: "left-won", Stage: "stage",
	PataPata: "pata-pata", Bink: "bink", Scant: "scant", Bug: "bug", Cancer: "cancer", Blaster: "blaster", Boss: "boss", Pod: "pod",
	OwnShip: "own-ship", OtherShip: "other-ship", Missile: "missile", Beam: "beam", Bullet: "bullet", State: "state", TextReply: "text-reply",
}

// String returns the code's name, or the number of one that has none.
func (c Code) String() string {
	if name, ok := codeNames[c]; ok {
		return name
	}
	return strconv.Itoa(int(c))
}

func (c Code) isMode() bool { return c >= Classic && c <= PvP }
func (c Code) isKey() bool  { return c >= Up && c <= Drop }
func (c Code) isMob() bool  { return c >= PataPata && c <= Pod }
func (c Code) isShip() bool { return c == OwnShip || c == OtherShip }
func (c Code) isShot() bool { return c >= Missile && c <= Bullet }

// Sender is an end of the protocol. A code alone does not give a message's layout.
type Sender uint8

// The senders.
const (
	FromClient Sender = iota // Code and ID, and nothing else
	FromServer               // Code, ID, a body, and the code again
)

// Message is any message. Its Code says which other fields count. Each has the
// type that it has on the wire, so any message is encoded again bit for bit.
type Message struct {
	Code Code
	// ID is an entity's, a player's index or a stage. Ships are 0 to 3, and walls 4 to 7.
	ID                 int32
	Count, Port, Score int32
	// Left and Top, or X and Y, are the corner of a hit box in a field of 960 by 540.
	Left, Top int32
	X, Y      float32
	// Velocities are in pixels a second.
	VX, VY         float32
	ShotVX, ShotVY float64
	// Team is 0 to 4 for a player's own, 5 for neutral, 6 for allies and 7 for enemies.
	Side, Color, Team, Strength int32
	Tick                        int32
}

const (
	maxPlayers  = 4
	neutralTeam = 5
	enemyTeam   = 7
	// missileSpeed is the ShotVX of every Missile, whichever way it flies.
	missileSpeed = 500
	// maxDatagram is as much of one as the original client reads.
	maxDatagram = 1024
)
