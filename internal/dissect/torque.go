package dissect

import "github.com/tickwire/tickwire/internal/foreign/trace"

func torqueProtocol() protocol {
	return protocol{
		usual:    func(port uint16) bool { return port == 28000 },
		sender:   func([]byte) side { return unknown },
		datagram: readTorque,
	}
}

func readTorque(v *visit, data []byte) reading {
	var t trace.Trace
	bit, err := v.Description.Read(data, &t)
	r := reading{data: data, fields: pruned(t.Fields())}
	name := "padding"
	if err != nil {
		r.fault, name = faultAt(bit, "%v", err), "unread"
	}
	r.odd = 8*len(data)-bit >= 8
	// Torque fills a byte from its lowest bit.
	if start := r.end(); start < 8*len(data) {
		rest, shift := make([]byte, len(data)-start/8), start%8
		for i, b := range data[start/8:] {
			if rest[i] = b >> shift; i > 0 {
				rest[i-1] |= b << (8 - shift)
			}
		}
		f := &trace.Field{Name: name, Bit: start, Bits: 8*len(data) - start, Value: rest}
		if f.Bits < 8 {
			f.Value = rest[0]
		}
		r.fields = append(r.fields, f)
	}
	return r
}
