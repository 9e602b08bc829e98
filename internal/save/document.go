package save

import (
	"encoding/binary"
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/tickwire/tickwire/internal/snapshot"
)

// document is a world as the CBOR library sees it. What there is much of is packed in byte strings.
type document struct {
	Version     uint64         `cbor:"0,keyasint"`
	Migrations  uint64         `cbor:"1,keyasint,omitempty"`
	Tick        int64          `cbor:"2,keyasint,omitempty"`
	Seed        uint64         `cbor:"3,keyasint,omitempty"`
	OwnSeed     uint64         `cbor:"4,keyasint,omitempty"`
	Generations []byte         `cbor:"5,keyasint,omitempty"`
	Kinds       []string       `cbor:"6,keyasint,omitempty"`
	Entities    []byte         `cbor:"7,keyasint,omitempty"`
	Players     []storedPlayer `cbor:"8,keyasint,omitempty"`
	Columns     []storedColumn `cbor:"9,keyasint,omitempty"`
	Tables      []storedTable  `cbor:"10,keyasint,omitempty"`
}

type storedPlayer struct {
	_                     struct{} `cbor:",toarray"`
	ID                    cbor.ByteString
	Spectator             bool
	Team                  uint16
	Controlled, Viewpoint [2]uint32
	FixedView, Sighted    bool
	Eye                   [3]float32
	Zone                  uint32
	Radius                float32
}

type storedColumn struct {
	_            struct{} `cbor:",toarray"`
	Name         string
	Viewer       int32
	Type         cbor.RawMessage
	Rows, Values []byte
}

type storedTable struct {
	_      struct{} `cbor:",toarray"`
	Name   string
	Type   cbor.RawMessage
	Names  []cbor.ByteString
	Values []byte
}

func storePlayer(p snapshot.Player) storedPlayer {
	pair := func(h snapshot.Handle) [2]uint32 { return [2]uint32{h.Index, h.Generation} }
	return storedPlayer{
		ID: cbor.ByteString(p.ID), Spectator: p.Spectator, Team: p.Team, Controlled: pair(p.Controlled), Viewpoint: pair(p.Viewpoint),
		FixedView: p.FixedView, Sighted: p.Sighted, Eye: p.Eye, Zone: p.Zone, Radius: p.Radius,
	}
}

func (p *storedPlayer) load() snapshot.Player {
	return snapshot.Player{
		ID: string(p.ID), Spectator: p.Spectator, Team: p.Team,
		Controlled: handle(p.Controlled[0], p.Controlled[1]), Viewpoint: handle(p.Viewpoint[0], p.Viewpoint[1]),
		FixedView: p.FixedView, Sighted: p.Sighted, Eye: p.Eye, Zone: p.Zone, Radius: p.Radius,
	}
}

func storeNames(names []string) []cbor.ByteString {
	stored := make([]cbor.ByteString, len(names))
	for i, name := range names {
		stored[i] = cbor.ByteString(name)
	}
	return stored
}

func handle(index, generation uint32) snapshot.Handle {
	return snapshot.Handle{Index: index, Generation: generation}
}

func isNone(h snapshot.Handle) bool { return h == snapshot.Handle{} }

func packGenerations(generations []uint32) []byte {
	data := make([]byte, 0, len(generations))
	for _, generation := range generations {
		data = binary.AppendUvarint(data, uint64(generation))
	}
	return data
}

func unpackGenerations(data []byte) (generations []uint32, err error) {
	r := newReader(data)
	for len(r.data) > 0 {
		generations = append(generations, uint32(r.upTo(math.MaxUint32)))
	}
	return generations, r.err
}

// packRows writes each row as the step from the one before, which is mostly one byte.
func packRows(rows []int32) []byte {
	data, last := make([]byte, 0, len(rows)), int64(0)
	for _, row := range rows {
		data, last = binary.AppendVarint(data, int64(row)-last), int64(row)
	}
	return data
}

func unpackRows(data []byte) ([]int32, error) {
	r, rows, row := newReader(data), make([]int32, 0, len(data)), int64(0)
	for len(r.data) > 0 {
		if row += r.int(); row != int64(int32(row)) {
			return nil, damaged("it has the row %d", row)
		}
		rows = append(rows, int32(row))
	}
	return rows, r.err
}
