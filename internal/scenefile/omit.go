package scenefile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/edit"
	"github.com/tickwire/tickwire/internal/value"
)

// omissions is what a game keeps out of the scenes that are written.
type omissions struct {
	kinds []string
	// paths are like "Claim", "Claim.Worth", or for one kind "door:Sign".
	paths []string
	// marks are components whose whole entities are left out.
	marks []int
}

// withEngine adds the state of play that the engine's own packages keep, whose types a game cannot name.
func (o omissions) withEngine(c *edit.Catalog) *omissions {
	o.paths = slices.Clip(o.paths)
	for typ, t := range c.Types {
		name, _, _ := strings.Cut(t.Name, "[")
		switch strings.TrimPrefix(t.GoType.PkgPath(), reflect.TypeFor[tickwire.Game]().PkgPath()) + "." + name {
		case "/lobby.lobbyMember":
			o.marks = append(o.marks, typ)
		case "/lobby.lobbyState", "/collide.triggerVisits":
			o.paths = append(o.paths, t.Name)
		case "/machine.Current":
			o.paths = append(o.paths, t.Name+".Since")
		}
	}
	return &o
}

func (o *omissions) omitsPath(kind, path string) bool {
	return slices.ContainsFunc(o.paths, func(omitted string) bool {
		at := strings.LastIndexByte(omitted, ':')
		return omitted[at+1:] == path && (at < 0 || omitted[:at] == kind)
	})
}

func (o *omissions) check(c *edit.Catalog) error {
	var errs []error
	kinds := slices.Clone(o.kinds)
	for _, path := range o.paths {
		if at := strings.LastIndexByte(path, ':'); at >= 0 {
			kinds, path = append(kinds, path[:at]), path[at+1:]
		}
		if err := checkPath(c, path); err != nil {
			errs = append(errs, fmt.Errorf("scene.OmitFields: %w", err))
		}
	}
	for _, kind := range kinds {
		if !slices.Contains(c.Kinds, kind) {
			errs = append(errs, fmt.Errorf("the game has no kind %q to omit from scenes; %s", kind, value.Advise(kind, c.Kinds)))
		}
	}
	return errors.Join(errs...)
}

func checkPath(c *edit.Catalog, path string) (err error) {
	if slices.Contains(entityKeys[keyTeam:keyPrediction+1], path) {
		return nil
	}
	var names []string
	steps := strings.Split(path, ".")
	for _, t := range c.Types {
		if names = append(names, t.Name); t.Name != steps[0] {
			continue
		}
		p := value.Root(t, reflect.New(t.GoType).Elem())
		for _, step := range steps[1:] {
			if p.Sort() != value.Struct {
				return fmt.Errorf("%s can only be omitted whole", p.Path)
			}
			if p, err = p.Field(step); err != nil {
				return err
			}
		}
		if p.Path != path {
			return fmt.Errorf("write %s as %s", path, p.Path)
		}
		return nil
	}
	return fmt.Errorf("the game has no component or world-wide value %q; %s", steps[0], value.Advise(steps[0], names))
}
