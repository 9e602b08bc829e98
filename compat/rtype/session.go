package rtype

import (
	"net/netip"

	"github.com/tickwire/tickwire"
)

const (
	// hush is the ticks between a repeated Launched and the first datagram. The client has one buffer for both sockets.
	hush = 12
	// maxWishes bounds one player's launches, each of which may have the others sent a message.
	maxWishes = 8
)

// session is a seated player. It has no socket or clock of its own.
type session struct {
	client *tickwire.Client
	pilot  Pilot
	keys   *keyboard
	port   uint16

	scene   Scene
	roll    roll
	picture picture
	// tick is the engine's at the last step, and paced at the last input.
	tick, paced, hushedUntil int64
	launches, wishes         int
	// to is valid once the player has been heard over UDP.
	to netip.AddrPort
	// ending is the last message, once the match is over.
	ending []byte
}

func newSession(client *tickwire.Client, pilot Pilot, keys *keyboard, port uint16, send func([]byte, netip.AddrPort)) *session {
	s := &session{client: client, pilot: pilot, keys: keys, port: port}
	s.picture.send = func(datagram []byte) { send(datagram, s.to) }
	client.SetPrediction(false)
	client.SetInterpolation(false)
	return s
}

// wish asks for a launch, unless the match has started.
func (s *session) wish(mode Code) {
	if s.wishes++; s.wishes <= maxWishes && !s.scene.Started {
		s.pilot.Launch(mode)
	}
}

// steer comes before each Poll.
func (s *session) steer() {
	if to := s.keys.player(); to != s.to {
		s.to = to
		s.pilot.Ready()
	}
	if !s.scene.Started {
		s.pilot.Steer([6]uint8{}, false)
		return
	}
	tick := s.client.Stats().Tick
	s.pilot.Steer(s.keys.take(int(tick - s.paced)))
	s.paced = tick
}

// step comes after each Poll. It sends the datagrams, and appends what is due over TCP.
func (s *session) step(stream []byte) []byte {
	tick := s.client.Stats().Tick
	s.scene = s.pilot.Look()
	if s.launches == 0 {
		stream = s.roll.update(stream, s.scene.Players, s.client.PlayerID())
	}
	// Nothing may follow Launched on a connection whose client gets datagrams.
	if s.scene.Launches != s.launches && !s.to.IsValid() {
		if s.launches != 0 {
			s.hushedUntil = tick + hush
		}
		s.launches, s.picture.index = s.scene.Launches, s.roll.index
		s.keys.expect(s.roll.index)
		stream = Message{Code: Launched, ID: -1, Port: int32(s.port)}.Append(stream, FromServer)
	}
	if s.scene.Started && s.to.IsValid() && tick > s.tick && tick >= s.hushedUntil {
		s.picture.draw(&s.scene, int(tick-s.tick))
	}
	if s.tick = tick; s.scene.Ending != 0 {
		s.ending = Message{Code: s.scene.Ending, Score: s.scene.Score}.Append(nil, FromServer)
	}
	return stream
}

// farewell sends the ending, and reports whether there is anywhere to send it.
func (s *session) farewell() bool {
	if s.to = s.keys.player(); s.to.IsValid() {
		s.picture.send(s.ending)
	}
	return s.to.IsValid()
}
