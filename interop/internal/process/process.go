// Package process runs an implementation under test, with whatever it starts, and ends it again.
package process

import (
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	// grace is how long a process has to end by itself after it is asked to.
	grace = 2 * time.Second
	// keptOutput is how much of a process's last output is kept for error messages.
	keptOutput = 4 << 10
)

// Process is a started command.
type Process struct {
	cmd    *exec.Cmd
	output tail
	exited chan struct{}
}

// Start runs the command in a process group of its own. It keeps the end of its standard error, and
// of its standard output unless the caller has taken that.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stderr = &p.output
	if cmd.Stdout == nil {
		cmd.Stdout = &p.output
	}
	cmd.WaitDelay = grace
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", cmd.Args[0], err)
	}
	go func() {
		_ = cmd.Wait() // Exit reports the state.
		close(p.exited)
	}()
	return p, nil
}

// Exited is closed once the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Describe says whether the process has ended, and quotes its last output.
func (p *Process) Describe() string {
	state := "is still running"
	select {
	case <-p.exited:
		state = "ended with " + p.cmd.ProcessState.String()
	default:
	}
	if output := p.output.String(); output != "" {
		state += "; its last output was:\n" + output
	}
	return p.cmd.Args[0] + " " + state
}

// Stop asks the process group to end, and kills what remains of it after a grace period.
func (p *Process) Stop() {
	terminate(p.cmd.Process)
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	p.Kill()
}

// Kill ends the process group without warning, and waits for the process.
func (p *Process) Kill() {
	kill(p.cmd.Process)
	<-p.exited
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-keptOutput):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
