package dial

import (
	"errors"
	"strconv"
	"strings"
)

// Choice says which room a client asks for. Its fields are the root package's DialOptions'.
type Choice struct {
	Game, Version, Room, Code string
	Create, Private, Spectate bool
	Capacity                  int
	Properties                map[string]string
}

func (c *Choice) check(hasTicket bool) error {
	named, matched := c.Room != "" || c.Code != "", len(c.Properties) > 0
	var problem string
	switch {
	case c.Room != "" && c.Code != "" || named && c.Create:
		problem = "give only one of Room, Code and Create"
	case !c.Create && (c.Private || c.Capacity != 0):
		problem = "Private and Capacity describe a new room, so they need Create"
	case c.Capacity < 0:
		problem = "Capacity is negative"
	case named && matched:
		problem = "Properties choose or describe a room, so they cannot go with Room or Code"
	case c.Create && c.Spectate:
		problem = "a spectator cannot Create a room"
	case hasTicket && (named || matched || c.Create || c.Spectate):
		problem = "a Ticket names its room and seat, so it cannot go with Room, Code, Create, Spectate or Properties"
	default:
		return nil
	}
	return errors.New(problem)
}

// addTo puts the choice after any query that a URL has.
func (c *Choice) addTo(url string) string {
	url, _, _ = strings.Cut(url, "#")
	for _, p := range [...][2]string{
		{"game", c.Game}, {"version", c.Version}, {"room", c.Room}, {"code", c.Code},
		{"create", flag(c.Create)}, {"private", flag(c.Private)}, {"spectate", flag(c.Spectate)},
	} {
		if p[1] != "" {
			url = withParameter(url, p[0], p[1])
		}
	}
	if c.Capacity > 0 {
		url = withParameter(url, "capacity", strconv.Itoa(c.Capacity))
	}
	for name, value := range c.Properties {
		url = withParameter(url, "p."+name, value)
	}
	return url
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}

func withParameter(url, name, value string) string {
	separator := "?"
	if strings.Contains(url, "?") {
		separator = "&"
	}
	return url + separator + escape(name) + "=" + escape(value)
}
