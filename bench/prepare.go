package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// oldestNode is the first that both Colyseus supports and runs TypeScript.
const oldestNode = "22.18"

// prepare installs and builds what the runs need, and returns each server's command.
func prepare(ctx context.Context, o options, scratch string) (commands map[string][]string, s setting, err error) {
	s = thisMachine(ctx, o.length)
	module, err := output(command(ctx, "go", "env", "GOMOD"))
	if err != nil {
		return nil, s, err
	}
	root := filepath.Dir(module)
	peer := filepath.Join(root, "bench", "colyseus")
	lock, err := os.ReadFile(filepath.Join(peer, "package-lock.json"))
	if errors.Is(err, os.ErrNotExist) {
		return nil, s, errors.New("there is no bench/colyseus/package-lock.json in this module; run this inside tickwire's checkout")
	} else if err != nil {
		return nil, s, err
	}
	if s.Colyseus, err = lockedVersion(lock, "@colyseus/core"); err != nil {
		return nil, s, err
	}
	node, err := findNode(ctx, o.node, &s)
	if err != nil {
		return nil, s, fmt.Errorf("%w; Colyseus needs Node %s or later, on PATH or given as --node PATH", err, oldestNode)
	}
	binary := o.tickwire
	if binary == "" {
		progress("building ./cmd/tickwire")
		if _, err := output(command(ctx, "go", "build", "-C", root, "-o", scratch, "./cmd/tickwire")); err != nil {
			return nil, s, err
		}
		binary = filepath.Join(scratch, "tickwire")
	}
	if binary, err = exec.LookPath(binary); err != nil {
		return nil, s, fmt.Errorf("--tickwire: %w", err)
	}
	if err := s.describeBinary(binary); err != nil {
		return nil, s, fmt.Errorf("--tickwire: %w", err)
	}
	return map[string][]string{
		colyseus:  {node, filepath.Join(peer, "src", "main.ts"), fmt.Sprint(o.length.Seconds())},
		udp:       {binary, "bench", "plaza", "--json", "--for", o.length.String()},
		webSocket: {binary, "bench", "plaza", "--json", "--for", o.length.String(), "--transport", "websocket"},
	}, s, install(ctx, node, peer, lock)
}

func findNode(ctx context.Context, name string, s *setting) (path string, err error) {
	if path, err = exec.LookPath(name); err != nil {
		return "", err
	}
	if s.Node, err = output(command(ctx, path, "--version")); err != nil {
		return "", err
	}
	if !newEnough(s.Node) {
		return "", fmt.Errorf("%s is version %.40q", path, s.Node)
	}
	return filepath.Abs(path)
}

// newEnough takes what `node --version` prints.
func newEnough(printed string) bool {
	var major, minor, oldestMajor, oldestMinor int
	_, _ = fmt.Sscanf(oldestNode, "%d.%d", &oldestMajor, &oldestMinor)
	_, err := fmt.Sscanf(printed, "v%d.%d", &major, &minor)
	return err == nil && (major > oldestMajor || major == oldestMajor && minor >= oldestMinor)
}

func lockedVersion(lock []byte, name string) (string, error) {
	var parsed struct {
		Packages map[string]struct{ Version string }
	}
	if err := json.Unmarshal(lock, &parsed); err != nil {
		return "", fmt.Errorf("bench/colyseus/package-lock.json: %w", err)
	}
	return parsed.Packages["node_modules/"+name].Version, nil
}

// install runs npm ci, unless it has for this very lock file.
func install(ctx context.Context, node, peer string, lock []byte) error {
	stamp := filepath.Join(peer, "node_modules", ".installed-lock")
	if installed, _ := os.ReadFile(stamp); bytes.Equal(installed, lock) {
		return nil
	}
	npm, err := exec.LookPath(filepath.Join(filepath.Dir(node), "npm"))
	if err != nil {
		if npm, err = exec.LookPath("npm"); err != nil {
			return errors.New("npm is neither beside " + node + " nor on PATH, and is needed to install Colyseus")
		}
	}
	progress("installing Colyseus with npm ci")
	cmd := command(ctx, npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	cmd.Dir = peer
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if _, err := output(cmd); err != nil {
		return err
	}
	return os.WriteFile(stamp, lock, 0o666)
}
