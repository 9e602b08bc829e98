package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"sync"
	"time"
)

const (
	// retryAfter spaces out the builds that requests start after a failure.
	retryAfter = 2 * time.Second
	// The log hears of a build once it has taken firstReport, and then every reportPeriod.
	firstReport, reportPeriod = time.Second, 4 * time.Second
)

// builds runs a site's compilers.
type builds struct {
	ctx    context.Context
	cancel func()
	// turn admits one at a time, or each would compile the packages that they share.
	turn    chan struct{}
	log     *logger
	mu      sync.Mutex
	running sync.WaitGroup
}

// start reports false if the site is closed.
func (b *builds) start(build func()) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ctx.Err() != nil {
		return false
	}
	b.running.Go(build)
	return true
}

func (b *builds) stop() {
	b.mu.Lock()
	b.cancel()
	b.mu.Unlock()
	b.running.Wait()
}

// program is a wasm file, kept in step with its source as far as the running server allows.
type program struct {
	builds               *builds
	name, pkg, callerDir string

	mu sync.Mutex
	// located and done close as the latest build finds its package, and ends.
	located, done chan struct{}
	building      bool
	began, ended  time.Time
	activity      string
	// wasm is the last that built, and err is what came of the last try.
	wasm     *asset
	wasmExec []byte
	err      error
	// first is the source that the server is taken to run, and built is that of the last try.
	first, built *snapshot
	seen         *snapshot
	// changedRule is a file that the server has an older version of.
	changedRule string
}

func startProgram(b *builds, name, pkg, callerDir string) *program {
	p := &program{builds: b, name: name, pkg: pkg, callerDir: callerDir}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.start()
	return p
}

func (p *program) runtimeName() string { return path.Join(path.Dir(p.name), "wasm_exec.js") }

func (p *program) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *program) start() {
	located, done := make(chan struct{}), make(chan struct{})
	if p.builds.start(func() { p.build(located, done) }) {
		p.building, p.located, p.done, p.began, p.activity = true, located, done, time.Now(), "finding the source"
	}
}

// frozen means that the wasm stays as it is, since a new one would not play by the server's rules.
func (p *program) frozen() bool { return p.changedRule != "" && p.wasm != nil }

// refresh starts a build if one is due. A retry is for a failure that the source may not be to blame for.
func (p *program) refresh(retry bool) {
	if p.building {
		return
	}
	due := retry && p.err != nil && time.Since(p.ended) > retryAfter
	if p.seen != nil {
		p.seen = p.seen.again()
		changed := p.seen.changedRule(p.first)
		if changed != "" && p.changedRule == "" {
			p.builds.log.printf("%s has changed; restart the server to play by the new rules", changed)
		}
		p.changedRule, due = changed, due || !p.seen.equal(p.built)
	}
	if due && !p.frozen() {
		p.start()
	}
}

func (p *program) build(located, done chan struct{}) {
	defer close(done)
	stopReporting := p.report()
	var wasm *asset
	var source *snapshot
	main, err := locate(p.builds.ctx, p.pkg, p.callerDir)
	if err == nil {
		p.locked(func() {
			source = p.seen.including(main.dirs, main.files)
			p.first, p.seen, p.wasmExec, p.activity = cmp.Or(p.first, source), source, main.wasmExec, "waiting for another build"
		})
	}
	if close(located); err == nil {
		wasm, err = p.compile(main)
		if !source.again().equal(source) {
			source = nil // there is no telling which version was compiled
		}
	} else {
		p.locked(func() { source = p.seen })
	}
	stopReporting()
	p.finish(wasm, source, err)
}

func (p *program) compile(main *mainPackage) (*asset, error) {
	select {
	case p.builds.turn <- struct{}{}:
		defer func() { <-p.builds.turn }()
	case <-p.builds.ctx.Done():
		return nil, p.builds.ctx.Err()
	}
	return main.compile(p.builds.ctx, func(activity string) { p.locked(func() { p.activity = activity }) })
}

func (p *program) finish(wasm *asset, source *snapshot, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case err == nil:
		p.wasm = wasm
		p.builds.log.printf("%s is ready: %.2f MB gzipped, in %.1f s", p.name, float64(len(wasm.zipped))/1e6, time.Since(p.began).Seconds())
	case p.builds.ctx.Err() != nil:
		err = errors.New(p.name + " was not built, since the site is closed")
	default:
		if err = fmt.Errorf("%s does not build:\n%w", p.name, err); p.err == nil || p.err.Error() != err.Error() {
			p.builds.log.printf("%v", err)
		}
	}
	p.building, p.built, p.err, p.ended = false, source, err, time.Now()
}

// report logs progress until it is stopped.
func (p *program) report() (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for pause := firstReport; ; pause = reportPeriod {
			select {
			case stopped <- struct{}{}:
				return
			case <-time.After(pause):
				var progress string
				p.locked(func() { progress = p.progress() })
				p.builds.log.printf("building %s: %s", p.name, progress)
			}
		}
	}()
	return func() { <-stopped }
}

func (p *program) progress() string {
	return fmt.Sprintf("%.0f s, %s", time.Since(p.began).Seconds(), p.activity)
}

func (p *program) status() status {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch p.refresh(false); {
	case p.building:
		return status{building, "Building " + p.name, p.progress() + "\nThis page goes on by itself. Later builds are quicker than the first."}
	case p.frozen():
		return status{stale, "Restart the server to play by the new rules",
			filepath.Base(p.changedRule) + " has changed since it started. This page then reloads by itself."}
	default:
		return statusOf(p.err)
	}
}

// await brings the program up to date, and waits for a stage of its build.
func (p *program) await(ctx context.Context, stage *chan struct{}) error {
	var reached chan struct{}
	p.locked(func() {
		p.refresh(true)
		reached = *stage
	})
	select {
	case <-reached:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// wait returns the wasm file.
func (p *program) wait(ctx context.Context) (*asset, error) {
	if err := p.await(ctx, &p.done); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.frozen() {
		return p.wasm, nil
	}
	return p.wasm, p.err
}

// runtime returns wasm_exec.js, which is known long before the wasm file.
func (p *program) runtime(ctx context.Context) (script []byte, err error) {
	if err := p.await(ctx, &p.located); err != nil {
		return nil, err
	}
	if p.locked(func() { script = p.wasmExec }); script != nil {
		return script, nil
	}
	if _, err := p.wait(ctx); err != nil {
		return nil, err
	}
	p.locked(func() { script = p.wasmExec })
	return script, nil
}
