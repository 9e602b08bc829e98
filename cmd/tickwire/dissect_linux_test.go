package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestDissectStopsWaitingOnANamedPipe(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = r.Close(), w.Close() }()
	giveUp := time.AfterFunc(time.Minute, func() { _ = w.Close() })
	defer giveUp.Stop()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stdout, stderr strings.Builder
	status := run(ctx, []string{"dissect", "--protocol", "rtype", "--json", fmt.Sprint("/dev/fd/", r.Fd())}, &stdout, &stderr)
	if status != 1 || !strings.Contains(stdout.String(), `"error":"interrupted"`) || !json.Valid([]byte(stdout.String())) {
		t.Errorf("status %d\n%s%s", status, &stdout, &stderr)
	}
}
