package bench

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/go-json-experiment/json"
)

// process is a server, run by this same program.
type process struct {
	cmd     *exec.Cmd
	address string
}

// command has the same GOGC for every process. The URL is no argument, since it may hold a password.
func (o Options) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, o.Program, args...)
	cmd.Env = append(os.Environ(), "EVIDEX_DATABASE="+o.DatabaseURL)
	if o.GOGC > 0 {
		cmd.Env = append(cmd.Env, fmt.Sprint("GOGC=", o.GOGC))
	}
	return cmd
}

func (o Options) start(ctx context.Context, args ...string) (*process, error) {
	p := &process{cmd: o.command(ctx, append(args, "--json", "--listen", "127.0.0.1:0")...)}
	var stderr bytes.Buffer
	p.cmd.Stderr = &stderr
	stdout, err := p.cmd.StdoutPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	var ready struct {
		Listen string `json:"listen"`
	}
	if line, _ := bufio.NewReader(stdout).ReadBytes('\n'); json.Unmarshal(line, &ready) != nil {
		p.stop()
		return nil, fmt.Errorf("the server did not start: %s", strings.TrimSpace(stderr.String()))
	}
	p.address = ready.Listen
	return p, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// peakMiB returns the most memory that a running process has held, or zero where that is not known.
// The figure that wait gives would count the parent's, from before the exec.
func peakMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}
