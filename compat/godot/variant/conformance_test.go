package variant_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
	"github.com/tickwire/tickwire/compat/godot/internal/vectors/values"
	"github.com/tickwire/tickwire/compat/godot/netfox"
	"github.com/tickwire/tickwire/compat/godot/variant"
)

var godot3, godot4 = variant.Codec{Version: variant.Godot3}, variant.Codec{}

// conform requires that data decodes to a value, that no part of it does, and that the value encodes to clean.
func conform(t *testing.T, c variant.Codec, value any, data, clean []byte) {
	t.Helper()
	if got, n, err := c.Decode(data); err != nil || n != len(data) || !values.Equal(got, value) {
		t.Errorf("%v: decoded %#v from %d bytes, %v; want %#v", c.Version, got, n, err, value)
	}
	if got, err := c.Append(nil, value); err != nil || !bytes.Equal(got, clean) {
		t.Errorf("%v: encoded %x, %v; want %x", c.Version, got, err, clean)
	}
	for n := range data {
		if _, _, err := c.Decode(data[:n]); err == nil {
			t.Errorf("%v: the first %d bytes decode", c.Version, n)
		}
	}
}

func TestConformanceGodot3(t *testing.T) {
	vectors.Each(t, vectors.VariantGodot3, func(t *testing.T, c struct {
		Kind   string
		Value  values.Value
		Three  vectors.Hex `json:"godot3_hex"`
		Padded vectors.Hex `json:"godot3_hex_zero_padded"`
		Four   vectors.Hex `json:"godot4_hex_derived"`
	}) {
		if c.Kind != "" {
			t.Fatalf("unknown kind %q", c.Kind)
		}
		if c.Padded == nil {
			c.Padded = c.Three
		}
		if conform(t, godot3, c.Value.Go, c.Three, c.Padded); c.Four != nil {
			conform(t, godot4, c.Value.Go, c.Four, c.Four)
		}
	})
}

func TestConformanceGodot4(t *testing.T) {
	vectors.Each(t, vectors.VariantGodot4, func(t *testing.T, c struct {
		Kind, Type, Why string
		Value           json.RawMessage
		Hex             vectors.Hex
	}) {
		switch c.Kind {
		case "variant":
			var value values.Value
			if err := json.Unmarshal(c.Value, &value); err != nil {
				t.Fatal(err)
			}
			conform(t, godot4, value.Go, c.Hex, c.Hex)
		case "variant_error":
			if got, _, err := godot4.Decode(c.Hex); err == nil {
				t.Errorf("decoded %#v, despite: %s", got, c.Why)
			}
		case "scalar":
			text := strings.Trim(string(c.Value), `"`)
			var value any = values.Number(text).Float()
			if n, ok := new(big.Int).SetString(text, 10); ok && !strings.HasPrefix(c.Type, "f") {
				value = int64(n.And(n, new(big.Int).SetUint64(1<<64-1)).Uint64())
			}
			conformScalar(t, strings.NewReplacer("u", "uint", "i", "int", "f", "float").Replace(c.Type), value, c.Hex)
		default:
			t.Fatalf("unknown kind %q", c.Kind)
		}
	})
}

// conformScalar goes through netfox's schemas, which are StreamPeer's writers.
func conformScalar(t *testing.T, name string, value any, data []byte) {
	t.Helper()
	schema, err := netfox.ParseSchema(name)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := schema.Append(nil, value); err != nil || !bytes.Equal(got, data) {
		t.Errorf("encoded %x, %v; want %x", got, err, data)
	}
	// What was truncated or wrapped does not come back, so what does must give the same bytes.
	got, n, err := schema.Decode(data)
	if again, _ := schema.Append(nil, got); err != nil || n != len(data) || !bytes.Equal(again, data) {
		t.Errorf("decoded %#v from %d bytes, %v", got, n, err)
	}
}

func TestConformanceStreamPeer(t *testing.T) {
	schemas := map[string]string{"put_utf8_string": "string", "put_half": "float16", "put_float": "float32", "put_double": "float64"}
	for _, bits := range []string{"8", "16", "32", "64"} {
		schemas["put_"+bits], schemas["put_u"+bits] = "int"+bits, "uint"+bits
	}
	vectors.Each(t, vectors.StreamPeer, func(t *testing.T, c struct {
		Call  string
		Value values.Value
		Hex   vectors.Hex
	}) {
		switch {
		case c.Call == "put_var" && len(c.Hex) >= 4 && int(binary.LittleEndian.Uint32(c.Hex)) == len(c.Hex)-4:
			conform(t, godot3, c.Value.Go, c.Hex[4:], c.Hex[4:])
		case schemas[c.Call] != "":
			conformScalar(t, schemas[c.Call], c.Value.Go, c.Hex)
		default:
			t.Fatalf("unknown call %q, or a wrong length", c.Call)
		}
	})
}
