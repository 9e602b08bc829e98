package ryzomwire

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// A Cookie admits a user.
type Cookie struct {
	Address, Key, User uint32
}

// NoUser is each word of what a client sends when it has no cookie.
const NoUser = 0xDEADBEEF

// The error leaves the text out, which may be a secret with a slip in it.
var errCookie = errors.New(`a cookie is three hexadecimal numbers of 8 digits joined by "|", as in 0A1B2C3D|4E5F6071|00000007`)

// ParseCookie reads the text form, in either case. An empty text is the zero Cookie.
func ParseCookie(text string) (Cookie, error) {
	if text = strings.TrimSpace(text); text == "" {
		return Cookie{}, nil
	}
	var words [3]uint32
	fields := strings.Split(text, "|")
	if len(fields) != len(words) {
		return Cookie{}, errCookie
	}
	for i, field := range fields {
		word, err := strconv.ParseUint(field, 16, 32)
		if err != nil || len(field) != 8 {
			return Cookie{}, errCookie
		}
		words[i] = uint32(word)
	}
	return Cookie{words[0], words[1], words[2]}, nil
}

func (c Cookie) String() string { return fmt.Sprintf("%08X|%08X|%08X", c.Address, c.Key, c.User) }

func (c Cookie) Write(w *bitstream.Writer) {
	w.U32(c.Address)
	w.U32(c.Key)
	w.U32(c.User)
}

// Decode reads one cookie.
func (c *Cookie) Decode(r *bitstream.Reader, t *trace.Trace) error {
	d := decoder{r: r, t: t}
	*c = d.cookie()
	return r.Err()
}

func (d *decoder) cookie() Cookie {
	d.t.Open("cookie", d.r.Offset())
	defer d.t.Close()
	return Cookie{d.u32("address"), d.u32("key"), d.u32("user")}
}
