package godot

import (
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/queue"
)

// dispatcher runs jobs one at a time. Mailboxes take turns, so a long one delays the others by one job.
type dispatcher struct {
	run func(job func())

	mu    sync.Mutex
	turns queue.Ring[*mailbox]
	// busy is closed when the last job is done, and is nil while there are none.
	busy chan struct{}
}

// mailbox is the jobs from one source. Its dispatcher's lock guards it.
type mailbox struct {
	jobs   queue.Ring[job]
	bytes  int
	sealed bool
}

type job struct {
	do    func()
	bytes int
}

// jobOverhead is about what a waiting job holds besides its packet.
const jobOverhead = 256

// offer queues a packet's job, unless the mailbox holds its limit already.
func (d *dispatcher) offer(m *mailbox, size, limit int, do func()) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if m.bytes > 0 && m.bytes+size > limit {
		return false
	}
	d.push(m, job{do, size + jobOverhead})
	return true
}

// post queues a job. After the last, a mailbox ignores any more.
func (d *dispatcher) post(m *mailbox, last bool, do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.push(m, job{do: do})
	m.sealed = m.sealed || last
}

func (d *dispatcher) push(m *mailbox, j job) {
	if m.sealed {
		return
	}
	if m.jobs.Len() == 0 {
		*d.turns.Push() = m
	}
	*m.jobs.Push() = j
	if m.bytes += j.bytes; d.busy == nil {
		d.busy = make(chan struct{})
		go d.drain()
	}
}

func (d *dispatcher) drain() {
	// A handler may end its goroutine, as a test's Fatal does.
	finished := false
	defer func() {
		if !finished {
			go d.drain()
		}
	}()
	for do := d.next(); do != nil; do = d.next() {
		d.run(do)
	}
	finished = true
}

func (d *dispatcher) next() func() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.turns.Len() == 0 {
		close(d.busy)
		d.busy = nil
		return nil
	}
	m := take(&d.turns)
	j := take(&m.jobs)
	if m.bytes -= j.bytes; m.jobs.Len() > 0 {
		*d.turns.Push() = m
	}
	return j.do
}

func take[T any](r *queue.Ring[T]) (item T) {
	slot := r.Pop()
	item, *slot = *slot, item
	return item
}

// wait returns when no job is left, or patience has run out.
func (d *dispatcher) wait(patience time.Duration) {
	d.mu.Lock()
	busy := d.busy
	d.mu.Unlock()
	if busy != nil {
		select {
		case <-busy:
		case <-time.After(patience):
		}
	}
}
