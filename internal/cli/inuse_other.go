//go:build !windows

package cli

import "syscall"

const errAddrInUse = syscall.EADDRINUSE
