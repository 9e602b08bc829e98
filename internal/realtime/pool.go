package realtime

import (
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

// pool runs jobs on as few workers as keep the tick short. The caller is worker zero.
type pool struct {
	share   time.Duration
	writers []udp.Writer
	wake    []chan struct{}
	stopped sync.WaitGroup
	// costs has what an item of each job took, lately.
	costs map[driver.Job]time.Duration

	job     driver.Job
	items   int
	next    atomic.Int64
	busy    atomic.Int64
	running sync.WaitGroup
}

func newPool(socket udp.Socket, workers int, period time.Duration) *pool {
	p := &pool{share: period / sharesPerTick, costs: map[driver.Job]time.Duration{}}
	for range workers {
		p.writers = append(p.writers, socket.NewWriter())
	}
	for worker := 1; worker < workers; worker++ {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		p.stopped.Go(func() {
			for range wake {
				p.work(worker)
				p.running.Done()
			}
		})
	}
	return p
}

func (p *pool) stop() {
	for _, wake := range p.wake {
		close(wake)
	}
	p.stopped.Wait()
}

func (p *pool) Workers() int { return len(p.writers) }

func (p *pool) Run(job driver.Job, items int) {
	if items == 0 {
		return
	}
	cost := p.costs[job]
	helpers := min(int(cost*time.Duration(items)/p.share), len(p.wake), (items-1)/stride)
	p.job, p.items = job, items
	p.next.Store(0)
	p.busy.Store(0)
	p.running.Add(helpers)
	for _, wake := range p.wake[:helpers] {
		wake <- struct{}{}
	}
	p.work(0)
	p.running.Wait()
	// One tick in which the thread lost its core must not double the workers.
	took := min(time.Duration(p.busy.Load())/time.Duration(items), 2*cost+time.Microsecond)
	p.costs[job] = cost + (took-cost)/4
}

func (p *pool) work(worker int) {
	start := mono.Now()
	for now := start; ; now = mono.Now() {
		first := int(p.next.Add(stride)) - stride
		if first >= p.items {
			break
		}
		p.job.Do(now, worker, first, min(first+stride, p.items))
	}
	p.writers[worker].Flush()
	p.busy.Add(int64(mono.Now() - start))
}
