package ryzom

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
	"github.com/tickwire/tickwire/internal/udp"
)

const (
	// The socket is read between ticks too, so that its buffer need not hold a whole tick's datagrams.
	readPeriod = 10 * time.Millisecond
	// A server that is further behind lets the time go, and does not hurry through the ticks.
	maxCatchUp = 3
	// maxPacketsPerTick is for one peer. A client sends one or two.
	maxPacketsPerTick = 64

	stallAfter  = 2000 * time.Millisecond
	stallPeriod = time.Second
	// Nothing acknowledges SERVER_DOWN, and a client that misses it may wait for ever.
	downCopies = 3
)

func (s *Server) start() {
	s.running.Go(s.run)
	s.running.Go(s.watch)
}

func (s *Server) run() {
	period := s.options.TickPeriod
	timer := time.NewTimer(0)
	defer timer.Stop()
	for next := s.now(); ; {
		select {
		case <-s.stop:
			return
		case <-timer.C:
		}
		wait := readPeriod
		if now := s.now(); now >= next {
			s.runTick()
			next = max(next+period, s.now()-maxCatchUp*period)
		} else if s.drain() {
			wait = 0
		}
		timer.Reset(min(wait, next-s.now()))
	}
}

func (s *Server) runTick() {
	s.mu.Lock()
	s.tick++
	s.tickedAt = s.now()
	for _, p := range s.peers {
		p.packets = 0
		p.link.BeginTick()
	}
	s.sweep()
	s.mu.Unlock()

	s.drain()
	if s.options.OnTick != nil {
		s.handle(&event{kind: ticked})
	}

	s.checkStall()
	s.endTick()
	s.dispatch()
}

func (s *Server) endTick() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stalledAt > s.tickedAt {
		return // no one is judged silent until the next tick has read what came meanwhile
	}
	now := s.now()
	for _, p := range s.peers {
		if !p.joined && now-p.loginAt > s.options.JoinTimeout {
			p.link.End(ErrTimeout)
		}
		p.sendDatabase()
		if p.link.Restart(); p.link.EndTick(&s.out, s.tick, now) {
			s.send(p)
		}
	}
	s.writer.Flush()
	s.sweep()
}

// drain handles the datagrams that wait, but no more than the socket holds, so that a flood cannot stop the tick.
func (s *Server) drain() (more bool) {
	for left := s.socket.Capacity(); ; {
		var batch []udp.Datagram
		batch, more = s.socket.Read()
		s.mu.Lock()
		now := s.now()
		for i := range batch {
			s.receive(&batch[i], now)
		}
		s.mu.Unlock()
		s.dispatch()
		if left -= max(len(batch), 1); !more || left <= 0 {
			return more
		}
	}
}

func (s *Server) receive(d *udp.Datagram, now time.Duration) {
	s.stats.DatagramsIn++
	s.stats.BytesIn += uint64(len(d.Data))
	p := s.byAddr[d.From]
	if p != nil {
		if p.packets++; p.packets > maxPacketsPerTick {
			s.stats.Flooded++
			return
		}
	}
	isLogin := s.in.Decode(d.Data) && s.in.IsLogin()
	switch {
	case isLogin && (p == nil || p.link.Vacant()):
		s.login(d.From, now)
	case p == nil:
		s.stats.Strangers++
	default:
		before := p.link.State()
		p.link.Receive(&s.in, now)
		if before == conn.Limbo && s.in.Is(ryzomwire.SystemDisconnection) {
			p.link.End(p.link.Err()) // or its place would be kept until it timed out
		}
		if state := p.link.State(); state != before {
			s.moved(p, state)
		}
	}
}

func (s *Server) moved(p *Peer, state conn.State) {
	switch {
	case state == conn.Connected && !p.joined:
		p.joined = true
		s.stats.Pending--
		s.events = append(s.events, event{kind: joined, peer: p})
	case state == conn.Limbo && p.joined:
		p.database = nil
		s.events = append(s.events, event{kind: quit, peer: p})
	case state == conn.Disconnected:
		s.sweep() // now, so that the user may log in again
	}
}

// sweep forgets the peers whose connections have ended.
func (s *Server) sweep() {
	s.peers = slices.DeleteFunc(s.peers, func(p *Peer) bool {
		ended := p.link.State() == conn.Disconnected
		if ended {
			s.forget(p)
		}
		return ended
	})
}

// send queues the packet that has been written for a peer.
func (s *Server) send(p *Peer) {
	packet := s.out.Bytes()
	s.writer.Queue(p.addr, copy(s.writer.Buffer(), packet))
	s.stats.DatagramsOut++
	s.stats.BytesOut += uint64(len(packet))
	s.out.Reset(packet)
}

// watch tells clients when a handler has held up the tick, so that they wait for it.
func (s *Server) watch() {
	ticker := time.NewTicker(stallPeriod / 4)
	defer ticker.Stop()
	for {
		select {
		case <-s.stop:
			return
		case <-ticker.C:
			s.checkStall()
		}
	}
}

func (s *Server) checkStall() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	if now-s.tickedAt <= stallAfter || now-s.stalledAt < stallPeriod {
		return
	}
	if s.stalledAt <= s.tickedAt {
		s.stats.Stalls++
		s.log.Warn("ryzom: the tick has stalled", "tick", s.tick)
	}
	s.stalledAt = now
	for _, p := range s.peers {
		if p.link.Stall(&s.out) {
			s.send(p)
		}
	}
	s.writer.Flush()
}

func (s *Server) dismissAll() {
	s.mu.Lock()
	for range downCopies {
		for _, p := range s.peers {
			if p.link.Down(&s.out) {
				s.send(p)
			}
		}
	}
	s.writer.Flush()
	for _, p := range s.peers {
		p.link.End(ErrClosed)
	}
	s.sweep()
	s.mu.Unlock()
	s.dispatch()
}
