// Package timer paces a tick loop. On Linux it wakes closer to the deadline than time.Timer does.
package timer
