package conn

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// admit says whether a message may join a queue that costs so much already, and what it adds.
func (l Limits) admit(queued, size, parts int, c *Counters) (cost int, err error) {
	cost = size + parts*ryzomwire.ActionCost
	switch {
	case parts > maxParts:
		err = fmt.Errorf("%w: a message of %d bytes needs %d parts, and the protocol allows %d", ErrLimit, size, parts, maxParts)
	case queued+cost > l.MaxQueue:
		err = fmt.Errorf("%w: MaxQueue is %d bytes, %d wait to be acknowledged, and the message needs %d",
			ErrLimit, l.MaxQueue, queued, cost)
	default:
		return cost, nil
	}
	c.Refused++
	return 0, err
}

// message returns what an action completes, if anything. An error must end the connection:
// the part has been acknowledged, so to carry on would lose its message unseen.
func (l Limits) message(parts *ryzomwire.Parts, a *ryzomwire.Action, c *Counters) (data []byte, ok bool, err error) {
	switch a.Code {
	case ryzomwire.ActionGeneric:
		return a.Data, true, nil
	case ryzomwire.ActionMultiPart:
		data, err = parts.Add(a, l.MaxPartial)
		if errors.Is(err, ryzomwire.ErrPartsFull) {
			return nil, false, fmt.Errorf("%w: incomplete messages take more than MaxPartial, which is %d bytes", ErrLimit, l.MaxPartial)
		}
		if err != nil {
			c.Malformed++
		}
	}
	return data, data != nil, nil
}

func partsOf(size, partSize int) int { return (size + partSize - 1) / partSize }
