package sandbox

import (
	"context"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

func run(ctx context.Context, b *Box, code string, limit time.Duration) (string, error) {
	var results []string
	err := b.Run(ctx, code, limit, func(l *lua.LState) int {
		for i := range l.GetTop() {
			results = append(results, l.Get(i+1).String())
		}
		return 0
	})
	return strings.Join(results, "|"), err
}

func TestOrdinaryLuaIsUnchanged(t *testing.T) {
	b := New()
	for code, want := range map[string]string{
		"\ufeff1 + 1, 'a' .. 1 .. 'b'\r\n":                                                                        "2|a1b",
		`local function two() return 1, 2 end local function f() return two() end return f()`:                     "1|2",
		`local function two() return 1, 2 end local t = {[two()] = 'a'} t[two()] = t[1] .. 'b' return t[1], t[2]`: "ab|nil",
		`local t, i = {}, 1 i, t[i] = 2, 'x' return t[1], i`:                                                      "x|2",
		`local t = {1, 2} t[1], t[2] = t[2], t[1] return unpack(t)`:                                               "2|1",
		`setmetatable({}, {__concat = function() return 7 end}) .. 'a'`:                                           "7",
		`local t = {} t[1e9] = 1 t[-5] = 2 t[6e7 + 0.5] = 3 return t[1e9], #t`:                                    "1|0",
		`local t = {3, 1, 2} table.sort(t) return table.concat(t, ',')`:                                           "1,2,3",
		`local t = {3, 1, 2} table.sort(t, function(a, b) return a > b end) return table.concat(t, '', 2)`:        "21",
		`('%5.2f|%-3d|%x|%s|%q|%%|%i'):format(1, 2, 255, true, 'a', 4.5)`:                                         ` 1.00|2  |ff|true|"a"|%|4`,
		`pcall(error, 'x', 0)`:                                       "false|x",
		`('ab'):rep(2):upper():sub(2)`:                               "BAB",
		`('hello world'):find('o w')`:                                "5|7",
		`('a.b'):find('.', 1, true)`:                                 "2|2",
		`('abcabc'):find('(b)()', -3)`:                               "5|5|b|6",
		`('abc'):find('^b')`:                                         "nil",
		`('  key = some value  '):match('^%s*(%w+)%s*=%s*(.-)%s*$')`: "key|some value",
		`('f(a(b)c) d'):match('%b()')`:                               "(a(b)c)",
		`([[say "hi" 'x']]):match('(["\'])(.-)%1')`:                  `"|hi`,
		`('a]-z^9'):match('[]%-]+'), ('a]-z^9'):match('[^%a%p]'), ('A_b'):match('%L+')`:                                             "]-|9|A_",
		`('color'):match('colou?r$'), ('a$b'):match('a$b')`:                                                                         "color|a$b",
		`('THE (quick) fox'):gsub('%f[%a]%a', '<%0>')`:                                                                              "<T>HE (<q>uick) <f>ox|3",
		`('abc'):gsub('', '-')`:                                                                                                     "-a-b-c-|4",
		`('aaa'):gsub('^a', 'b')`:                                                                                                   "baa|1",
		`('one two'):gsub('(%w+) (%w+)', '%2 %1 100%%')`:                                                                            "two one 100%|1",
		`('$a $b $a'):gsub('%$(%w)', {a = 1}, 2)`:                                                                                   "1 $b $a|2",
		`('ab'):gsub('.', string.byte)`:                                                                                             "9798|2",
		`local s = '' for k, v in ('a=1, b=2'):gmatch('(%w)=(%w)') do s = s .. v .. k end return s`:                                 "1a2b",
		`local n = 0 for i = 1, 1000 do n = n + #(('x'):rep(1e5) .. i) end return n`:                                                "100002893",
		`local n = 0 local function f() n = n + 1 error('x') end for i = 1, 3 do pcall(f) end return n`:                             "3",
		`local n, f = 0 xpcall(function() local k = 5 f = function() return k end error() end, function() n = 1 end) return n, f()`: "1|5",
		`select(2, xpcall(function() error({7}) end, function(e) return e[1] end)), pcall(math.max, 1, 2)`:                          "7|true|2",
	} {
		if got, err := run(t.Context(), b, code, time.Minute); got != want || err != nil {
			t.Errorf("%s\ngave %q, %v; want %q", code, got, err, want)
		}
	}
}

func TestThereIsNoWayOut(t *testing.T) {
	b := New()
	for _, name := range strings.Fields(`io os debug package require module load loadstring loadfile dofile getfenv setfenv
		newproxy collectgarbage coroutine channel _printregs string.dump string.gfind ('').dump math.randomseed`) {
		if got, err := run(t.Context(), b, name, time.Minute); got != "nil" {
			t.Errorf("%s is %q, %v", name, got, err)
		}
	}
	got, _ := run(t.Context(), b, `_G['(text)'] = tostring return getmetatable(''), (pcall(setmetatable, 1, {})),
		(pcall(function() local s = ('x'):rep(2e5) return s .. s end))`, time.Minute)
	if got != "locked|false|false" {
		t.Error(got)
	}
}

func TestWhatWouldNeverEndIsStopped(t *testing.T) {
	for _, code := range []string{
		`while true do end`,
		`::again:: goto again`,
		`while true do pcall(function() while true do end end) end`,
		`local function spin() while true do end end while true do xpcall(spin, spin) end`,
		`local function f() for i = 1, 9 do pcall(f) end end f()`,
		`('a'):rep(40):find(('a*'):rep(40) .. 'b')`,
		`('a'):rep(1e5):gsub('.-.-.-b', '')`,
		`for _ in ('('):rep(2e5):gmatch('.*%b()') do end`,
		`local s, t = ('a'):rep(2e5), {} for i = 1, 1e5 do t[i] = s end while true do table.sort(t) end`,
	} {
		b := New()
		if _, err := run(t.Context(), b, code, 30*time.Millisecond); err == nil || !strings.Contains(err.Error(), "stopped after 30ms") {
			t.Errorf("%s: %v", code, err)
		}
		if got, err := run(t.Context(), b, "1", time.Minute); got != "1" {
			t.Errorf("after %s: %v", code, err)
		}
	}
}

func TestWhatWouldGrowIsRefused(t *testing.T) {
	const text, list, memory, stack = "at most 256 KiB", "a list may have", "64 MiB of memory", "overflow"
	for code, want := range map[string]string{
		`local function f() return 1 + f() end f()`:                             stack,
		`local function f() return f() end f()`:                                 stack,
		`local function f(...) return f(1, unpack({}, 1, 1e9)) end f()`:         stack,
		`return setmetatable({}, {__index = function(t, k) return t[k] end}).x`: stack,
		`('x'):rep(1e12)`:                                                            text,
		`('xxxx'):rep(2^62)`:                                                         text,
		`local s = 'x' while true do s = s .. s end`:                                 text,
		`local s = ('x'):rep(1e5) table.concat({1, 2, 3, 4}, s)`:                     text,
		`local s = ('x'):rep(1e5) string.format('%s%s%s', s, s, s)`:                  text,
		`local s = ('x'):rep(1e5) s:gsub('.', s)`:                                    text,
		`local s = ('x'):rep(1e5) s:gsub('.+', ('%0'):rep(1e5))`:                     text,
		`('\255'):rep(1e5):upper()`:                                                  text,
		`('%999999999d'):format(1)`:                                                  "two digits",
		`('%[1]s%[1]s'):format(1)`:                                                   "cannot read",
		`('x'):find(('.?'):rep(1e4))`:                                                "at most 256 bytes",
		`('x'):find('[a')`:                                                           "malformed",
		`('x'):find('(%2)')`:                                                         "malformed",
		`('x'):find('(a')`:                                                           "lacks a )",
		`local t = {} t[6e7] = 1`:                                                    list,
		`{[6e7] = 1}`:                                                                list,
		`rawset({}, 6e7, 1)`:                                                         list,
		`table.insert({}, 6e7 + 0.5, 1)`:                                             list,
		`local t = {} while true do t[#t + 1] = {[5e5] = 1} end`:                     memory,
		`local t while true do local n = {} n.next = t t = n end`:                    memory,
		`local t = {} while true do table.insert(t, ('x'):rep(2e5)) end`:             memory,
		`local t = {} while true do table.insert(t, ('x'):rep(2e5):gmatch('x')) end`: memory,
		`local t, s = {}, ('x'):rep(1e5) for i = 1, 1e9 do t[s .. i] = 1 t[s .. i] = nil end`:                           memory,
		`local f while true do pcall(function() local g, s = f, ('x'):rep(2e5) f = function() return g, s end end) end`: memory,
		strings.Repeat("{", 3e4) + strings.Repeat("}", 3e4):                                                             "nests over",
		strings.Repeat("do ", 9e3) + strings.Repeat("end ", 9e3):                                                        "nests over",
		strings.Repeat("1+", 3e4) + "1":                                                                                 "nests over",
		strings.Repeat("(", 6e4):                                                                                        "at the end",
		strings.Repeat(" ", MaxCode+1):                                                                                  "at most 64 KiB",
		"\x1bLuaQ":                                                                                                      "line:1",
	} {
		b := New()
		if _, err := run(t.Context(), b, code, time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: %v; want %q", code, err, want)
		}
		if err := b.Overweight(); err != nil {
			t.Errorf("%.100s left its locals behind: %v", code, err)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for code, want := range map[string]bool{
		"for i = 1, 2 do": true, "1 +": true, "f{a = 1,": true, "x = [[a": true, "x =": true,
		"": false, "ball": false, "x = 1": false, "x = = 1": false, "x = 'a": false, "end": false,
	} {
		if Incomplete(code) != want {
			t.Errorf("%q: want %v", code, want)
		}
	}
}
