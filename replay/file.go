package replay

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

const (
	magic, format = "tickwire replay\n", 1
	// maxItem bounds a header or a tick, and window how far back the compression looks.
	maxItem, window = 256 << 20, 8 << 20
	// maxTicks is over three days of the fastest game.
	maxTicks = 1 << 25
)

var errDamaged = errors.New("the replay is damaged")

type header struct {
	Game, Version string
	TickRate      int
	// Schema is as the welcome has it, since inputs and messages are in their wire form.
	Schema []byte
	Start  driver.Start
	State  []byte `cbor:",omitempty"`
}

type frame struct {
	Frame *driver.Frame `cbor:"1,keyasint"`
	After []byte        `cbor:"2,keyasint,omitempty"`
}

type state struct {
	World      []byte
	Properties map[string]string
}

// Neither can fail, with these options.
var (
	encoding, _ = cbor.EncOptions{Sort: cbor.SortCanonical, ShortestFloat: cbor.ShortestFloat16, NilContainers: cbor.NilContainerAsNull}.EncMode()
	decoding, _ = cbor.DecOptions{MaxArrayElements: 1 << 22, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

func shapeOf(declared driver.Declared, what driver.What) *snapshot.Shape {
	switch what {
	case driver.Seated:
		return declared.Records
	case driver.Mailed:
		return declared.Mail
	}
	return declared.World
}

func encodeState(declared driver.Declared, s *driver.State) (data []byte, err error) {
	// Where players look from follows from their scope, which a replay does not work out.
	for i := range s.World.Players {
		p := &s.World.Players[i]
		if p.Eye, p.Zone, p.Sighted = [3]float32{}, 0, false; !p.FixedView {
			p.Viewpoint = p.Controlled
		}
	}
	if data, err = save.Encode(declared.World, s.World); err != nil {
		return nil, err
	}
	return encoding.Marshal(state{data, s.Properties})
}

func decodeState(declared driver.Declared, data []byte) (*driver.State, error) {
	var stored state
	if err := decoding.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	world, _, err := save.Decode(declared.World, stored.World)
	if err == nil && len(world.Generations) == 0 {
		err = errDamaged
	}
	return &driver.State{World: world, Properties: stored.Properties}, err
}

type writer struct{ stream *zstd.Encoder }

func create(to io.Writer, game *tickwire.Game, declared driver.Declared, start driver.Start) (*writer, error) {
	s, err := driver.Schema(game)
	if err != nil {
		return nil, err
	}
	var schema bits.Writer
	s.Write(&schema)
	h := header{Game: game.Name(), Version: game.Version(), TickRate: game.TickRate(), Schema: schema.Bytes(), Start: start}
	if start.State != nil {
		if h.State, err = encodeState(declared, start.State); err != nil {
			return nil, err
		}
	}
	if _, err := to.Write(binary.LittleEndian.AppendUint16([]byte(magic), format)); err != nil {
		return nil, err
	}
	stream, err := zstd.NewWriter(to, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window/8), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, err
	}
	w := &writer{stream}
	return w, w.add(h)
}

func (w *writer) add(item any) error {
	data, err := encoding.Marshal(item)
	if len(data) > maxItem {
		err = fmt.Errorf("a tick takes over %d bytes", maxItem)
	}
	if err == nil {
		_, err = w.stream.Write(append(binary.AppendUvarint(nil, uint64(len(data))), data...))
	}
	return err
}

func (w *writer) flush() error { return w.stream.Flush() }
func (w *writer) close() error { return w.stream.Close() }

type reader struct {
	stream *bufio.Reader
	item   bytes.Buffer
}

func open(data []byte) (*reader, header, error) {
	var h header
	rest, isReplay := bytes.CutPrefix(data, []byte(magic))
	if !isReplay || len(rest) < 2 {
		return nil, h, errors.New("this is not a tickwire replay")
	}
	if version := binary.LittleEndian.Uint16(rest); version != format {
		return nil, h, fmt.Errorf("the replay is of format %d, and this build reads %d", version, format)
	}
	// With one decoder it starts no goroutine, so it needs no closing.
	stream, err := zstd.NewReader(bytes.NewReader(rest[2:]), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	if err != nil {
		return nil, h, err
	}
	r := &reader{stream: bufio.NewReader(stream)}
	if err = r.next(&h); errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: it ends before its first tick", errDamaged)
	}
	return r, h, err
}

// next returns io.EOF at the end, also of a file that was cut short.
func (r *reader) next(item any) error {
	size, err := binary.ReadUvarint(r.stream)
	if err == nil && size > maxItem {
		err = errors.New("a tick is too large")
	}
	if r.item.Reset(); err == nil {
		_, err = io.CopyN(&r.item, r.stream, int64(size))
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return io.EOF
	}
	if err == nil && item != nil {
		err = decoding.Unmarshal(r.item.Bytes(), item)
	}
	if err != nil {
		return fmt.Errorf("%w: %v", errDamaged, err) //nolint:errorlint // it must not pass for the end
	}
	return nil
}

// guarded turns a panic into an error with its stack.
func guarded(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n\n%s", value, debug.Stack())
		}
	}()
	return run()
}
