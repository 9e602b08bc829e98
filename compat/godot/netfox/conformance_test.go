package netfox

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
	"github.com/tickwire/tickwire/compat/godot/internal/vectors/values"
	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

var newest foxwire.Format

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if a, ok := got.([]byte); ok && bytes.Equal(a, reflect.ValueOf(want).Bytes()) {
		return
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

type speltSnapshot struct {
	Tick   uint32
	Frames []struct {
		Ref    json.RawMessage
		Values []*values.Value
	}
}

type commandCase struct {
	speltSnapshot
	Kind                 string
	Command              uint8
	Index                int64
	Time, Received, Sent values.Number
	IDs                  [][2]json.RawMessage
	Snapshots            []speltSnapshot
	TickSet
	Result  bool
	Hex     vectors.Hex
	Payload vectors.Hex `json:"payload_hex"`
	Raw     vectors.Hex `json:"raw_packet_hex"`
	RPC     vectors.Hex `json:"rpc_packet_hex"`
}

func refOf(t *testing.T, texts ...json.RawMessage) (ref foxwire.Ref) {
	for _, text := range texts {
		if json.Unmarshal(text, &ref.ID) != nil {
			must(t, json.Unmarshal(text, &ref.Path))
		}
	}
	return ref
}

// build encodes each value in the default schema, and checks that it comes back.
func (s speltSnapshot) build(t *testing.T, diff bool) foxwire.Snapshot {
	snapshot := foxwire.Snapshot{Tick: s.Tick}
	for _, spelt := range s.Frames {
		frame := foxwire.Frame{Ref: refOf(t, spelt.Ref), Values: []byte{}}
		if diff {
			frame.Mask = foxwire.NewMask(nil, len(spelt.Values))
		}
		for i, value := range spelt.Values {
			if value == nil {
				continue
			}
			data, err := Schema{}.Append(nil, value.Go)
			must(t, err)
			if got, n, err := (Schema{}).Decode(data); err != nil || n != len(data) || !values.Equal(got, value.Go) {
				t.Errorf("%#v came back as %#v, %v", value.Go, got, err)
			}
			if frame.Values = append(frame.Values, data...); diff {
				frame.Mask.Set(i)
			}
		}
		snapshot.Frames = append(snapshot.Frames, frame)
	}
	return snapshot
}

func TestConformanceCommands(t *testing.T) {
	vectors.Each(t, vectors.Netfox, func(t *testing.T, c commandCase) {
		switch c.Kind {
		case "is_command_packet":
			same(t, IsCommandPacket(c.Hex), c.Result)
		case "tickset":
			data, err := c.MarshalBinary()
			must(t, err)
			same(t, data, c.Hex)
			var got TickSet
			if must(t, got.UnmarshalBinary(c.Hex)); got.First != c.First || got.Last != c.Last || !slices.Equal(got.Active, c.Active) {
				t.Errorf("decoded %+v", got)
			}
		default:
			conformPayload(t, c)
			conformCarriage(t, c)
		}
	})
}

func conformPayload(t *testing.T, c commandCase) {
	var (
		ids       = StockIDs()
		under     []uint8
		encoded   []byte
		got, want any
		err       error
	)
	switch diff := c.Kind == "diff"; c.Kind {
	case "request_time":
		under = []uint8{ids.RequestTime}
	case "custom":
		same(t, ids.Has(c.Command), false)
		return
	case "set_time":
		under, want, encoded = []uint8{ids.SetTime}, c.Time.Float(), foxwire.EncodeTime(c.Time.Float())
		got, err = foxwire.DecodeTime(c.Payload)
	case "ping":
		under, want, encoded = []uint8{ids.Ping}, c.Index, foxwire.EncodePing(c.Index)
		got, err = foxwire.DecodePing(c.Payload)
	case "pong":
		pong := foxwire.Pong{Sample: c.Index, Received: c.Received.Float(), Sent: c.Sent.Float()}
		under, want, encoded = []uint8{ids.Pong}, pong, foxwire.EncodePong(pong)
		got, err = foxwire.DecodePong(c.Payload)
	case "identities":
		var offers []foxwire.Ref
		for _, pair := range c.IDs {
			offers, encoded = append(offers, refOf(t, pair[:]...)), foxwire.AppendIdentity(encoded, refOf(t, pair[:]...))
		}
		under, want = []uint8{ids.Identities}, offers
		got, err = newest.Identities(c.Payload)
	case "full", "diff":
		if under = []uint8{ids.FullState, ids.FullSync}; diff {
			under = []uint8{ids.DiffState, ids.DiffSync}
		}
		snapshot := c.build(t, diff)
		want, encoded = snapshot, newest.AppendSnapshot(nil, snapshot)
		got, err = newest.Snapshot(c.Payload, diff)
	case "input":
		var bundle []foxwire.Snapshot
		for _, spelt := range c.Snapshots {
			bundle = append(bundle, spelt.build(t, false))
		}
		under, want, encoded = []uint8{ids.Input}, bundle, newest.AppendBundle(nil, bundle)
		got, err = newest.Bundle(c.Payload)
	default:
		t.Fatalf("unknown kind %q", c.Kind)
	}
	must(t, err)
	same(t, got, want)
	same(t, encoded, c.Payload)
	same(t, slices.Contains(under, c.Command), true)
}

func conformCarriage(t *testing.T, c commandCase) {
	var scene godotwire.Codec
	same(t, scene.Append(nil, &godotwire.Packet{Kind: godotwire.Raw, Data: foxwire.AppendRaw(nil, c.Command, c.Payload)}), c.Raw)
	raw, err := scene.Decode(c.Raw)
	must(t, err)
	id, payload, _ := foxwire.CutRaw(raw.Data)
	same(t, append([]byte{id}, payload...), append([]byte{c.Command}, c.Payload...))

	call, err := scene.Decode(c.RPC)
	must(t, err)
	var args []any
	var again []byte
	for rest := call.Data; len(rest) > 0; {
		value, n, err := variant.Codec{}.DecodeCompact(rest)
		must(t, err)
		args, rest = append(args, value), rest[n:]
		again, err = variant.Codec{}.AppendCompact(again, value)
		must(t, err)
	}
	id, payload, err = commandOf(args)
	must(t, err)
	same(t, append([]byte{id}, payload...), append([]byte{c.Command}, c.Payload...))
	same(t, scene.Append(nil, &godotwire.Packet{Kind: godotwire.Call, Node: 1, MethodID: call.MethodID, Count: 2, Data: again}), c.RPC)
}

type schemaCase struct {
	Schema string
	Value  json.RawMessage
	Size   int
	Hex    vectors.Hex `json:"hex_derived"`
}

func TestConformanceSchemas(t *testing.T) {
	vectors.Each(t, vectors.NetfoxSchemas, func(t *testing.T, c schemaCase) {
		var data []byte
		switch c.Schema {
		case "netref":
			data = newest.AppendRef(nil, refOf(t, c.Value))
			r := newest.Read(data)
			same(t, r.Ref(), refOf(t, c.Value))
		case "varbits":
			var bits []int
			must(t, json.Unmarshal(c.Value, &bits))
			mask := foxwire.NewMask(nil, len(bits))
			for i, bit := range bits {
				if bit != 0 {
					mask.Set(i)
				}
			}
			data = mask
			r := newest.Read(data)
			read := r.Mask()
			for i, bit := range bits {
				same(t, read.Has(i), bit != 0)
			}
		default:
			data = conformSchema(t, c)
		}
		if same(t, len(data), c.Size); c.Hex != nil {
			same(t, data, c.Hex)
		}
	})
}

func conformSchema(t *testing.T, c schemaCase) []byte {
	schema, err := ParseSchema(c.Schema)
	must(t, err)
	var value any
	// Zeros show which type a schema has. Those that they do not suit have values that say so themselves.
	switch model, _, _ := schema.Decode(make([]byte, 128)); model.(type) {
	case nil, []any:
		value = loose(t, c.Value)
	case variant.Dictionary:
		pairs := variant.Dictionary{}
		for _, pair := range loose(t, c.Value).([]any) {
			pairs = append(pairs, variant.Pair{Key: pair.([]any)[0], Value: pair.([]any)[1]})
		}
		value = pairs
	default:
		value, err = values.Like(model, c.Value)
		must(t, err)
	}
	data, err := schema.Append(nil, value)
	must(t, err)
	got, n, err := schema.Decode(data)
	if err != nil || n != len(data) || !near(reflect.ValueOf(got), reflect.ValueOf(value), tolerance(c.Schema)) {
		t.Errorf("%#v came back as %#v from %d bytes, %v", value, got, n, err)
	}
	return data
}

func loose(t *testing.T, text json.RawMessage) any {
	var typed values.Value
	var items []json.RawMessage
	switch n, err := strconv.ParseInt(string(text), 10, 64); {
	case err == nil:
		return n
	case text[0] == '{':
		must(t, json.Unmarshal(text, &typed))
	case json.Unmarshal(text, &items) == nil:
		list := []any{}
		for _, item := range items {
			list = append(list, loose(t, item))
		}
		return list
	default:
		must(t, json.Unmarshal(text, &typed.Go))
	}
	return typed.Go
}

// tolerance is one step of a schema that truncates, and otherwise about that of its floats.
func tolerance(schema string) float64 {
	steps := float64(math.MaxUint32)
	if strings.Contains(schema, "8") {
		steps = math.MaxUint8
	} else if strings.Contains(schema, "16") {
		steps = math.MaxUint16
	}
	for name, span := range map[string]float64{"ufrac": 1, "sfrac": 2, "degrees": 360, "radians": 2 * math.Pi} {
		if strings.Contains(schema, name) {
			return 1.001 * span / steps
		}
	}
	if steps == math.MaxUint16 {
		return 3e-3
	}
	return 1e-6
}

func near(a, b reflect.Value, within float64) bool {
	switch {
	case !a.IsValid() || !b.IsValid() || a.Type() != b.Type():
		return a.IsValid() == b.IsValid() && !a.IsValid()
	case a.CanFloat():
		return a.Float() == b.Float() || math.Abs(a.Float()-b.Float()) <= within
	case a.Kind() == reflect.Struct:
		for i := range a.NumField() {
			if !near(a.Field(i), b.Field(i), within) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(a.Interface(), b.Interface())
}
