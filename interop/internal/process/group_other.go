//go:build !unix

package process

import (
	"os"
	"os/exec"
)

// Without process groups and signals, only the process itself can be ended, and only abruptly.

func isolate(*exec.Cmd) {}

func terminate(p *os.Process) { kill(p) }

func kill(p *os.Process) { _ = p.Kill() }
