package tickwire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

// Game is a game's declarations: its data and its rules. It holds no state, so
// one Game can serve any number of servers and clients.
//
// Declare everything before the game is first served or dialled, and in the
// same order on both sides. Only [Local] may come later.
type Game struct {
	config Config

	mu     sync.Mutex
	frozen bool
	errs   []error
	stores int // replicated and local

	schema           schema.Schema
	components       []*store // as in the schema
	kinds            []*Kind
	tables           []constantTable
	input            inputType
	commands         [maxCommands]*Command
	events, requests []incoming
	limits           int // of events and requests
	parents          *Store[childOf]
	teleports        *Store[teleported]
	// names is a *Store[entityName], whose code a browser's build would carry if the type were named here.
	names                any
	methods              []driver.Method
	listed               *driver.Catalog
	globals              []Trait
	sized                []*store // those with an Extent
	saved, records, mail []storedType
	// steps counts the systems that run in prediction, and actions their types.
	steps, actions int
	smooth         bool // whether any component blends

	onStart                  []func(*World)
	systems                  []system
	onRollback               []func(*Tick)
	onJoin, onRejoin, onDrop []func(*Tick, *Player)
	onLeave                  []func(*Tick, *Player, *Disconnect)
	onSpectate               []func(*Tick, *Player)
	onArrive                 []func(*Tick, *Player, string)
	onRestore                []func(*World)
	onMail                   []func(*Tick, string, any)
	checks                   []func() error
	migrations               []func(*Stored) error
	filter                   func(*Player, Entity) bool
	onProblem                func(error)
}

// NewGame starts a game's declarations. A client must give the server's name.
func NewGame(name string, config Config) *Game {
	g := &Game{schema: schema.Schema{Game: name}}
	var err error
	g.config, err = config.withDefaults()
	g.declare(func() error { return errors.Join(err, checkName("the game", name)) })
	g.parents, g.teleports = declareComponent[childOf](g), declareComponent[teleported](g)
	if hasServer {
		g.names = Saved[entityName](g)
	}
	return g
}

func checkName(what, name string) error {
	if name == "" || len(name) > schema.MaxName {
		return fmt.Errorf("%s is named %q; give it a name of 1 to %d bytes", what, name, schema.MaxName)
	}
	return nil
}

// Name returns the game's name.
func (g *Game) Name() string { return g.schema.Game }

// Version returns Config.Version.
func (g *Game) Version() string { return g.config.Version }

// TickRate returns the steps in a second of a server of the game.
func (g *Game) TickRate() int { return g.config.TickRate }

// Err returns every mistake made in the game's declarations, such as a bad
// tag. Serving or dialling with such a game fails with the same error.
func (g *Game) Err() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return errors.Join(g.errs...)
}

// AddError adds a mistake to [Game.Err], for a package that declares things on a game's behalf.
func (g *Game) AddError(err error) { g.declare(func() error { return err }) }

func (g *Game) declare(add func() error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.frozen {
		panic("tickwire: the game " + g.Name() + " is already running; declare everything before serving or dialling")
	}
	if err := add(); err != nil {
		g.errs = append(g.errs, err)
	}
}

// freeze ends the declarations.
func (g *Game) freeze() error {
	g.mu.Lock()
	if !g.frozen && len(g.errs) == 0 {
		// What a client would refuse is better refused here.
		var w bits.Writer
		g.schema.Write(&w)
		r := bits.NewReader(w.Bytes())
		if _, err := schema.Read(&r); err != nil {
			g.errs = append(g.errs, err)
		}
	}
	checks := g.checks
	if g.frozen, g.checks = true, nil; len(g.errs) > 0 {
		checks = nil
	}
	g.mu.Unlock()
	for i := 0; hasServer && i < len(checks); i++ {
		if err := checks[i](); err != nil {
			g.mu.Lock()
			g.errs = append(g.errs, err)
			g.mu.Unlock()
		}
	}
	if err := g.Err(); err != nil {
		return fmt.Errorf("the game %s has mistakes in its declarations:\n%w", g.Name(), err)
	}
	return nil
}

// Tags replaces the tags in a struct's source, for settings known only at run
// time or types that are not yours. A key is a field's path, such as "Pos" or
// "Stats.Speed", and a value is what would follow net: in its tag.
type Tags map[string]string

// compile adds T's layout to one of the schema's lists. After an error the
// layout is a stand-in, so that declarations can go on and report more.
func compile[T any](list *[]*schema.Layout, tags []Tags) (*schema.Layout, error) {
	return compileType(reflect.TypeFor[T](), list, tags)
}

func compileType(t reflect.Type, list *[]*schema.Layout, tags []Tags) (*schema.Layout, error) {
	compiler := schema.Compiler{Handle: recogniseHandle, Tags: map[string]string{}}
	for _, t := range tags {
		for path, tag := range t {
			compiler.Tags[path] = tag
		}
	}
	layout, err := compiler.Compile(t)
	if err != nil {
		layout = &schema.Layout{}
	} else if slices.ContainsFunc(*list, func(l *schema.Layout) bool { return l.Name == layout.Name }) {
		err = fmt.Errorf("%s is declared twice; keep the first result, or rename one of the types", layout.Name)
	}
	*list = append(*list, layout)
	return layout, err
}

func recogniseHandle(t reflect.Type) (kind schema.Kind, name string, ok bool) {
	if t.Kind() != reflect.Struct {
		return 0, "", false
	}
	// ConvertibleTo would do, but links every conversion that there is.
	if own := reflect.TypeFor[Entity](); t.NumField() == own.NumField() && sameField(t, own, 0) && sameField(t, own, 1) {
		return schema.Ref, "", true
	}
	if c, isConst := reflect.Zero(t).Interface().(constant); isConst && !t.Field(0).Anonymous && t.NumField() == 1 {
		return schema.Const, c.tableName(), true
	}
	return 0, "", false
}

func sameField(a, b reflect.Type, i int) bool {
	f, g := a.Field(i), b.Field(i)
	return f.Name == g.Name && f.PkgPath == g.PkgPath && f.Type == g.Type
}

func addHook[F any](g *Game, hooks *[]F, hook F) {
	g.declare(func() error {
		*hooks = append(*hooks, hook)
		return checkHook(hook)
	})
}

func addServerHook[F any](g *Game, hooks *[]F, hook F) {
	if hasServer {
		addHook(g, hooks, hook)
	}
}

func checkHook(hook any) error {
	if reflect.ValueOf(hook).IsNil() {
		return fmt.Errorf("a %T is nil; pass a function", hook)
	}
	return nil
}

// OnStart adds a function that fills a new world on the server, unless that is restored from a save.
func (g *Game) OnStart(start func(w *World)) { addServerHook(g, &g.onStart, start) }

// OnJoin adds a function that greets a new player. A player who connects again
// while they have a seat does not join again.
func (g *Game) OnJoin(join func(t *Tick, p *Player)) { addServerHook(g, &g.onJoin, join) }

// OnDrop adds a function that hears when a player's connection has dropped. They keep
// their seat and entities for Config.Grace, and then either rejoin or leave.
func (g *Game) OnDrop(drop func(t *Tick, p *Player)) { addServerHook(g, &g.onDrop, drop) }

// OnRejoin adds a function that hears of a seated player's new connection. Their
// client starts afresh: it is sent all state again, but no earlier event.
func (g *Game) OnRejoin(rejoin func(t *Tick, p *Player)) { addServerHook(g, &g.onRejoin, rejoin) }

// OnLeave adds a function that sees a player off. What they still own
// afterwards is despawned.
func (g *Game) OnLeave(leave func(t *Tick, p *Player, why *Disconnect)) {
	addServerHook(g, &g.onLeave, leave)
}

// Filter gives the game the last word on scope. It is asked, on the step's
// goroutine, about each entity that a player would see but does not own, and
// must not change the world. A new answer takes effect within
// Config.ScopeInterval ticks, or at once after [World.Rescope].
func (g *Game) Filter(sees func(p *Player, e Entity) bool) {
	g.declare(func() error {
		if g.filter != nil {
			return errors.New("the game has two filters; join them into one")
		}
		g.filter = sees
		return nil
	})
}

// OnProblem sets what hears of mistakes that the engine worked around, such
// as a value outside its range. Each world reports each kind once. By default
// they go to the standard logger.
func (g *Game) OnProblem(report func(err error)) {
	g.declare(func() error {
		g.onProblem = report
		return nil
	})
}

// reporter chooses between the game's handler, a driver's and the default.
func (g *Game) reporter(problems driver.Problems) func(error) {
	switch {
	case g == nil || g.onProblem == nil:
	case problems.Always:
		return func(err error) {
			problems.Report(err)
			g.onProblem(err)
		}
	default:
		return g.onProblem
	}
	if problems.Report != nil {
		return problems.Report
	}
	return logProblem
}
