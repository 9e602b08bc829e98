package netsim

import (
	"net/netip"
	"sync"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/secure"
)

// runner gives each worker an even share, and sends their datagrams in the
// order that one worker would have.
type runner struct {
	network *Network
	outlets []outlet
}

func (r *runner) Workers() int { return len(r.outlets) }

func (r *runner) Run(job driver.Job, items int) {
	var others sync.WaitGroup
	now, workers := r.network.now, len(r.outlets)
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { job.Do(now, worker, items*worker/workers, items*(worker+1)/workers) })
	}
	job.Do(now, 0, 0, items/workers)
	others.Wait()
	r.flush()
}

func (r *runner) flush() {
	for i := range r.outlets {
		out, start := &r.outlets[i], 0
		for _, q := range out.queued {
			if c := r.network.byAddr[q.to]; c != nil && !c.partitioned {
				r.network.send(c.down, datagram{addr: q.to, data: out.data[start:q.end]})
			}
			start = q.end
		}
		out.queued, out.data = out.queued[:0], out.data[:0]
	}
}

// outlet holds one worker's datagrams.
type outlet struct {
	buf    [secure.MaxDatagram]byte
	data   []byte
	queued []queued
}

type queued struct {
	to  netip.AddrPort
	end int
}

func (o *outlet) Buffer() []byte { return o.buf[:] }

func (o *outlet) Queue(to netip.AddrPort, n int) {
	o.data = append(o.data, o.buf[:n]...)
	o.queued = append(o.queued, queued{to, len(o.data)})
}
