package tickwire

import (
	"reflect"
	"unsafe"
)

// valueType is all that a column needs of its Go type. Columns are not generic, because Go
// compiles a generic type's methods again for each type, in each package that can reach it.
type valueType struct {
	goType reflect.Type
	size   uintptr
	// alloc returns the first of some zero values in a row.
	alloc func(n int) unsafe.Pointer
	copy  func(to, from unsafe.Pointer)
	clear func(value unsafe.Pointer)
}

func valueTypeOf[T any]() valueType {
	return valueType{
		goType: reflect.TypeFor[T](), size: reflect.TypeFor[T]().Size(),
		alloc: func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) },
		copy:  func(to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) },
		clear: func(value unsafe.Pointer) { *(*T)(value) = *new(T) },
	}
}

// nth returns one of the values in a row.
func (t *valueType) nth(first unsafe.Pointer, n uintptr) unsafe.Pointer {
	return unsafe.Add(first, n*t.size)
}

// borrow returns a plain copy that lasts until it is given back.
func (c *column) borrow(value unsafe.Pointer) (copied unsafe.Pointer) {
	if n := len(c.spare); n > 0 {
		copied, c.spare = c.spare[n-1], c.spare[:n-1]
	} else {
		copied = c.alloc(1)
	}
	c.copy(copied, value)
	return copied
}

func (c *column) giveBack(value unsafe.Pointer) {
	c.clear(value)
	c.spare = append(c.spare, value)
}

// deepen makes a plain copy deep.
func (c *column) deepen(value unsafe.Pointer) unsafe.Pointer {
	if c.shares {
		c.store.unshare(value)
	}
	return value
}

// handOut returns a value that shares nothing with another, for the game to copy at once.
func (c *column) handOut(value unsafe.Pointer) unsafe.Pointer {
	if c.shares {
		return c.deepCopy(c.handed, value)
	}
	return value
}

func (c *column) deepCopy(to, from unsafe.Pointer) unsafe.Pointer {
	c.copy(to, from)
	return c.deepen(to)
}
