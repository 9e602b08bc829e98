package enetwire

// Offer is the fields of a Connect or a Verify.
type Offer struct {
	Slot                      uint16 // the sender's
	SessionIn, SessionOut     uint8  // as the client sees them
	MTU, Window, Channels     uint32
	BandwidthIn, BandwidthOut uint32
	Throttle                  [3]uint32 // interval, acceleration, deceleration
	ConnectID                 uint32
	Data                      uint32 // of a Connect only
}

func (o *Offer) words(kind Kind) (words [10]*uint32, n int) {
	return [...]*uint32{
		&o.MTU, &o.Window, &o.Channels, &o.BandwidthIn, &o.BandwidthOut,
		&o.Throttle[0], &o.Throttle[1], &o.Throttle[2], &o.ConnectID, &o.Data,
	}, (kind.Size() - commonSize - 4) / 4
}

// Offer decodes the fields of a Connect or a Verify.
func (c *Command) Offer() Offer {
	o := Offer{Slot: be.Uint16(c.Payload), SessionIn: c.Payload[2], SessionOut: c.Payload[3]}
	words, n := o.words(c.Kind)
	for i, word := range words[:n] {
		*word = be.Uint32(c.Payload[4+4*i:])
	}
	return o
}

// Append encodes the Payload of a Connect or a Verify.
func (o Offer) Append(b []byte, kind Kind) []byte {
	b = append(be.AppendUint16(b, o.Slot), o.SessionIn, o.SessionOut)
	words, n := o.words(kind)
	for _, word := range words[:n] {
		b = be.AppendUint32(b, *word)
	}
	return b
}
