package bench

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// A Step is one command, from its start to its exit. Its processor time and memory leave the server's out.
type Step struct {
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
	PeakMiB    float64 `json:"peak_mib,omitzero"`
}

// measure runs a command of the program, which may call the server.
func (t target) measure(ctx context.Context, options Options, in io.Reader, out io.Writer, args ...string) (step Step, err error) {
	var stderr bytes.Buffer
	cmd, began := options.command(ctx, args...), time.Now()
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Env, "EVIDEX_TOKEN="+t.token), in, out, &stderr
	if err := cmd.Start(); err != nil {
		return step, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return step, fmt.Errorf("evidex %s: %w: %s", args[0], err, &stderr)
			}
			step.Seconds, step.CPUSeconds = time.Since(began).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return step, nil
		case <-time.After(20 * time.Millisecond):
			step.PeakMiB = max(step.PeakMiB, peakMiB(cmd.Process.Pid))
		}
	}
}

// VerifyResult describes one run of `evidex verify`.
type VerifyResult struct {
	Answers     int   `json:"answers"`
	MeanBytes   int   `json:"mean_bytes"`
	BundleBytes int64 `json:"bundle_bytes"`
	Step        `json:",inline"`
}

// Verify records raw answers, exports them, and times the verification of that bundle alone.
func Verify(ctx context.Context, options Options) (*VerifyResult, error) {
	w, err := NewWorkload(options.Observations, true)
	if err != nil {
		return nil, err
	}
	result := &VerifyResult{Answers: w.Len(), MeanBytes: w.MeanBytes}
	return result, withServer(ctx, w, options, func(server target, dir string) error {
		if _, err := server.load(ctx, w, options); err != nil {
			return err
		}
		file := filepath.Join(dir, "run.evidex")
		if _, err := server.measure(ctx, options, nil, nil, "export", "--server", server.address, server.runID, "-o", file); err != nil {
			return err
		}
		server.stop()
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		result.BundleBytes = info.Size()
		result.Step, err = server.measure(ctx, options, nil, nil, "verify", "--data", dir, file)
		return err
	})
}

// RunSteps names the steps of Run, in order. A watch is `get --follow`.
var RunSteps = []string{"submit", "report", "get", "watch", "export", "verify"}

// RunResult describes the life of one run.
type RunResult struct {
	Observations  int             `json:"observations"`
	Steps         map[string]Step `json:"steps"`
	BundleBytes   int64           `json:"bundle_bytes"`
	ServerPeakMiB float64         `json:"server_peak_mib,omitzero"`
}

// Run takes one run of observations through the commands that a user would give. submit reads a pipe.
func Run(ctx context.Context, options Options) (*RunResult, error) {
	w, err := NewWorkload(options.Observations, false)
	if err != nil {
		return nil, err
	}
	result := &RunResult{Observations: w.Len(), Steps: map[string]Step{}}
	return result, withServer(ctx, w, options, func(server target, dir string) error {
		lines, feed := io.Pipe()
		defer lines.Close()
		go func() { feed.CloseWithError(w.writeLines(feed)) }()
		file, id, at := filepath.Join(dir, "run.evidex"), server.runID, "--server="+server.address
		args := map[string][]string{
			"submit": {"submit", at, "--run", id, "--seal", "-"},
			"report": {"report", at, id},
			"get":    {"get", at, id},
			"watch":  {"get", at, "--follow", id},
			"export": {"export", at, id, "-o", file},
			"verify": {"verify", "--data", dir, file},
		}
		for _, name := range RunSteps {
			var in io.Reader
			if name == "submit" {
				in = lines
			}
			var printed lineCounter
			if result.Steps[name], err = server.measure(ctx, options, in, &printed, args[name]...); err != nil {
				return err
			} else if args[name][0] == "get" && int(printed) != w.Len() {
				return fmt.Errorf("%s printed %d of %d observations", name, printed, w.Len())
			}
		}
		info, err := os.Stat(file)
		if err == nil {
			result.BundleBytes, result.ServerPeakMiB = info.Size(), peakMiB(server.cmd.Process.Pid)
		}
		return err
	})
}

type lineCounter int

func (n *lineCounter) Write(data []byte) (int, error) {
	*n += lineCounter(bytes.Count(data, []byte("\n")))
	return len(data), nil
}

// writeLines writes a workload of observations as JSON Lines.
func (w *Workload) writeLines(to io.Writer) error {
	out := bufio.NewWriterSize(to, 64<<10)
	var text []byte
	for i := range w.Len() {
		s := w.Batch(i, i+1)[0]
		text = fmt.Appendf(text[:0], `{"trial_id":%q,"repetition":%d,"observation":`, s.GetSlot().GetTrialId(), s.GetSlot().GetRepetition())
		text = append(observation.AppendJSON(text, s.GetObservation()), "}\n"...)
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return out.Flush()
}
