// Package mono is the one real clock that cores and transports share.
package mono

import "time"

var epoch = time.Now()

// Now returns the monotonic time, which is never below a second.
func Now() time.Duration { return time.Since(epoch) + time.Second }
