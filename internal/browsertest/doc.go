// Package browsertest has only tests, which play in real Chromium: both browser
// clients on both transports, and the pages of the demo.
package browsertest
