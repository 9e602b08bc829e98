package realtime

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/udp"
)

const (
	// sharesPerTick sets the work that earns a job one more worker. A second
	// core has to be woken and to fill its own caches, so less stays on one.
	sharesPerTick = 8
	// stride is how many items a worker takes at once.
	stride = 16
)

// writers lends batches to the workers of all rooms, so that a few stay in the cache.
type writers struct {
	socket udp.Socket
	mu     sync.Mutex
	idle   []udp.Writer
}

func (ws *writers) borrow() udp.Writer {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if len(ws.idle) == 0 {
		return ws.socket.NewWriter()
	}
	w := ws.idle[len(ws.idle)-1]
	ws.idle = ws.idle[:len(ws.idle)-1]
	return w
}

func (ws *writers) giveBack(w udp.Writer) {
	w.Flush()
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.idle = append(ws.idle, w)
}

// outlet has a writer while its worker has a job.
type outlet struct{ udp.Writer }

// The states of a pool.
const (
	resting = iota
	working
	abandoned
)

// pool runs one room's jobs on as few workers as keep the tick short. The caller is worker
// zero. A core sends only in jobs, and those run none of the game's code.
type pool struct {
	share   time.Duration
	writers *writers
	outlets []outlet
	state   atomic.Int32
	// wake has a channel for each other worker that has been needed.
	wake    []chan struct{}
	stopped sync.WaitGroup
	// costs has what an item of each job took, lately.
	costs map[driver.Job]time.Duration

	job     driver.Job
	items   int
	next    atomic.Int64
	busy    atomic.Int64
	failure atomic.Pointer[Panic]
	running sync.WaitGroup
}

func newPool(writers *writers, workers int, period time.Duration) *pool {
	return &pool{share: period / sharesPerTick, writers: writers, outlets: make([]outlet, workers), costs: map[driver.Job]time.Duration{}}
}

func (p *pool) hire() {
	wake, worker := make(chan struct{}, 1), len(p.wake)+1
	p.wake = append(p.wake, wake)
	p.stopped.Go(func() {
		for range wake {
			p.work(worker)
			p.running.Done()
		}
	})
}

// abandon reports whether it is the first to, and between jobs. Run then ends its caller's goroutine.
func (p *pool) abandon() bool { return p.state.CompareAndSwap(resting, abandoned) }

func (p *pool) abandoned() bool { return p.state.Load() == abandoned }

func (p *pool) stop() {
	for _, wake := range p.wake {
		close(wake)
	}
	p.stopped.Wait()
}

func (p *pool) Workers() int { return len(p.outlets) }

func (p *pool) Run(job driver.Job, items int) {
	if items == 0 {
		return
	}
	if !p.state.CompareAndSwap(resting, working) {
		runtime.Goexit()
	}
	defer p.state.Store(resting)
	cost := p.costs[job]
	helpers := min(int(cost*time.Duration(items)/p.share), len(p.outlets)-1, (items-1)/stride)
	for len(p.wake) < helpers {
		p.hire()
	}
	p.job, p.items = job, items
	p.next.Store(0)
	p.busy.Store(0)
	p.running.Add(helpers)
	for _, wake := range p.wake[:helpers] {
		wake <- struct{}{}
	}
	p.work(0)
	if p.running.Wait(); p.failure.Load() != nil {
		panic(p.failure.Load())
	}
	// One tick in which the thread lost its core must not double the workers.
	took := min(time.Duration(p.busy.Load())/time.Duration(items), 2*cost+time.Microsecond)
	p.costs[job] = cost + (took-cost)/4
}

func (p *pool) work(worker int) {
	defer func() {
		if value := recover(); value != nil {
			p.failure.Store(Recovered(value))
		}
	}()
	start := mono.Now()
	p.send(worker, func() {
		for now := start; ; now = mono.Now() {
			first := int(p.next.Add(stride)) - stride
			if first >= p.items {
				break
			}
			p.job.Do(now, worker, first, min(first+stride, p.items))
		}
	})
	p.busy.Add(int64(mono.Now() - start))
}

// send lends a worker a batch for a call.
func (p *pool) send(worker int, call func()) {
	p.outlets[worker].Writer = p.writers.borrow()
	defer p.writers.giveBack(p.outlets[worker].Writer)
	call()
}
