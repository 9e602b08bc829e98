package inspect

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/edit"
)

const maxTerms, maxListed = 8, 200

// search is a viewer's choice of entities. One must pass every test.
type search struct {
	tests []func(c *census, at int) bool
	types []int
	// scope is that of the client whom the viewer sees as, if any.
	scope map[tickwire.Entity]standing
}

func (s *search) matches(c *census, at int) bool {
	for _, passes := range s.tests {
		if !passes(c, at) {
			return false
		}
	}
	return true
}

// search reads q: words such as "ball", "12.1", "kind:ball", "name:a", "owner:b", "has:Claim", "zone:2" and "scope:in".
func (r *room) search(p *params) (*search, error) {
	s, terms := &search{}, strings.Fields(strings.ToLower(p.Get("q")))
	if len(terms) > maxTerms {
		return nil, fmt.Errorf("a search has at most %d words", maxTerms)
	}
	if id := p.Get("client"); id != "" {
		// One who has left sees nothing.
		sight, err := r.follow(id)
		if s.scope = scopeOf(sight); err != nil && !errors.As(err, new(missing)) {
			return nil, err
		}
	}
	for _, term := range terms {
		test, err := s.parse(r.declared, term)
		if err != nil {
			return nil, err
		}
		s.tests = append(s.tests, test)
	}
	return s, p.err
}

func (s *search) parse(declared *edit.Catalog, term string) (func(c *census, at int) bool, error) {
	key, word, keyed := strings.Cut(term, ":")
	if !keyed || !slices.Contains([]string{"kind", "name", "owner", "has", "zone", "scope"}, key) {
		key, word = "", term
	}
	typ := slices.IndexFunc(declared.Types, func(t driver.Type) bool { return !t.Global && strings.EqualFold(t.Name, word) })
	if typ >= 0 && (key == "" || key == "has") {
		s.types = append(s.types, typ)
	}
	has := func(c *census, at int) bool { return typ >= 0 && at < len(c.has[typ]) && c.has[typ][at] }
	holds := func(text string) bool { return text != "" && containsFold(text, word) }
	switch key {
	case "kind":
		return func(c *census, at int) bool { return strings.EqualFold(c.rows[at].Kind, word) }, nil
	case "name":
		return func(c *census, at int) bool { return holds(c.rows[at].Name) }, nil
	case "owner":
		return func(c *census, at int) bool { return holds(c.rows[at].Owner) }, nil
	case "has":
		if typ < 0 {
			return nil, fmt.Errorf("the game has no component %.64q", word)
		}
		return has, nil
	case "zone":
		zone, err := strconv.ParseUint(word, 10, 32)
		if err != nil {
			return nil, errors.New("a zone is a number, as in zone:2")
		}
		return func(c *census, at int) bool { return c.rows[at].Zone == uint32(zone) }, nil
	case "scope":
		wanted, known := map[string][]standing{
			"in": {confirmed, unconfirmed, overBudget}, "out": {outOfScope}, "pending": {unconfirmed, overBudget},
		}[word]
		if !known || s.scope == nil {
			return nil, errors.New("choose a client, and write scope:in, scope:out or scope:pending")
		}
		return func(c *census, at int) bool { return slices.Contains(wanted, s.scope[c.rows[at].Entity]) }, nil
	}
	isHandle := strings.Trim(word, "0123456789.") == ""
	return func(c *census, at int) bool {
		row := &c.rows[at]
		return holds(row.Kind) || holds(row.Name) || holds(row.Owner) || has(c, at) || isHandle && strings.HasPrefix(row.Entity.String(), word)
	}, nil
}

func containsFold(text, word string) bool {
	for at := 0; at+len(word) <= len(text); at++ {
		if strings.EqualFold(text[at:at+len(word)], word) {
			return true
		}
	}
	return false
}

type listedEntity struct {
	ID       string   `json:"id"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name,omitempty"`
	Owner    string   `json:"owner,omitempty"`
	Standing standing `json:"standing,omitempty"`
}

func (s *search) listed(row *edit.Row) listedEntity {
	return listedEntity{row.Entity.String(), row.Kind, row.Name, row.Owner, s.scope[row.Entity]}
}

// list answers with a page of the matches, the place among them of the one to locate, and how many there are of each kind.
func (r *room) list(request *http.Request) (any, error) {
	p := paramsOf(request)
	from, count := int(p.number("from", 0, 0, 1<<30)), int(p.number("count", 50, 0, maxListed))
	s, err := r.search(p)
	if err != nil {
		return nil, err
	}
	rows, kinds, total, located := []listedEntity{}, map[string]int{}, 0, -1
	sought := p.Get("locate")
	err = r.survey(request.Context(), s.types, func(c *census) {
		for at := range c.all {
			if kinds[c.rows[at].Kind]++; s.matches(c, at) {
				if sought != "" && c.rows[at].Entity.String() == sought {
					located, sought = total, ""
				}
				if total++; total > from && len(rows) < count {
					rows = append(rows, s.listed(&c.rows[at]))
				}
			}
		}
	})
	return object{"from": from, "total": total, "rows": rows, "kinds": kinds, "located": located}, err
}
