//go:build !unix

package action

import (
	"os"
	"os/exec"
)

// prepareSignals returns the function that signals a command once it has started. Windows itself
// tells every process of a console about Ctrl-C, and passes on no signal but a kill.
func prepareSignals(action *exec.Cmd) (send func(os.Signal)) {
	return func(s os.Signal) { _ = action.Process.Signal(s) }
}
