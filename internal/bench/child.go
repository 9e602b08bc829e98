package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// child is a server's process.
type child struct {
	addr    string
	process *exec.Cmd
	input   io.Closer
	output  io.Closer
	orders  *json.Encoder
	replies *json.Decoder
	unwatch func() bool
}

func startChild(ctx context.Context, command []string, s setup) (*child, error) {
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	c := &child{process: process, input: input, output: output, orders: json.NewEncoder(input), replies: json.NewDecoder(output)}
	// The process outlives a cancellation, so that its clients can leave without waiting.
	c.unwatch = context.AfterFunc(ctx, func() { _ = output.Close() })
	if err := c.ask(s, &c.addr); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *child) ask(question, answer any) error {
	err := c.orders.Encode(question)
	if err == nil {
		err = c.replies.Decode(answer)
	}
	if err != nil {
		return fmt.Errorf("the server's process stopped answering: %w", err)
	}
	return nil
}

// stop ends the process. If it has failed, it has said why on standard error.
func (c *child) stop() {
	if cancelled := !c.unwatch(); cancelled {
		_ = c.process.Process.Kill()
	}
	_ = c.input.Close()
	_ = c.output.Close() // or a reply that nobody reads would hold it up
	_ = c.process.Wait()
}
