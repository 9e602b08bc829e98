package tickwire

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

func init() { driver.DeclareCall = declareCall }

// declareCall adds a function of package bridge to a game's schema.
func declareCall(game any, call schema.Call, args, result reflect.Type) {
	g := game.(*Game)
	g.declare(func() error {
		compile := func(t reflect.Type) (*schema.Layout, error) {
			if t == reflect.TypeFor[struct{}]() {
				t = reflect.TypeFor[nothing]()
			}
			return schema.Compiler{Handle: recogniseHandle}.Compile(t)
		}
		var argsErr, resultErr error
		call.Args, argsErr = compile(args)
		call.Result, resultErr = compile(result)
		if slices.ContainsFunc(g.schema.Calls, func(c schema.Call) bool { return c.Name == call.Name }) {
			return fmt.Errorf("the function %q is exported twice; rename one", call.Name)
		}
		err := cmp.Or(checkName("an exported function", call.Name), errors.Join(argsErr, resultErr))
		if err == nil {
			g.schema.Calls = append(g.schema.Calls, call)
		}
		return err
	})
}
