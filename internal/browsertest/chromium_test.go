package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience covers compiling wasm on a loaded machine. No test waits it out unless it fails.
const patience = 5 * time.Minute

// startChromium starts a browser for one test.
func startChromium(t *testing.T) context.Context {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes a browser")
	}
	path := os.Getenv("CHROMIUM")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if missing := "Chromium is missing: put it on PATH, or name it in CHROMIUM"; path == "" && os.Getenv("CI") == "true" {
		t.Fatal(missing)
	} else if path == "" {
		t.Skip(missing)
	}
	// The library's usual flags would keep hidden tabs at full speed.
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience), chromedp.WindowSize(800, 600),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	}
	for _, flag := range strings.Fields("headless disable-gpu no-first-run no-proxy-server disable-background-networking disable-component-update disable-sync disable-dev-shm-usage") {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	check(t, chromedp.Do(browser))
	return browser
}

// tab is a page in a window of its own, so that it is not hidden.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	problems []string
}

// open loads a page. Its test fails if it throws, logs an error or asks anything of another machine.
func open(browser context.Context, t *testing.T, url string) *tab {
	t.Helper()
	ctx, stop := chromedp.NewContext(browser)
	b := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		if problems := b.takeProblems(); problems != "" {
			t.Errorf("%s had problems:\n%s", url, problems)
		}
		stop()
	})
	check(t, chromedp.Listen(ctx, b.hear))
	b.run(chromedp.Navigate(url))
	return b
}

func (b *tab) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.problems = append(b.problems, fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			b.problems = append(b.problems, fmt.Sprintf("%s %s", e.Args[0].Value, e.Args[0].Description))
		}
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; strings.HasPrefix(url, "http") && !strings.Contains(url, "://127.0.0.1:") && !strings.Contains(url, "://localhost:") {
			b.problems = append(b.problems, "it asked for "+url)
		}
	}
}

func (b *tab) takeProblems() (problems string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	problems, b.problems = strings.Join(b.problems, "\n"), nil
	return problems
}

func (b *tab) run(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, actions...))
}

// eval returns the text of an expression, which may await.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s\nfailed: %v", expression, err)
	}
	return text
}

func (b *tab) expect(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s\nis   %s\nwant %s", expression, got, want)
	}
}

func (b *tab) await(expression, want string) {
	b.t.Helper()
	eventually(b.t, func() error {
		if got := b.eval(expression); got != want {
			return fmt.Errorf("%s\nis   %s\nwant %s", expression, got, want)
		}
		return nil
	})
}

func eventually(t *testing.T, failure func() error) {
	t.Helper()
	for deadline := time.Now().Add(patience); failure() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			check(t, failure())
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
