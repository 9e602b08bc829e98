package tickwire

import "syscall/js"

// hasServer lets the compiler leave out of a browser's download what only a server
// runs: the engine's code, and the hooks that a game gives it.
const hasServer = false

func logProblem(err error) { js.Global().Get("console").Call("warn", "tickwire: "+err.Error()) }
