package schema

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
)

func database(inside string) *Database {
	return must(ParseDatabase("d.xml", []byte("<d>"+inside+"</d>")))
}

func apply(v *Values, data []byte) []Change {
	return must(v.Apply(must(SampleMessages().Decode(data))))
}

func TestADeltaHasItsLayout(t *testing.T) {
	v := database(`
		<leaf name="LAST" bank="PLR" type="PACKED"/>
		<branch name="OTHER" bank="GUILD"><leaf name="X" type="I1"/></branch>
		<branch name="HIDDEN" bank="PLR" clientonly="1"><leaf name="X" type="I1"/></branch>
		<branch name="ONE" bank="PLR"><leaf name="X" type="S4"/></branch>
		<branch name="ATOM" bank="PLR" atom="1">
			<leaf name="N" type="I3" nullable="1"/>
			<branch name="" count="2" atom="1"><leaf name="V" type="U2"/></branch>
			<branch name="EMPTY"/>
		</branch>`).NewValues()
	for _, c := range []Change{{"ATOM:N", 0, 1}, {"ONE:X", 0, -2}, {"HIDDEN:X", 0, 1}, {"LAST", 0, 0x1f}, {"ATOM:1:V", 0, 2}, {"ATOM:N", 0, 0}} {
		check(t, v.Set(c.Path, c.New))
	}
	var got, want bitstream.Writer
	check(t, v.WriteDelta(&got, Player))
	want.U16(3)
	want.Bits(0b10_110_10_1, 8)       // ATOM, the flags of N and 1:V, 2, null
	want.Bits(0b01_0_1110, 7)         // ONE, its only child, -2
	want.Bits(0b11_0001_00011111, 14) // LAST comes after the branches; two nibbles
	if !bytes.Equal(got.Bytes(), want.Bytes()) || got.Len() != want.Len() {
		t.Errorf("got %08b, want %08b", got.Bytes(), want.Bytes())
	}
}

func TestSetRefusesWhatCannotTravel(t *testing.T) {
	v := SampleDatabase().NewValues()
	wantError(t, v.Set("HERO:HEALTH", 128), "HERO:HEALTH: 128 does not fit in I7, which holds 0 to 127")
	wantError(t, v.Set("HERO:NAME", -1), "holds 0 to 4294967295")
	wantError(t, v.Set("HERO:KARMA", -129), "holds -128 to 127")
	wantError(t, v.Set("BAG:3", 1), "is a branch")
	for _, path := range []string{"", "BAG:16:ITEM", "BAG:03:ITEM", "BAG:+3:ITEM", "BAG::ITEM", "CLUB:MEMBER", "HERO:NAME:X", "HERO0:NAME"} {
		_, err := v.Get(path)
		wantError(t, err, fmt.Sprintf("has no leaf %q", path))
	}
	_, err := v.Update(SampleMessages(), 3, 1)
	wantError(t, err, "there is no bank 3")
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	s, server := SampleMessages(), SampleDatabase().NewValues()
	check(t, server.Set("HERO:HEALTH", 9))
	check(t, server.Set("SCREEN:ZOOM", 2))
	_, err := server.Update(withFormat(""), Player, 1)
	wantError(t, err, `has no message "DB_UPD_PLR"`)

	want := []Change{{"HERO:HEALTH", 0, 9}}
	for _, data := range [][]byte{must(server.Init(s, Player, 1)), must(server.Update(s, Player, 1))} {
		if got := apply(SampleDatabase().NewValues(), data); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	check(t, server.Set("HERO:HEALTH", 9))
	if data := must(server.Update(s, Player, 2)); data != nil {
		t.Errorf("an unchanged value was sent as %x", data)
	}
}

func TestAGuildsDeltaIsFollowedByAnEmptyInventory(t *testing.T) {
	r := must(SampleMessages().Decode(must(SampleDatabase().NewValues().Init(SampleMessages(), Guild, 77)))).Body()
	if r.U32() != 77 || r.Bits(2) != 1 || r.U16() != 0 || r.U32() != 77 || r.Bool() || r.Err() != nil || r.Remaining() > 7 {
		t.Errorf("the body is wrong before bit %d", r.Offset())
	}
}

func TestAClientEndsInStepWhateverTheOrder(t *testing.T) {
	s, d := SampleMessages(), SampleDatabase()
	banks := maps.Collect(d.Paths())
	delete(banks, "SCREEN:ZOOM")
	paths := slices.Sorted(maps.Keys(banks))
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		server, client := d.NewValues(), d.NewValues()
		var sent [][]byte
		for tick := range uint32(60) {
			if random.IntN(12) == 0 {
				sent = append(sent, must(server.Reset(s, Bank(random.IntN(3)), tick)))
				continue
			}
			for range 12 {
				check(t, server.Set(paths[random.IntN(len(paths))], random.Int64N(3)))
			}
			check(t, server.Set("HERO:COINS", int64(random.Uint64())>>random.IntN(64)))
			for bank := range Outpost + 1 {
				if data := must(server.Update(s, bank, tick)); data != nil {
					sent = append(sent, data)
				}
			}
		}
		random.Shuffle(len(sent), func(i, j int) { sent[i], sent[j] = sent[j], sent[i] })
		told := map[string]int64{}
		for _, data := range sent {
			for _, c := range apply(client, data) {
				if c.Old != told[c.Path] || c.Old == c.New {
					t.Fatalf("seed %d: %v follows the value %d", seed, c, told[c.Path])
				}
				told[c.Path] = c.New
			}
		}
		for _, path := range paths {
			if got, want := must(client.Get(path)), must(server.Get(path)); got != want || told[path] != want {
				t.Fatalf("seed %d: %s is %d and was reported as %d, want %d", seed, path, got, told[path], want)
			}
		}
	}
}

func TestABrokenMessageChangesNothing(t *testing.T) {
	s, server, client := SampleMessages(), SampleDatabase().NewValues(), SampleDatabase().NewValues()
	check(t, server.Set("WORLD:PLAYERS", 5))
	check(t, server.Set("HERO:COINS", math.MinInt64))
	data := must(server.Update(s, Player, 1))
	for size := 1; size < len(data); size++ {
		if _, err := client.Apply(must(s.Decode(data[:size]))); !errors.Is(err, bitstream.ErrTruncated) {
			t.Fatalf("%d bytes gave %v", size, err)
		}
	}
	for _, name := range []string{"DB_GROUP:RESET_BANK", "DB_GROUP:UPDATE_BANK"} {
		var w bitstream.Writer
		check(t, s.WriteHeader(&w, name))
		w.U32(9)
		w.Bits(3, 2)
		_, err := client.Apply(must(s.Decode(w.Bytes())))
		wantError(t, err, name+": at bit 37: there is no bank 3")
	}
	_, err := client.ApplyDelta(bitstream.NewReader([]byte{0, 1, 0xff}), Guild, 9)
	wantError(t, err, "at bit 16: index 1 is out of range: the bank GUILD has 1 children")
	if got := apply(client, must(s.Encode("DEBUG:PING", 1))); got != nil {
		t.Errorf("a ping changed %v", got)
	}
	if got := apply(client, data); len(got) != 2 {
		t.Errorf("the whole message changed only %v", got)
	}
}

func TestChangesBeyondOneDeltaWait(t *testing.T) {
	const leaves = 65_540
	s, d := SampleMessages(), database(fmt.Sprintf(`<leaf name="L" count="%d" bank="PLR" type="I1"/>`, leaves))
	server, client := d.NewValues(), d.NewValues()
	for path := range d.Paths() {
		check(t, server.Set(path, 1))
	}
	_, err := server.Init(s, Player, 1)
	wantError(t, err, "needs 65540 changes")
	for _, want := range []int{65_535, 5} {
		if got := len(apply(client, must(server.Update(s, Player, 1)))); got != want {
			t.Errorf("an update had %d changes, want %d", got, want)
		}
	}
}
