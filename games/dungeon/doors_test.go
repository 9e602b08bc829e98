package dungeon

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
)

func (r *rig) isOpen(e tickwire.Entity) bool { return get(r.doors, r.w, e).Open }

func TestAPasswordOpensItsDoorAndReachesNoClient(t *testing.T) {
	r := start(t, bad, 1)
	ann, bob := r.join("ann", Tile{15, 24}), r.join("bob", Tile{12, 24})
	r.refused(call(ann, r.placing, none, Place{Kind: door, At: Tile{12, 23}, Password: " "}), errNoPassword)
	e := ann.place(Place{Kind: door, At: Tile{12, 23}, Text: "a fish", Password: "Swordfish"})
	r.net.Run(time.Second)

	r.refused(call(bob, r.guessing, e, Guess{"trout"}), errWrongPassword)
	bob.push(axis(north), time.Second)
	if bob.pos().Y < 24 || r.isOpen(e) {
		t.Fatalf("got to %v without the password", bob.pos())
	}
	r.must(call(bob, r.guessing, e, Guess{" the SWORDFISH"}))
	bob.walk(Tile{12, 21})

	r.until("the door to shut", func() bool { return !r.isOpen(e) })
	r.net.Run(time.Second)
	bob.walk(Tile{12, 25}) // it opens from inside

	for _, p := range []*player{ann, bob} {
		var all string
		for e := range p.World().Entities() {
			all += fmt.Sprint(p.World().Inspect(e))
		}
		if all = strings.ToLower(all); !strings.Contains(all, "a fish") || strings.Contains(all, "swordfish") || r.passwords.Len(p.World()) != 0 {
			t.Errorf("%s should have the hint and no password: %s", p.PlayerID(), all)
		}
	}
}

func TestGuessesAreLimitedForEachPlayer(t *testing.T) {
	r := start(t, good, 1)
	ann, bob := r.join("ann", Tile{13, 16}), r.join("bob", Tile{12, 16})
	e, answer := r.at(13, 15), Guess{riddles[0].answer}
	for range guessBurst {
		r.refused(call(ann, r.guessing, e, Guess{"wrong"}), errWrongPassword)
	}
	var refusal *tickwire.Refusal
	if err := call(ann, r.guessing, e, answer); !errors.As(err, &refusal) || r.isOpen(e) {
		t.Errorf("a guess over the limit got %v", err)
	}
	r.must(call(bob, r.guessing, e, answer))
	r.net.Run(guessSpan)
	r.must(call(ann, r.guessing, e, answer))
}

func TestTheBrowsersBuildHasNoAnswers(t *testing.T) {
	browser := build.Default
	browser.GOOS, browser.GOARCH = "js", "wasm"
	pkg, err := browser.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range pkg.GoFiles {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range riddles {
			if strings.Contains(string(source), r.answer) {
				t.Errorf("%s gives away %q", name, r.answer)
			}
		}
	}
}

func TestWalkingThroughAGateAsItOpensIsNotCorrected(t *testing.T) {
	r := start(t, slow, 1)
	ann, bob := r.join("ann", Tile{27, 24}), r.join("bob", Tile{30, 25})
	before := ann.Stats().Corrections
	ann.push(axis(north), time.Second)
	ask(r.using, bob.Client.Client, r.at(30, 24), Use{})
	ann.walk(Tile{27, 21})
	r.net.Run(time.Second)
	if n := ann.Stats().Corrections - before; n != 0 {
		t.Errorf("%d corrections", n)
	}
	r.until("the lever to spring back", func() bool { return !r.isOpen(r.at(27, 23)) })
}

func TestPlacedSwitchesWorkWhatTheyAreLinkedTo(t *testing.T) {
	r := start(t, bad, 1)
	ann, bob := r.join("ann", Tile{20, 25}), r.join("bob", Tile{21, 24})
	hers, trap := ann.place(Place{Kind: door, At: Tile{20, 23}, Password: "x"}), r.at(23, 31)
	r.refused(call(bob, r.placing, none, Place{Kind: lever, At: Tile{22, 24}, Link: hers}), errNoLink)
	r.refused(call(bob, r.placing, none, Place{Kind: lever, At: Tile{24, 24}, Link: r.at(27, 23)}), errNoLink)

	ann.place(Place{Kind: plate, At: Tile{18, 25}, Link: hers})
	bob.walk(Tile{18, 25})
	r.net.Run(8 * time.Second)
	if !get(r.doors, ann.World(), hers).Open {
		t.Error("the door is shut while the plate is held")
	}
	bob.walk(Tile{21, 24})
	r.until("the door to shut", func() bool { return !r.isOpen(hers) })

	handle := ann.place(Place{Kind: lever, At: Tile{21, 25}, Link: trap})
	r.net.Run(time.Second)
	if targets := get(r.switches, bob.World(), handle).Targets; len(targets) != 1 || targets[0] != trap {
		t.Errorf("bob has it wired to %v, want %v", targets, trap)
	}
	firing := func() bool {
		return r.net.RunUntil(5*time.Second, func() bool { return get(r.drives, r.w, trap).Clock == 0 })
	}
	r.must(call(bob, r.using, handle, Use{}))
	if firing() {
		t.Error("the launcher fires with the lever on")
	}
	r.must(call(ann, r.removing, handle, Remove{}))
	if !firing() {
		t.Error("the launcher does not fire with the lever gone")
	}
}
