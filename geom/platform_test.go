//go:build !race && !js

package geom_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const digestProgram = "./internal/digest"

// goTool runs the go command with extra environment, and returns all that it prints.
func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS="+os.Getenv("GOFLAGS")+" -buildvcs=false"), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v go %v: %v\n%s", env, args, err, out)
	}
	return string(out)
}

// digests builds the digest program and runs it, under runner if there is one.
func digests(t *testing.T, env []string, runner ...string) map[string]string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "digest.exe")
	goTool(t, env, "build", "-o", program, digestProgram)
	args := slices.Concat(runner, []string{program})
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	if runner != nil && runtime.GOOS != "windows" {
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")} // wasm has little room for it
	}
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if strings.Contains(complaint.String(), "v3 microarchitecture") {
		t.Skip("this processor lacks x86-64-v3")
	}
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &complaint)
	}
	sums := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, sum, _ := strings.Cut(strings.TrimSpace(line), " ")
		sums[name] = sum
	}
	return sums
}

// exported returns the functions and methods that geom exports, named as the digest names them.
func exported(t *testing.T) (names []string) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if !ok || !f.Name.IsExported() {
				continue
			}
			name := f.Name.Name
			if f.Recv != nil {
				for node := range ast.Preorder(f.Recv.List[0].Type) {
					if receiver, ok := node.(*ast.Ident); ok {
						name = receiver.Name + "." + name
						break
					}
				}
			}
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		t.Fatal("found no exported function")
	}
	return names
}

func TestBuildsForOtherPlatformsAgree(t *testing.T) {
	// Listing the program's files makes go test drop its cached result when one changes.
	if _, err := os.ReadDir(digestProgram); err != nil {
		t.Fatal(err)
	}
	want := digests(t, []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOAMD64=v1"})
	for _, name := range exported(t) {
		if want[name] == "" {
			t.Errorf("%s is not covered: add it or its type to %s", name, digestProgram)
		}
	}
	compare := func(t *testing.T, got map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(want)) {
			if name != "control" && got[name] != want[name] {
				t.Errorf("%s differs: digest %q, and %q in the plain %s build", name, got[name], want[name], runtime.GOARCH)
			}
		}
	}

	t.Run("amd64 v3", func(t *testing.T) {
		t.Parallel()
		if runtime.GOARCH != "amd64" {
			t.Skipf("needs an amd64 processor, not %s", runtime.GOARCH)
		}
		got := digests(t, []string{"GOOS=" + runtime.GOOS, "GOARCH=amd64", "GOAMD64=v3"})
		compare(t, got)
		if got["control"] == want["control"] {
			t.Error("a*b + c gave the same bits under v1 and v3, so this test would not notice fusing")
		}
	})

	t.Run("wasm", func(t *testing.T) {
		t.Parallel()
		node, err := exec.LookPath("node")
		if err != nil {
			if os.Getenv("CI") == "true" {
				t.Fatalf("needs Node: %v", err)
			}
			t.Skipf("needs Node: %v", err)
		}
		loader := filepath.Join(strings.TrimSpace(goTool(t, nil, "env", "GOROOT")), "lib", "wasm", "wasm_exec_node.js")
		compare(t, digests(t, []string{"GOOS=js", "GOARCH=wasm"}, node, loader))
	})
}

// A fused operation in float64 seldom changes a float32 result, so digests alone could miss one. The
// arm64 compiler fuses wherever it may, subtractions too, and its listing shows every place.
func TestNothingIsFusedOnArm64(t *testing.T) {
	fused := regexp.MustCompile(`([^/\\\s]+\.go:\d+)\)\s+FN?M(?:ADD|SUB)[SD]\s`)
	env := []string{"GOOS=linux", "GOARCH=arm64"}
	for _, match := range fused.FindAllStringSubmatch(goTool(t, env, "build", "-gcflags=-S", "."), -1) {
		t.Errorf("%s is fused: wrap the product in a conversion", match[1])
	}
	if !fused.MatchString(goTool(t, env, "tool", "compile", "-p", "control", "-S", "-o", filepath.Join(t.TempDir(), "control.o"), control(t))) {
		t.Error("a*b - c is not fused in the listing, so this test would not notice fusing")
	}
}

func control(t *testing.T) (path string) {
	path = filepath.Join(t.TempDir(), "control.go")
	if err := os.WriteFile(path, []byte("package control\nfunc F(a, b, c float64) float64 { return a*b - c }\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
