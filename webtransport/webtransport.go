//go:build !js

// Package webtransport lets a native client dial [tickwire.WebTransport]. Import it for that effect alone:
//
//	import _ "github.com/tickwire/tickwire/webtransport"
//
// It is apart so that other clients carry no QUIC. A program that imports package
// host has it already, and a browser has its own.
package webtransport

import _ "github.com/tickwire/tickwire/internal/carrier/wt" // which registers itself
