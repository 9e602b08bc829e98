// Package save turns worlds and the host's records into bytes that later versions of
// a game can read. docs/save-format.md describes them.
package save

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/fxamacker/cbor/v2"
)

var (
	// ErrDamaged is matched by the error for bytes that this package did not write so.
	ErrDamaged = errors.New("the data is damaged")
	// ErrNewer is matched by the error for bytes from a later engine or game.
	ErrNewer = errors.New("the data was written by a newer version")
)

const (
	magic         = "TWSV"
	formatVersion = 1

	// The header is the magic, the version, the kind's length and the body's.
	versionAt, kindSizeAt, bodySizeAt, headerSize = 4, 5, 6, 10
	checksumSize                                  = 4
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)

	toCBOR = must(cbor.EncOptions{Sort: cbor.SortBytewiseLexical, Time: cbor.TimeRFC3339Nano}.EncMode())
	// The library checks that all which a count promises is there before it allocates.
	fromCBOR = must(cbor.DecOptions{
		MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32, MaxNestedLevels: 2 * maxTypeDepth,
		DupMapKey: cbor.DupMapKeyEnforcedAPF, IndefLength: cbor.IndefLengthForbidden, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode())
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

func newerFormat(version uint64) error {
	return fmt.Errorf("%w of tickwire: it has format %d, and this one reads %d", ErrNewer, version, formatVersion)
}

// Seal puts a plain struct in an envelope that says what it is and shows any damage.
func Seal(kind string, v any) ([]byte, error) {
	if kind == "" || len(kind) > math.MaxUint8 {
		return nil, fmt.Errorf("the kind %q must have 1 to %d bytes", kind, math.MaxUint8)
	}
	body, err := toCBOR.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("encoding a %s: %w", kind, err)
	}
	if uint64(len(body)) > math.MaxUint32 {
		return nil, fmt.Errorf("a %s of %d bytes is past the limit of 4 GiB", kind, len(body))
	}
	data := make([]byte, 0, headerSize+len(kind)+len(body)+checksumSize)
	data = append(append(data, magic...), formatVersion, byte(len(kind)))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(body)))
	data = append(append(data, kind...), body...)
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli)), nil
}

// Open reads what [Seal] wrote into the struct that v points to. Its errors match
// [ErrDamaged] or [ErrNewer].
func Open(data []byte, kind string, v any) error {
	switch {
	case len(data) == 0:
		return damaged("it is empty")
	case !bytes.HasPrefix([]byte(magic), data[:min(len(data), len(magic))]):
		return damaged("it does not start with %q, as all that tickwire stores does", magic)
	case len(data) < headerSize:
		return damaged("it is truncated to %d bytes", len(data))
	}
	bodyAt := headerSize + int(data[kindSizeAt])
	size := uint64(bodyAt) + uint64(binary.LittleEndian.Uint32(data[bodySizeAt:])) + checksumSize
	end := len(data) - checksumSize
	// Every version ends in this checksum, so a flipped bit is never taken for a newer one.
	intact := crc32.Checksum(data[:end], castagnoli) == binary.LittleEndian.Uint32(data[end:])
	switch version := data[versionAt]; {
	case intact && version > formatVersion:
		return newerFormat(uint64(version))
	case uint64(len(data)) < size:
		return damaged("it is truncated to %d of its %d bytes", len(data), size)
	case uint64(len(data)) > size:
		return damaged("it has %d bytes, and should end after %d", len(data), size)
	case !intact:
		return damaged("its checksum does not match")
	case version != formatVersion:
		return damaged("there is no format %d", version)
	case string(data[headerSize:bodyAt]) != kind:
		return damaged("it is of the kind %q, not %q", data[headerSize:bodyAt], kind)
	}
	if err := fromCBOR.Unmarshal(data[bodyAt:end], v); err != nil {
		return damaged("%v", err)
	}
	return nil
}
