package godotwire

import (
	"encoding/binary"
	"math"
)

var le = binary.LittleEndian

// Append writes a packet, whose kind must be one that the version has.
func (c Codec) Append(b []byte, p *Packet) []byte {
	if c.Godot3 {
		return append3(b, p)
	}
	switch p.Kind {
	case Call:
		return appendCall(b, p)
	case SimplifyPath:
		b = appendText(append(b, commandSimplify), p.Checksum)
		b = appendText(le.AppendUint32(b, p.Node), p.Path)
	case ConfirmPath:
		if b = append(b, commandConfirm, 0); p.Matched {
			b[len(b)-1] = 1
		}
		if p.Path != "" {
			return appendText(b, p.Path)
		}
		b = le.AppendUint32(b, p.Node)
	case Raw:
		b = append(b, commandRaw)
	case Spawn:
		b = le.AppendUint32(le.AppendUint32(append(b, commandSpawn, p.Scene), p.Node), p.Object)
		b = le.AppendUint32(le.AppendUint32(b, uint32(len(p.Synchronizers)/4)), uint32(len(p.Name)+1))
		b = appendText(append(b, p.Synchronizers...), p.Name)
	case Despawn:
		b = le.AppendUint32(append(b, commandDespawn), p.Object)
	case Sync:
		b = le.AppendUint16(append(b, commandSync), p.Counter)
	case SyncDelta:
		b = append(b, commandSync|flagDelta)
	case Auth:
		b = append(b, commandSystem, systemAuth)
	case AddPeer:
		b = le.AppendUint32(append(b, commandSystem, systemAdd), uint32(p.Peer))
	case DelPeer:
		b = le.AppendUint32(append(b, commandSystem, systemDel), uint32(p.Peer))
	case Relay:
		b = le.AppendUint32(append(b, commandSystem, systemRelay), uint32(p.Peer))
	}
	return append(b, p.Data...)
}

func appendText(b []byte, text string) []byte { return append(append(b, text...), 0) }

func appendCall(b []byte, p *Packet) []byte {
	start := len(b)
	switch {
	case p.Path != "" || p.Node > math.MaxUint16:
		b = le.AppendUint32(append(b, 2<<nodeWidthShift), p.Node)
	case p.Node > math.MaxUint8:
		b = le.AppendUint16(append(b, 1<<nodeWidthShift), uint16(p.Node))
	default:
		b = append(b, 0, byte(p.Node))
	}
	if b = append(b, byte(p.MethodID)); p.MethodID > math.MaxUint8 {
		b[start] |= flagWideMethod
		b = append(b, byte(p.MethodID>>8))
	}
	if p.Bare || p.Count == 0 {
		b[start] |= flagNoCount
	} else {
		b = append(b, byte(p.Count))
	}
	return appendArguments(b, start, p)
}

func appendArguments(b []byte, start int, p *Packet) []byte {
	if b = append(b, p.Data...); p.Path == "" {
		return b
	}
	le.PutUint32(b[start+1:], pathFollows|uint32(len(b)-start))
	return appendText(b, p.Path)
}

func append3(b []byte, p *Packet) []byte {
	start := len(b)
	switch p.Kind {
	case Call:
		b = appendText(le.AppendUint32(append(b, call3), p.Node), p.Name)
		return appendArguments(append(b, byte(p.Count)), start, p)
	case Set:
		return appendArguments(appendText(le.AppendUint32(append(b, set3), p.Node), p.Name), start, p)
	case SimplifyPath:
		return appendText(le.AppendUint32(append(b, simplify3), p.Node), p.Path)
	case ConfirmPath:
		return appendText(append(b, confirm3), p.Path)
	default:
		return append(append(b, raw3), p.Data...)
	}
}
