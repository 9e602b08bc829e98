package main

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"time"
)

// setting is what a report was measured on.
type setting struct {
	Seconds  float64 `json:"seconds"`
	CPU      string  `json:"cpu"`
	Cores    int     `json:"cores"`
	System   string  `json:"system"`
	Tickwire string  `json:"tickwire"`
	Go       string  `json:"go"`
	Colyseus string  `json:"colyseus"`
	Node     string  `json:"node"`
}

func thisMachine(ctx context.Context, length time.Duration) setting {
	return setting{
		Seconds: length.Seconds(), CPU: cmp.Or(processor(ctx), "an unknown processor"),
		Cores: runtime.NumCPU(), System: runtime.GOOS + "/" + runtime.GOARCH,
	}
}

func processor(ctx context.Context) string {
	switch runtime.GOOS {
	case "darwin":
		name, _ := output(command(ctx, "sysctl", "-n", "machdep.cpu.brand_string"))
		return name
	case "windows":
		return os.Getenv("PROCESSOR_IDENTIFIER")
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return ""
}

func (s *setting) describeBinary(path string) error {
	info, err := buildinfo.ReadFile(path)
	if err == nil {
		s.Tickwire, s.Go = info.Main.Version, info.GoVersion
	}
	return err
}

func (s setting) hardware() string {
	return fmt.Sprintf("%d cores of %s, %s", s.Cores, s.CPU, s.System)
}

func (s setting) software() string {
	return fmt.Sprintf("tickwire %s with %s; Colyseus %s with Node %s", s.Tickwire, s.Go, s.Colyseus, s.Node)
}
