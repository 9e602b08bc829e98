package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestVersionTellsWhichBuild(t *testing.T) {
	tagged := debug.Module{Version: "v1.2.3"}
	commit := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}}
	for want, got := range map[string]string{
		"v1.2.3 (release archive, commit 0123456789ab, go": describeBuild(&debug.BuildInfo{Main: tagged, Settings: commit}, true),
		"v1.2.3 (go install, go":                           describeBuild(&debug.BuildInfo{Main: debug.Module{Version: "v1.2.3", Sum: "h1:x"}}, false),
		"unknown (built from source, go":                   describeBuild(&debug.BuildInfo{}, false),
		start(t, "--version").exits(0).stdout.String():     start(t, "version").exits(0).stdout.String(),
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}
