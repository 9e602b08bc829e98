package tickwire

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
)

// Method offers the console and the inspector a function on the entities that have the
// component, as in ball:setFaceCamera(true). Players cannot call it.
//
// It takes a *[Tick], an [Entity], and then up to eight values of types that fields can have.
// It may return such a value, an error, or both. It runs on the server, between two ticks.
func (s *Store[T]) Method(name, help string, function any) {
	if hasServer {
		s.base.game.addMethod(name, help, s.base.goType, function)
	}
}

// Method is [Store.Method] for a function that takes no Entity, as in spawnWave(3).
func (g *Game) Method(name, help string, function any) {
	if hasServer {
		g.addMethod(name, help, nil, function)
	}
}

func (g *Game) addMethod(name, help string, on reflect.Type, function any) {
	m := driver.Method{Name: name, Help: help, On: on, Func: reflect.ValueOf(function)}
	g.declare(func() error {
		if slices.ContainsFunc(g.methods, func(other driver.Method) bool { return other.Name == m.Name && other.On == m.On }) {
			return fmt.Errorf("the method %s is declared twice; rename one", m.Name)
		}
		g.methods = append(g.methods, m)
		return checkMethod(m)
	})
}

func checkMethod(m driver.Method) error {
	const maxArguments = 8
	for i, r := range m.Name {
		if letter := r|0x20 >= 'a' && r|0x20 <= 'z' || r == '_'; !letter && (i == 0 || r < '0' || r > '9') {
			return fmt.Errorf("a method is named %q; use letters, digits and _, like setSpeed", m.Name)
		}
	}
	first := []reflect.Type{reflect.TypeFor[*Tick](), reflect.TypeFor[Entity]()}
	if m.On == nil {
		first = first[:1]
	}
	if m.Func.Kind() != reflect.Func || m.Func.IsNil() {
		return fmt.Errorf("the method %s needs a function that takes %v first", m.Name, first)
	}
	t := m.Func.Type()
	fails := t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeFor[error]()
	switch in := slices.Collect(t.Ins()); {
	case len(in) < len(first) || !slices.Equal(in[:len(first)], first):
		return fmt.Errorf("the method %s must take %v first", m.Name, first)
	case t.IsVariadic() || len(in) > len(first)+maxArguments:
		return fmt.Errorf("the method %s must take a fixed number of values, at most %d", m.Name, maxArguments)
	case t.NumOut() > 2 || t.NumOut() == 2 && !fails:
		return fmt.Errorf("the method %s may return only a value, an error, or both", m.Name)
	}
	return checkName("a method", m.Name)
}
