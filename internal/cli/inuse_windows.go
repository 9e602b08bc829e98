package cli

import "golang.org/x/sys/windows"

// errAddrInUse is not syscall.EADDRINUSE, which Windows never returns.
const errAddrInUse = windows.WSAEADDRINUSE
