//go:build !linux

package udp

import (
	"net"
	"time"
)

// directSocket needs recvmmsg, so other systems keep their goroutine.
type directSocket struct{}

func takeOver(*net.UDPConn) *directSocket              { return nil }
func (*directSocket) pull(func(time.Duration, []byte)) {}
func (*directSocket) write([]byte)                     {}
func (*directSocket) close()                           {}
