package foxwire

import (
	"fmt"

	"github.com/tickwire/tickwire/compat/godot/variant"
)

// Pong answers a ping. Its times are the server's, in seconds.
type Pong struct {
	Sample         int64
	Received, Sent float64
}

// clockCodec has room for a pong, which is the largest.
var clockCodec = variant.Codec{MaxSize: 64}

func encode(value any) []byte {
	payload, _ := clockCodec.Append(nil, value) // numbers always encode
	return payload
}

// EncodePing returns a ping's payload.
func EncodePing(sample int64) []byte { return encode(sample) }

// EncodeTime returns the payload that sets a client's time.
func EncodeTime(seconds float64) []byte { return encode(seconds) }

// EncodePong returns a pong's payload.
func EncodePong(p Pong) []byte { return encode([]any{p.Sample, p.Received, p.Sent}) }

// DecodePing returns a ping's sample number.
func DecodePing(payload []byte) (sample int64, err error) {
	err = clockCodec.Unmarshal(payload, &sample)
	return sample, err
}

// DecodeTime undoes EncodeTime.
func DecodeTime(payload []byte) (seconds float64, err error) {
	err = clockCodec.Unmarshal(payload, &seconds)
	return seconds, err
}

// DecodePong undoes EncodePong.
func DecodePong(payload []byte) (p Pong, err error) {
	parts := [...]any{&p.Sample, &p.Received, &p.Sent}
	var values [len(parts)]any
	if err := clockCodec.Unmarshal(payload, &values); err != nil {
		return Pong{}, err
	}
	for i, part := range parts {
		if err := variant.Convert(values[i], part); err != nil {
			return Pong{}, fmt.Errorf("element %d: %w", i, err)
		}
	}
	return p, nil
}
