package sandbox

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// kept lists what stays of the standard library, so that a later version of it adds nothing.
var kept = map[string]string{
	"_G":     "_G _VERSION assert error getmetatable ipairs math next pairs rawequal rawget rawset select setmetatable string table tonumber tostring type unpack",
	"string": "__index byte char len lower rep reverse sub upper",
	"table":  "getn insert maxn remove sort",
	"math":   "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi pow rad random sin sinh sqrt tan tanh",
}

func (b *Box) openLibrary() {
	l := b.State
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable, lua.OpenMath} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	library := func(name string) *lua.LTable { return l.GetGlobal(name).(*lua.LTable) }
	for name, list := range kept {
		table, names := library(name), strings.Fields(list)
		table.ForEach(func(key, _ lua.LValue) {
			if !slices.Contains(names, key.String()) {
				table.RawSet(key, lua.LNil)
			}
		})
	}
	base, text, table := library("_G"), library("string"), library("table")
	l.SetFuncs(text, map[string]lua.LGFunction{"format": b.format, "find": b.find, "match": b.match, "gmatch": b.gmatch, "gsub": b.gsub})
	l.SetFuncs(base, map[string]lua.LGFunction{"pcall": b.pcall, "xpcall": b.xpcall})
	l.SetFuncs(table, map[string]lua.LGFunction{"concat": b.concat})
	for _, name := range []string{"char", "lower", "reverse", "sub", "upper", "format", "find", "match", "gsub"} {
		b.wrap(text, name, func(*lua.LState) {})
	}
	b.wrap(text, "rep", func(l *lua.LState) {
		b.checkText(l, len(l.CheckString(1))*min(max(l.CheckInt(2), 0), maxText+1))
	})
	b.wrap(table, "insert", func(l *lua.LState) {
		if l.GetTop() > 2 {
			b.checkKey(l, lua.LNumber(l.CheckInt(2)))
		}
	})
	b.wrap(table, "sort", b.stepSort)
	b.wrap(base, "rawset", func(l *lua.LState) { b.checkKey(l, l.Get(2)) })
	b.wrap(base, "setmetatable", func(l *lua.LState) { l.CheckTable(1) })
	// An error's message can repeat a string of the script's.
	b.wrap(base, "pcall", func(*lua.LState) {})
	b.wrap(base, "xpcall", func(*lua.LState) {})
	text.RawSetString("__metatable", lua.LString("locked"))
}

// wrap has a function's arguments checked, and the strings that it returns.
func (b *Box) wrap(library *lua.LTable, name string, check func(l *lua.LState)) {
	function := library.RawGetString(name).(*lua.LFunction)
	inner := function.GFunction
	function.GFunction = func(l *lua.LState) int {
		check(l)
		results := inner(l)
		for i := -results; i < 0; i++ {
			if text, ok := l.Get(i).(lua.LString); ok {
				l.Replace(i, b.own(l, string(text)))
			}
		}
		return results
	}
}

// own copies text, since a part of a string would keep the whole of it alive unweighed.
func (b *Box) own(l *lua.LState, text string) lua.LString {
	b.checkText(l, len(text))
	b.Charge(len(text))
	return lua.LString(strings.Clone(text))
}

// stepSort gives table.sort a comparison at which it can be stopped.
func (b *Box) stepSort(l *lua.LState) {
	l.CheckTable(1)
	less := l.OptFunction(2, nil)
	l.SetTop(1)
	l.Push(l.NewFunction(func(l *lua.LState) int {
		if b.Step(); less == nil {
			l.Push(lua.LBool(l.LessThan(l.Get(1), l.Get(2))))
		} else {
			l.Insert(less, 1)
			l.Call(2, 1)
		}
		return 1
	}))
}

func (b *Box) concat(l *lua.LState) int {
	list, separator := l.CheckTable(1), l.OptString(2, "")
	var text strings.Builder
	for i, last := l.OptInt(3, 1), l.OptInt(4, list.Len()); i <= last; i++ {
		item := list.RawGetInt(i)
		if !lua.LVCanConvToString(item) {
			l.RaiseError("table.concat needs strings or numbers, and item %d is %v", i, item.Type())
		}
		if text.WriteString(lua.LVAsString(item)); i < last {
			text.WriteString(separator)
		}
		b.checkText(l, text.Len())
	}
	l.Push(b.own(l, text.String()))
	return 1
}

var verb = regexp.MustCompile(`^%[-+ #0]{0,5}\d{0,2}(\.\d{0,2})?[%cdioxXeEfgGqs]`)

func (b *Box) format(l *lua.LState) int {
	var text strings.Builder
	rest := l.CheckString(1)
	for argument := 2; strings.Contains(rest, "%"); {
		at := strings.IndexByte(rest, '%')
		found := verb.FindString(rest[at:min(at+12, len(rest))])
		if found == "" {
			l.RaiseError("string.format cannot read %.12q; a width has at most two digits", rest[at:])
		}
		if text.WriteString(rest[:at]); strings.HasSuffix(found[1:], "%") {
			text.WriteByte('%')
		} else {
			text.WriteString(formatOne(l, found, argument))
			argument++
		}
		b.checkText(l, text.Len())
		rest = rest[at+len(found):]
	}
	l.Push(lua.LString(text.String() + rest))
	return 1
}

func formatOne(l *lua.LState, verb string, argument int) string {
	switch verb[len(verb)-1] {
	case 's', 'q':
		return fmt.Sprintf(verb, l.ToStringMeta(l.CheckAny(argument)).String())
	case 'e', 'E', 'f', 'g', 'G':
		return fmt.Sprintf(verb, float64(l.CheckNumber(argument)))
	default:
		return fmt.Sprintf(strings.Replace(verb, "i", "d", 1), int64(l.CheckNumber(argument)))
	}
}
