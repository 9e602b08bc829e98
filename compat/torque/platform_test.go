package torque_test

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/tickwire/tickwire/compat/torque"
)

// The arm64 compiler fuses wherever it may, and its listing shows every place. The tests of package
// geom check that such a listing would show one.
func TestNothingIsFusedOnArm64(t *testing.T) {
	// The standard library is built as .ci/run builds it for macOS, so that it is built once.
	build := exec.Command("go", "build", "-gcflags=all=-N -l -dwarf=false", "-gcflags=../../geom=-dwarf=false", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=darwin", "GOARCH=arm64")
	listing, err := build.CombinedOutput()
	if err != nil || !regexp.MustCompile(`\sFMULS\s`).Match(listing) {
		t.Fatalf("no listing of arm64 arithmetic: %v\n%.1000s", err, listing)
	}
	for _, match := range regexp.MustCompile(`(\w+\.go:\d+)\)\s+FN?M(?:ADD|SUB)[SD]\s`).FindAllSubmatch(listing, -1) {
		t.Errorf("%s is fused: wrap the product in a conversion", match[1])
	}
}

func TestAtan2RoundsAsTheLibraryDoes(t *testing.T) {
	check := func(y, x float32) {
		got, want := torque.Atan2(y, x), float32(math.Atan2(float64(y), float64(x)))
		if math.Float32bits(got) != math.Float32bits(want) {
			t.Errorf("atan2(%v, %v) = %v, want %v", y, x, got, want)
		}
	}
	edges := []float32{0, math.SmallestNonzeroFloat32, 1e-20, 0.5, 1, math.MaxFloat32, infinity}
	for _, y := range edges {
		for _, x := range edges {
			check(y, x)
			check(-y, x)
			check(y, -x)
			check(-y, -x)
		}
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 100_000 {
		check(float32(random.NormFloat64()), float32(random.NormFloat64()))
	}
}
