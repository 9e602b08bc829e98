package cli

import "github.com/spf13/pflag"

// InspectFlags are those for the inspector and for recording.
type InspectFlags struct {
	// Inspect is the default too, if it is set before AddTo.
	Inspect, Record bool
	Scenes, Replays string
}

// AddTo declares them, in the order that help lists them in.
func (f *InspectFlags) AddTo(flags *pflag.FlagSet) {
	f.Scenes, f.Replays = "scenes", "replays"
	addSwitch(flags, &f.Inspect, "inspect", "serve the inspector and the console at /inspect, for whoever has the admin token")
	flags.Var(path(&f.Scenes, "dir"), "scenes", "the folder in which the inspector saves a scene, as GAME.yaml")
	addSwitch(flags, &f.Record, "record", "record every room from its start")
	flags.Var(path(&f.Replays, "dir"), "replays", "the folder for recordings")
}

// ReplayFlags are those of the replay command.
type ReplayFlags struct {
	Inspect     bool
	Addr, Scene string
}

// AddTo declares them, in the order that help lists them in.
func (f *ReplayFlags) AddTo(flags *pflag.FlagSet) {
	flags.SortFlags, f.Addr = false, "127.0.0.1:0"
	flags.Var(path(&f.Scene, "file"), "scene", "the scene file that the room was started from, if it was")
	addSwitch(flags, &f.Inspect, "inspect", "then open it in the inspector")
	flags.Var(Text(&f.Addr, "address", ListenAddr), "addr", "host and port for the inspector; port 0 picks a free one")
}

// ConsoleFlags are those of the console command.
type ConsoleFlags struct{ Addr, Room, Code string }

// AddTo declares them, in the order that help lists them in.
func (f *ConsoleFlags) AddTo(flags *pflag.FlagSet) {
	flags.SortFlags = false
	addServerAddr(flags, &f.Addr)
	flags.Var(Text(&f.Room, "id", notEmpty), "room", "the room's id, if the server has several")
	flags.StringVarP(&f.Code, "eval", "e", "", "run this Lua `code`, and leave")
}
