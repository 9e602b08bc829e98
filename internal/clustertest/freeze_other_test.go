//go:build !unix

package clustertest

import "testing"

func nodeIsFrozen(t *testing.T) { t.Skip("this system has no SIGSTOP") }
