package clustertest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is for a loaded machine. No test waits it out unless it fails.
const patience = time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// process is this binary in one of its roles. It reports in lines, each a word and what follows.
type process struct {
	t     *testing.T
	cmd   *exec.Cmd
	kill  func()
	news  chan struct{} // closed when it has ended
	mu    sync.Mutex
	lines []string
}

func start(t *testing.T, role ...string) *process {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	p := &process{t: t, cmd: exec.Command(self, role...), news: make(chan struct{}, 1)}
	p.cmd.Env = append(os.Environ(), childVariable+"=1")
	_, err = p.cmd.StdinPipe() // it ends when this closes, however the test does
	must(t, err)
	out, err := p.cmd.StdoutPipe()
	must(t, err)
	p.cmd.Stderr = p.cmd.Stdout
	must(t, p.cmd.Start())
	go func() {
		defer close(p.news)
		// A line that a kill cut short has no end, and was never said.
		for reader := bufio.NewReader(out); ; {
			line, err := reader.ReadString('\n')
			if err != nil {
				return
			}
			p.mu.Lock()
			p.lines = append(p.lines, strings.TrimSpace(line))
			p.mu.Unlock()
			select {
			case p.news <- struct{}{}:
			default:
			}
		}
	}()
	p.kill = sync.OnceFunc(func() {
		_ = p.cmd.Process.Kill() // it may have ended by itself
		for open := true; open; {
			_, open = <-p.news
		}
		_ = p.cmd.Wait()
		if slices.Contains(p.lines, "WARNING: DATA RACE") {
			t.Errorf("%s has a data race:\n%s", role, strings.Join(p.lines, "\n"))
		}
	})
	t.Cleanup(p.kill)
	return p
}

// said returns what followed a word, in each line that began with it.
func (p *process) said(word string) (rests []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, line := range p.lines {
		if rest, ok := strings.CutPrefix(line, word+" "); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

// await returns the first that is said after a word, or "" if the process ends without.
func (p *process) await(word string) string {
	timeout := time.After(patience)
	for open := true; open && len(p.said(word)) == 0; {
		select {
		case _, open = <-p.news:
		case <-timeout:
			open = false
		}
	}
	return append(p.said(word), "")[0]
}

func (p *process) expect(word string) string {
	p.t.Helper()
	rest := p.await(word)
	if rest == "" {
		p.t.Fatalf("never heard %q from %s", word, p)
	}
	return rest
}

func (p *process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines := slices.DeleteFunc(slices.Clone(p.lines), func(line string) bool { return strings.HasPrefix(line, "wrote ") })
	return fmt.Sprintf("%s, which said:\n%s", p.cmd.Args[1:], strings.Join(lines, "\n"))
}
