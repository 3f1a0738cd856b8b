//go:build unix

package action

import (
	"os"
	"os/exec"
	"syscall"
)

// prepareSignals returns the function that signals a command once it has started. The command gets a
// process group of its own, so that a signal reaches all that it starts. At a terminal it stays in
// ours, since only that group may prompt the user.
func prepareSignals(action *exec.Cmd) (send func(os.Signal)) {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		action.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return func(s os.Signal) { _ = syscall.Kill(-action.Process.Pid, s.(syscall.Signal)) }
	}
	_ = terminal.Close()
	return func(s os.Signal) {
		if s != os.Interrupt { // The terminal has sent Ctrl-C to the whole group.
			_ = action.Process.Signal(s)
		}
	}
}
