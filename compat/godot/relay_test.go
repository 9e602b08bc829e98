package godot

import (
	"errors"
	"strings"
	"testing"
)

const anySum = "'00000000000000000000000000000000'"

func TestPeersAreToldOfEachOther(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		a, b, c := r.join(2), r.join(3), r.join(4)
		a.got("0701 03000000", "0701 04000000")
		b.got("0701 02000000", "0701 04000000")
		c.got("0701 02000000", "0701 03000000")
		r.Kick(3, errors.New("cheating"))
		a.got("0702 03000000")
		b.got("closed")
		c.got("0702 03000000")
		b.says("03 aa", "0703 02000000 03aa")
		a.got()
		r.saw("leave 3 cheating")
		if err := r.SendBytes(3, []byte{1}, Reliable, 0); !errors.Is(err, ErrNoPeer) {
			t.Fatal(err)
		}
	})
}

func TestRelayTargets(t *testing.T) {
	for target, want := range map[string]string{
		"03000000": "b", "09000000": "", "02000000": "", "01000000": "s", "00000000": "bcs",
		"ffffffff": "bc", "fdffffff": "cs", "feffffff": "bcs", "00000080": "bcs",
	} {
		withRig(t, Options{}, func(r *rig) {
			a, b, c := r.trio()
			a.says("o5:0703" + target + "03aa")
			ifFor := func(who, line string) []string { return []string{line}[:strings.Count(want, who)] }
			a.got()
			b.got(ifFor("b", "o5:0703 02000000 03aa")...)
			c.got(ifFor("c", "o5:0703 02000000 03aa")...)
			r.saw(ifFor("s", "bytes 2 aa")...)
		})
	}
}

func TestChannels(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		a := r.join(2)
		must(t, errors.Join(r.SendBytes(2, []byte{1}, Reliable, 0), r.SendBytes(Everyone, []byte{2}, Unreliable, 0),
			r.SendBytes(-3, []byte{3}, UnreliableOrdered, 1), r.SendBytes(-2, []byte{4}, Reliable, 0)))
		a.got("0301", "u1:0302", "o2:0303")
		if r.SendBytes(2, nil, Reliable, 0) == nil || r.SendBytes(2, []byte{1}, Reliable, 254) == nil || r.SendBytes(2, make([]byte, 1<<20+1), Reliable, 0) == nil {
			t.Fatal("an empty packet, a channel too high or a packet too large was taken")
		}
	})
}

func TestRelayBytes(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		a, b, _ := r.trio()
		must(t, r.RelayBytes(2, Everyone, []byte{1}, Unreliable, 0))
		a.got()
		b.got("u1:0703 02000000 0301")
		if err := r.RelayBytes(9, 3, []byte{1}, Reliable, 0); !errors.Is(err, ErrNoPeer) {
			t.Fatal(err)
		}
	})
}

func TestNoRelay(t *testing.T) {
	withRig(t, Options{NoRelay: true}, func(r *rig) {
		a, b := r.join(2), r.join(3)
		a.says("0703 03000000 03aa", "03bb")
		r.saw("bytes 2 bb")
		r.Kick(2, nil)
		b.got()
	})
}

func TestWhatIsNotRelayed(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		a, b, _ := r.trio()
		a.says("01" + anySum + "01000000 'Game'")
		a.sent.take()
		const toB = "0703 03000000 "
		for message, why := range map[string]string{
			toB + "0701 09000000":                    "a SYS packet cannot be relayed",
			toB + "0f03 01000000 03aa":               "a SYS packet cannot be relayed",
			"0702 03000000":                          "only the server tells of peers",
			toB:                                      "packet at byte 6 is empty",
			toB + "80 07 00":                         "cache id 7 was never given a path",
			toB + "01" + anySum + "01000000 'Other'": "cannot become",
			toB + "a0 06000080 00 'Game/../Time'":    "not a plain one",
			toB + "a0 06000080 00 '/root/Time'":      "not a plain one",
			toB + "a0 06000080 00 '%Time'":           "not a plain one",
			toB + "a0 06000080 00 'Time:x'":          "not a plain one",
			toB + "a0 06000080 00 '\ufeffTime'":      "not a plain one",
			toB + "a0 ff000080 00 'Time'":            "not after the arguments",
			toB + "06 0100 01000000 09000000 00":     "values at byte 11 runs past the end",
			"0700 aa":                                "this server does not",
		} {
			a.says(message)
			r.warned(why)
			b.got()
		}
		r.saw()
	})
}

func TestGuardsSeeWhatIsRelayed(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		must(t, r.Node("Clock", Method{Name: "set_time"}, Method{Name: "ping"}))
		r.Guard(func(p *Packet) error {
			args, err := p.Args()
			r.seen.add("%d>%d kind %d %s.%s%v %x mode %d channel %d", p.From, p.To, p.Kind, p.Path, p.Method, args, p.Data, p.Mode, p.Channel)
			if len(p.Data) == 2 {
				panic("oops")
			}
			if p.Method == "set_time" || len(p.Data) == 1 {
				return errors.New("not yours")
			}
			return err
		})
		a, b, _ := r.trio()
		passes := func(inner, seen string) {
			t.Helper()
			a.says("0703 03000000" + inner)
			b.got("0703 02000000" + inner)
			r.saw("2>3 " + seen + " mode 0 channel 0")
		}
		passes("01"+anySum+"05000000 'Clock'", "kind 3 .[] ")
		passes("00 05 00 01 0240", "kind 1 Clock.ping[64] ")
		passes("04 00 05000000 01000000 01000000 02000000 07000000 'A' 81", "kind 4 Clock.[] ")
		passes("05 01000000", "kind 5 .[] ")
		passes("06 0100 07000000 01000000 81", "kind 6 .[] ")
		passes("16 07000000 0100000000000000 01000000 81", "kind 6 .[] ")
		a.says("u3:0703 03000000 80 05 01", "0703 00000000 03aa", "0703 00000000 03aabb")
		b.got()
		r.saw("2>3 kind 1 Clock.set_time[]  mode 1 channel 2", "2>0 kind 2 .[] aa mode 0 channel 0", "2>0 kind 2 .[] aabb mode 0 channel 0")
		r.warned("not yours")
	})
}

func TestAnIDThatComesBackCannotUseItsOldPathCache(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		a, b, _ := r.trio()
		a.says("0703 03000000 01" + anySum + "05000000 'Clock'")
		r.Kick(2, nil)
		r.saw("leave 2 " + ErrClosed.Error())
		a = r.join(2)
		b.sent.take()
		a.says("01"+anySum+"05000000 'Toy'", "u1:0703 03000000 00 05 01 01 0240", "0703 03000000 80 05 01 aabb", "0703 03000000 00 05 01 00 aabb")
		b.got("u1:0703 02000000 20 09000080 01 01 0240 'Toy'", "0703 02000000 a0 08000080 01 aabb 'Toy'", "0703 02000000 a0 06000080 01 'Toy'")
	})
}

func TestGodot3CannotForge(t *testing.T) {
	withRig(t, Options{Version: Godot3}, func(r *rig) {
		a, b, _ := r.trio()
		for message, why := range map[string]string{
			"r1:01000000 03000000 04aa": "forged as 1",
			"r1:04000000 00000000 04aa": "forged as 4",
			"r0:01000000 03000000":      "only the server tells of peers",
			"r0:02000000 03000000 04aa": "notice at byte 0 is unknown",
		} {
			a.says(message)
			r.warned(why)
		}
		a.says("u2:02000000 fcffffff 04aa")
		b.got("u2:02000000 fcffffff 04aa")
		a.says("r1:02000000 03000000 01 0c000080 'hp' 00000000 'Game'")
		b.got("r1:02000000 03000000 01 0c000080 'hp' 00000000 'Game'")
		r.saw("bytes 2 aa")
	})
}
