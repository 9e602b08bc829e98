package save

import (
	"encoding"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickwire/tickwire/internal/snapshot"
)

const migrateAdvice = "convert it with Game.Migrate"

// reader unpacks values. Its first error stays, and then it reads zeros.
type reader struct {
	data []byte
	// unclaimed is how many more items counts may announce. Each item starts at a byte of its own,
	// so nested counts cannot claim the same bytes over again.
	unclaimed int
	depth     int
	err       error
}

func newReader(data []byte) reader { return reader{data: data, unclaimed: len(data)} }

func (r *reader) fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

var (
	errShort = damaged("its values end too soon")
	errDeep  = damaged("its values are nested more than %d deep", maxValueDepth)
)

// finish returns the first error, if all should have been read by now.
func (r *reader) finish() error {
	if len(r.data) > 0 {
		r.fail(damaged("%d bytes follow its values", len(r.data)))
	}
	return r.err
}

func (r *reader) uint() uint64 {
	n, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.fail(errShort)
		return 0
	}
	r.data = r.data[size:]
	return n
}

func (r *reader) upTo(limit uint64) uint64 {
	n := r.uint()
	if n > limit {
		r.fail(damaged("it has %d where at most %d can be", n, limit))
		return 0
	}
	return n
}

func (r *reader) int() int64 {
	n := r.uint()
	return int64(n>>1) ^ -int64(n&1)
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.data)) {
		r.fail(errShort)
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) bits32() uint32 {
	if b := r.take(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

func (r *reader) bits64() uint64 { return uint64(r.bits32()) | uint64(r.bits32())<<32 }

func (r *reader) handle() snapshot.Handle {
	return snapshot.Handle{Index: uint32(r.upTo(math.MaxUint32)), Generation: uint32(r.upTo(math.MaxUint32))}
}

// count returns how many items a list or map has, or -1 if it is nil.
func (r *reader) count() int {
	n := r.uint()
	if n == 0 || !r.claim(n-1) {
		return -1
	}
	return int(n - 1)
}

func (r *reader) claim(items uint64) bool {
	if items > uint64(min(r.unclaimed, len(r.data))) {
		r.fail(errShort)
		return false
	}
	r.unclaimed -= int(items)
	return true
}

// enter reports whether to go into a struct, list or map. If so, the caller lowers depth again.
func (r *reader) enter() bool {
	if r.depth == maxValueDepth {
		r.fail(errDeep)
	}
	if r.err == nil {
		r.depth++
	}
	return r.err == nil
}

// value fills a zero value whose type is described as it was when written.
func (r *reader) value(c *codec, p unsafe.Pointer) {
	switch c.kind {
	case kindBool:
		*(*bool)(p) = r.upTo(1) == 1
	case kindInt:
		if n := r.int(); !storeInt(p, c.size, n) {
			r.fail(c.misfit(n))
		}
	case kindUint:
		if n := r.uint(); !storeUint(p, c.size, n) {
			r.fail(c.misfit(n))
		}
	case kindFloat32:
		*(*uint32)(p) = r.bits32()
	case kindFloat64:
		*(*uint64)(p) = r.bits64()
	case kindString:
		*(*string)(p) = string(r.take(r.uint()))
	case kindMarshaled:
		if data := r.take(r.uint()); r.err == nil {
			if err := c.unmarshal(p, data); err != nil {
				r.fail(err)
			}
		}
	case kindEntity:
		*(*snapshot.Handle)(p) = r.handle()
	case kindConst:
		*(*uint16)(p) = uint16(r.upTo(math.MaxUint16))
	default:
		if r.enter() {
			r.composite(c, p)
			r.depth--
		}
	}
}

func (r *reader) composite(c *codec, p unsafe.Pointer) {
	if c.kind == kindStruct {
		if len(c.fields) == 0 {
			r.upTo(0)
		}
		for i := range c.fields {
			r.value(c.fields[i].codec, unsafe.Add(p, c.fields[i].offset))
		}
		return
	}
	n := r.count()
	if n < 0 {
		return
	}
	if c.kind == kindMap {
		r.entries(c, p, n)
		return
	}
	switch first, err := c.makeItems(p, n); {
	case err != nil:
		r.fail(err)
	case c.kind == kindBytes:
		copy(unsafe.Slice((*byte)(first), n), r.take(uint64(n)))
	default:
		for i := 0; i < n && r.err == nil; i++ {
			r.value(c.elem, c.elem.nth(first, i))
		}
	}
}

func (r *reader) entries(c *codec, p unsafe.Pointer, n int) {
	m := reflect.MakeMapWithSize(c.goType, n)
	if c.at(p).Set(m); n == 0 {
		return
	}
	key, elem := reflect.New(c.key.goType), reflect.New(c.elem.goType)
	for i := 0; i < n && r.err == nil; i++ {
		key.Elem().SetZero()
		elem.Elem().SetZero()
		r.value(c.key, key.UnsafePointer())
		r.value(c.elem, elem.UnsafePointer())
		m.SetMapIndex(key.Elem(), elem.Elem())
	}
}

// makeItems gives a zero list room for n items, and returns where they start.
func (c *codec) makeItems(p unsafe.Pointer, n int) (unsafe.Pointer, error) {
	switch {
	case c.length < 0:
		slice := reflect.MakeSlice(c.goType, n, n)
		c.at(p).Set(slice)
		return slice.UnsafePointer(), nil
	case n > c.length:
		return nil, c.errorf("the %d stored items do not fit %v; %s", n, c.goType, migrateAdvice)
	}
	return p, nil
}

func (c *codec) unmarshal(p unsafe.Pointer, data []byte) error {
	err := guard(func() error {
		return reflect.NewAt(c.goType, p).Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(slices.Clone(data))
	})
	if err != nil {
		return c.errorf("%v refuses what is stored (%w); %s", c.goType, err, migrateAdvice)
	}
	return nil
}

func (c *codec) misfit(number any) error {
	return c.errorf("the stored %v does not fit %v; %s", number, c.goType, migrateAdvice)
}

// storeUint and storeInt report whether the number fits.
func storeUint(p unsafe.Pointer, size uintptr, n uint64) bool {
	switch size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint64)(p) = n
	}
	return n>>(8*size) == 0
}

func storeInt(p unsafe.Pointer, size uintptr, n int64) bool {
	storeUint(p, size, uint64(n))
	return loadInt(p, size) == n
}
