package value

import (
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"

	"github.com/tickwire/tickwire/internal/schema"
)

// parseBytes takes base64 in either alphabet, padded or not, on any number of lines.
func parseBytes(loose any) ([]byte, bool) {
	text, ok := loose.(string)
	text = strings.NewReplacer("-", "+", "_", "/", " ", "").Replace(strings.TrimRight(text, "=\r\n "))
	data, err := base64.RawStdEncoding.DecodeString(text)
	return data, ok && err == nil
}

// guarded calls a game's own method.
func guarded(call func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("its type's code panicked: %v", r)
		}
	}()
	return call()
}

func marshal(v reflect.Value, sort Sort) (data []byte, err error) {
	pointer := addressable(v).Addr().Interface()
	err = guarded(func() (err error) {
		if sort == Text {
			data, err = pointer.(encoding.TextMarshaler).MarshalText()
		} else if appender, ok := pointer.(encoding.BinaryAppender); ok {
			data, err = appender.AppendBinary(nil)
		} else {
			data, err = pointer.(encoding.BinaryMarshaler).MarshalBinary()
		}
		return err
	})
	return data, err
}

// setCodec sets a value of a type that decodes itself.
func (p Place) setCodec(loose any) error {
	fresh := reflect.New(p.Value.Type())
	err := guarded(func() error {
		if text, ok := textOf(loose); ok && p.Sort() == Text {
			return fresh.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
		}
		data, ok := parseBytes(loose)
		switch {
		case !ok:
			return fmt.Errorf("it takes a %v, as %s", p.Value.Type(), map[Sort]string{Text: "text", Binary: "base64"}[p.Sort()])
		case len(data) == 0:
			return nil
		}
		return fresh.Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(data)
	})
	if err != nil {
		return p.errorf("cannot be %s: %.200v", show(loose), err)
	}
	p.Value.Set(fresh.Elem())
	switch {
	case p.Type == nil:
	case p.Type.Kind == schema.Codec:
		data, err := marshal(p.Value, Binary)
		if err != nil {
			return p.errorf("cannot be %s: %.200v", show(loose), err)
		}
		return p.checkLength(len(data), "bytes")
	case p.Value.CanInt():
		return p.setInteger(p.Value.Int())
	case p.Value.CanUint():
		return p.setInteger(p.Value.Uint())
	case p.Value.CanFloat():
		return p.setFloat(p.Value.Float())
	case p.Type.Kind == schema.String:
		return p.checkLength(p.Value.Len(), "bytes")
	}
	return nil
}
