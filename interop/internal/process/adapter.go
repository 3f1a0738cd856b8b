package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/go-json-experiment/json"
)

// MaxLine is the longest line of the adapter's protocol, in bytes.
const MaxLine = 32 << 20

// Adapter is a command that answers each line of JSON with another. It is started when first asked,
// and again after it has hung, died or fallen out of step. It takes one request at a time.
type Adapter struct {
	Command []string

	process *Process
	stdin   io.Closer
	stdout  io.Closer
	// exchange writes a line and reads the reply.
	exchange func(line []byte) ([]byte, error)
}

// Ask sends a request and returns the reply.
func (a *Adapter) Ask(ctx context.Context, request any) (any, error) {
	line, err := json.Marshal(request, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	if a.process == nil {
		if err := a.start(); err != nil {
			return nil, err
		}
		if op, _ := request.(map[string]any); op["op"] != "hello" {
			if _, err := a.Ask(ctx, map[string]any{"op": "hello"}); err != nil {
				return nil, err
			}
		}
	}

	stdin, stdout := a.stdin, a.stdout
	interrupt := context.AfterFunc(ctx, func() { _ = errors.Join(stdin.Close(), stdout.Close()) })
	line, err = a.exchange(append(line, '\n'))
	var reply map[string]any
	switch process := a.process; {
	case !interrupt():
		err = fmt.Errorf("the adapter did not reply in time; does it flush each line? %s", process.Describe())
	case err != nil:
		a.Stop()
		return nil, fmt.Errorf("the adapter gave no reply (%w): %s", err, process.Describe())
	case json.Unmarshal(line, &reply) != nil || reply == nil:
		err = fmt.Errorf("the adapter wrote %.200q, which is not one JSON object; logs belong on standard error", line)
	default:
		return reply, nil
	}
	a.process.Kill()
	a.Stop()
	return nil, err
}

func (a *Adapter) start() error {
	cmd := exec.Command(a.Command[0], a.Command[1:]...)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// Not StdoutPipe, which closes when the process ends, and could lose its last reply.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childEnd.Close()
	cmd.Stdout = childEnd
	if a.process, err = Start(cmd); err != nil {
		return errors.Join(err, stdout.Close())
	}
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, MaxLine)
	a.stdin, a.stdout = stdin, stdout
	a.exchange = func(line []byte) ([]byte, error) {
		if _, err := stdin.Write(line); err != nil {
			return nil, err
		}
		if !lines.Scan() {
			return nil, errors.Join(io.EOF, lines.Err())
		}
		return lines.Bytes(), nil
	}
	return nil
}

// Stop ends the adapter's input, and the adapter if that does not.
func (a *Adapter) Stop() {
	if a.process == nil {
		return
	}
	_ = a.stdin.Close() // It may be closed already.
	select {
	case <-a.process.Exited():
	case <-time.After(grace):
	}
	a.process.Stop()
	_ = a.stdout.Close()
	a.process = nil
}
