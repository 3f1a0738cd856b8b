package action

import (
	"os"
	"os/exec"
	"time"
)

// stopGrace is how long a command may take to tidy up after a signal.
const stopGrace = 10 * time.Second

// supervise runs a command to its end, and passes signals on to it. It returns the first signal, if any
// came: the command's status then says only that it stopped, not what it had done.
func supervise(action *exec.Cmd, signals <-chan os.Signal) (stopped os.Signal, err error) {
	if len(signals) > 0 {
		return <-signals, nil
	}
	send := prepareSignals(action)
	if err := action.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- action.Wait() }()
	select {
	case err := <-ended:
		// Ctrl-C reaches both processes, and the command may be seen to end first.
		select {
		case stopped = <-signals:
		case <-time.After(20 * time.Millisecond):
		}
		return stopped, err
	case stopped = <-signals:
	}
	send(stopped)
	select {
	case err := <-ended:
		send(os.Kill) // What it started must not go on with the action.
		return stopped, err
	case <-signals:
	case <-time.After(stopGrace):
	}
	send(os.Kill)
	return stopped, <-ended
}
