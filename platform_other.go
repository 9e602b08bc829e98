//go:build !js

package tickwire

import "log"

const hasServer = true

func logProblem(err error) { log.Printf("tickwire: %v", err) }
