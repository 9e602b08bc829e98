package torquedesc

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/compat/torque"
	"github.com/tickwire/tickwire/internal/typo"
)

// version is the format's. A description that names none is of version 1.
const version = 1

// A parser stops at its first error, by dropping the rest of the text.
type parser struct {
	scanner
	*Description
	scopes []map[string]*statement // the fields of each open block
	err    error
}

func parse(name string, text []byte, dialect string) (*Description, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("%s: a description may have at most %d KiB", name, maxText>>10)
	}
	p := parser{scanner: newScanner(text), Description: &Description{name: name}}
	hasDialect := p.header()
	if dialect != "" {
		var err error
		if p.dialect, err = dialectNamed(dialect); err != nil {
			return nil, err
		}
	} else if !hasDialect {
		p.dialect = torque.Torque3D // it has every type, so any other mistake is found first
	}
	p.body = p.statements()
	if p.token.kind != endOfText {
		p.fail(p.token, `this "}" closes nothing`)
	}
	if p.fields == 0 {
		p.fail(p.token, `there are no fields; one looks like "health: int(7)"`)
	}
	if dialect == "" && !hasDialect {
		p.fail(token{line: 1}, `no dialect is given: start with "dialect classic", "dialect torque3d" or "dialect opentnl"`)
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.Description, nil
}

func (p *parser) fail(at token, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.name, at.line, fmt.Sprintf(format, args...))
	}
	p.scanner = scanner{}
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail(p.token, "expected %q, but found %v", text, p.token)
	}
}

// keyword takes a word that starts a statement, unless it is a field's name.
func (p *parser) keyword(text string) bool {
	before := p.scanner
	if p.accept(text) && p.token.text != ":" {
		return true
	}
	p.scanner = before
	return false
}

// more skips to the next statement, and reports whether the block has one.
func (p *parser) more() bool {
	for p.skipLines(); p.accept(";"); {
		p.skipLines()
	}
	return p.token.kind != endOfText && p.token.text != "}"
}

func (p *parser) endStatement() {
	if t := p.token; t.kind != endOfText && t.kind != endOfLine && t.text != ";" && t.text != "}" {
		p.fail(t, `expected a new line or ";", but found %v`, t)
	}
}

func (p *parser) header() (hasDialect bool) {
	if p.more() && p.keyword("version") {
		if t := p.next(); t.text != strconv.Itoa(version) {
			p.fail(t, "this tickwire reads descriptions of version %d, not %v", version, t)
		}
		p.endStatement()
	}
	if hasDialect = p.more() && p.keyword("dialect"); hasDialect {
		name := p.next()
		var err error
		if p.dialect, err = dialectNamed(strings.TrimSpace(name.text)); err != nil {
			p.fail(name, "%v", err)
		}
		p.endStatement()
	}
	return hasDialect
}

func (p *parser) statements() (body []*statement) {
	p.scopes = append(p.scopes, map[string]*statement{})
	for p.more() {
		body = append(body, p.statement())
	}
	p.scopes = p.scopes[:len(p.scopes)-1]
	return body
}

func (p *parser) block() []*statement {
	p.skipLines()
	opening := p.token
	p.expect("{")
	if len(p.scopes) > maxDepth {
		p.fail(opening, "blocks may be at most %d deep", maxDepth)
	}
	body := p.statements()
	if !p.accept("}") {
		p.fail(opening, `this "{" is never closed`)
	}
	return body
}

func (p *parser) statement() *statement {
	first := p.token
	s := &statement{line: first.line, name: first.text}
	switch {
	case p.keyword("if"):
		p.condition(s)
		return s
	case p.keyword("set_origin"):
		p.origin(s)
	case p.keyword("clear_origin"):
		s.op = clearOrigin
		p.arguments(first, nil, nil)
	case p.keyword("enable_prefix"):
		s.op = enablePrefix
		p.arguments(first, nil, nil)
	case p.keyword("version"), p.keyword("dialect"):
		p.fail(first, "version and dialect come once, in that order, before the fields")
	case p.keyword("else"):
		p.fail(first, `this "else" follows no "if"`)
	default:
		if p.next().kind != word || !p.accept(":") {
			p.fail(first, `expected a field such as "health: int(7)", but found %v with no ":" after a name`, first)
		}
		p.field(s)
	}
	if s.op != repeat && s.op != whileFlag {
		p.endStatement()
	}
	return s
}

func (p *parser) condition(s *statement) {
	s.op = branch
	inverted := p.accept("!")
	s.source = p.reference(integer)
	if s.equal = inverted; !inverted {
		if s.equal = p.accept("=="); s.equal || p.accept("!=") {
			s.number = int64(p.literal(comparand))
		}
	}
	s.body = p.block()
	if p.skipLines(); !p.keyword("else") {
		return
	}
	if at := p.token; p.accept("if") {
		s.otherwise = []*statement{{line: at.line, name: at.text}}
		p.condition(s.otherwise[0])
	} else {
		s.otherwise = p.block()
	}
}

func (p *parser) origin(s *statement) {
	s.op = setOrigin
	p.expect("(")
	if p.token.kind == word {
		s.source = p.reference(point)
	} else {
		s.arguments = arguments{p.literal(coordinate)}
		for range 2 {
			p.expect(",")
			s.arguments = append(s.arguments, p.literal(coordinate))
		}
	}
	p.expect(")")
}

func (p *parser) field(s *statement) {
	kind := p.token
	switch {
	case p.accept("repeat"):
		s.op = repeat
		p.count(s)
		s.body = p.block()
	case p.accept("while_flag"):
		s.op = whileFlag
		s.body = p.block()
	case p.accept("bytes"):
		s.op = readBytes
		p.count(s)
	default:
		p.value(s)
	}
	scope := p.scopes[len(p.scopes)-1]
	if earlier := scope[s.name]; earlier != nil {
		p.fail(kind, "%.40q is already a field of this block, on line %d", s.name, earlier.line)
	}
	scope[s.name], s.slot = s, p.fields
	p.fields++
}

func (p *parser) count(s *statement) {
	p.expect("(")
	if p.token.kind == word {
		s.source = p.reference(integer)
	} else {
		s.number = int64(p.literal(count))
	}
	p.expect(")")
}

func (p *parser) value(s *statement) {
	kind := p.next()
	name := strings.ToLower(kind.text)
	var known bool
	if s.valueType, known = valueTypes[name]; !known {
		p.fail(kind, "expected a type, but found %v; %s", kind, typeHint(name))
		return
	}
	s.op, s.factor = readValue, 1
	s.arguments = p.arguments(kind, s.parameters, defaults[name][p.dialect])
	if p.err != nil {
		return
	}
	// A reader checks its dialect and arguments before it misses the data.
	r := torque.NewReader(p.dialect, nil)
	if s.read(r, s.arguments); r.Err() != nil && !errors.Is(r.Err(), io.ErrUnexpectedEOF) {
		p.fail(kind, "%s: %v", name, errors.Unwrap(r.Err()))
	}
	if p.accept("*") {
		if s.class != scalar {
			p.fail(kind, "only float, signed_float, ranged_f32 and f32 can be multiplied, not %s", name)
		}
		s.factor = float32(p.literal(fractional("factor")))
	}
}

func typeHint(typed string) string {
	if _, err := dialectNamed(typed); err == nil {
		return `a dialect is given with no colon, as in "dialect ` + typed + `"`
	}
	names := append(slices.Sorted(maps.Keys(valueTypes)), "bytes", "repeat", "while_flag")
	for _, name := range names {
		if len(typed) > 3 && len(typed) < 2*len(name) && typo.Distance(typed, name) == 1 {
			return "did you mean " + name + "?"
		}
	}
	return "the types are " + strings.Join(names, ", ")
}

func (p *parser) arguments(of token, parameters []parameter, byDefault arguments) (given arguments) {
	fits := true
	if p.accept("(") && !p.accept(")") {
		for i, parameter := range parameters {
			if i > 0 && !p.accept(",") {
				break
			}
			given = append(given, p.literal(parameter))
		}
		fits = p.accept(")")
	}
	if given == nil {
		given = byDefault
	}
	if !fits || len(given) != len(parameters) {
		form := of.text
		if len(parameters) > 0 {
			names := make([]string, len(parameters))
			for i, parameter := range parameters {
				names[i] = parameter.name
			}
			form += "(" + strings.Join(names, ", ") + ")"
		}
		p.fail(of, "%s is written as %q", of.text, form)
	}
	return given
}

func (p *parser) literal(want parameter) float64 {
	t := p.next()
	v, err := strconv.ParseFloat(t.text, 64)
	if digits, isHex := strings.CutPrefix(strings.ToLower(t.text), "0x"); isHex {
		var whole uint64
		whole, err = strconv.ParseUint(digits, 16, 64)
		v = float64(whole)
	}
	switch {
	case t.kind == number && err == nil && v >= want.least && v <= want.most && (!want.whole || v == math.Trunc(v)):
		return v
	case want.whole:
		p.fail(t, "%s must be a whole number from %.0f to %.0f, but found %v", want.name, want.least, want.most, t)
	default:
		p.fail(t, "%s must be a number that fits a float, such as 0.5, but found %v", want.name, t)
	}
	return 0
}

// reference takes the name of an earlier field. Only those of open blocks are sure to have been read.
func (p *parser) reference(want class) *statement {
	name := p.next()
	if name.kind != word {
		p.fail(name, "expected a field's name, but found %v", name)
	}
	for _, scope := range slices.Backward(p.scopes) {
		switch field := scope[name.text]; {
		case field == nil:
		case field.class == want:
			return field
		case want == point:
			p.fail(name, "%v must be a point3, compressed_point or affine_transform", name)
		default:
			p.fail(name, "%v must be a flag or an integer of up to 32 bits", name)
		}
	}
	p.fail(name, "%v is not an earlier field of this block, or of one around it", name)
	return nil
}
