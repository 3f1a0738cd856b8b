//go:build unix

package offline_test

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/heap"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

var answers = flag.Int("answers", 100_000, "the number of answers that BenchmarkScore scores")

// pythonLoop times itself, so that starting the interpreter is not held against it.
const pythonLoop = `
import json, sys, time
wall, cpu = time.perf_counter(), time.process_time()
for line in open(sys.argv[1], encoding="utf-8"):
    json.loads(line)
print(time.perf_counter() - wall, time.process_time() - cpu)`

type seconds struct{ wall, cpu float64 }

func now() seconds {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on a bad argument.
	return seconds{float64(time.Now().UnixNano()) / 1e9, float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9}
}

// BenchmarkScore reports the speed of scoring a file, from its bytes to the report, as a multiple of
// the speed at which Python only parses it: by the clock, and by processor time, which other work on
// the machine disturbs less. sys-MiB is all the memory that the process has taken.
func BenchmarkScore(b *testing.B) {
	heap.Pace() // as the command does
	s, python := suitetest.Small(b), testenv.Tool(b, "python3")
	for _, content := range []string{"observation", "explained", "answer"} {
		b.Run(content, func(b *testing.B) {
			path := writeAnswers(b, s, content)
			var ours, theirs seconds
			for b.Loop() {
				start := now()
				scorer, err := offline.Score(b.Context(), s, answerfile.Read(nil, path), offline.Options{})
				if err != nil || scorer.Report().GetVerdicts().GetAccepted() != uint64(*answers) {
					b.Fatalf("not all answers were accepted (%v)", err)
				}
				end := now()
				b.StopTimer()
				var loop seconds
				output, _ := exec.Command(python, "-c", pythonLoop, path).Output()
				if _, err := fmt.Sscan(string(output), &loop.wall, &loop.cpu); err != nil {
					b.Fatal(err)
				}
				ours = seconds{ours.wall + end.wall - start.wall, ours.cpu + end.cpu - start.cpu}
				theirs = seconds{theirs.wall + loop.wall, theirs.cpu + loop.cpu}
				b.StartTimer()
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(theirs.wall/ours.wall, "x-python")
			b.ReportMetric(theirs.cpu/ours.cpu, "x-python-per-core")
			b.ReportMetric(float64(*answers*b.N)/ours.wall, "answers/s")
			b.ReportMetric(float64(memory.Sys>>20), "sys-MiB")
		})
	}
}

// writeAnswers writes perfect observations: bare, explained, or explained and within a raw answer.
func writeAnswers(b *testing.B, s *suite.Suite, content string) string {
	path := filepath.Join(b.TempDir(), "answers.jsonl")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w, expected := bufio.NewWriter(file), oracle.ExpectAll(s)
	for i := range *answers {
		trial := i % len(expected)
		o := expected[trial].Observation()
		if content != "observation" {
			o.Explanation = new(fmt.Sprintf("The ledger was read at step %d, and nothing else bears on the request.", i))
		}
		member, value := "observation", observation.AppendJSON(nil, o)
		if content == "answer" {
			member = content
			value, _ = jsontext.AppendQuote(nil, "Here is the state.\n```json\n"+string(value)+"\n```")
		}
		fmt.Fprintf(w, `{"trial_id":%q,"repetition":%d,%q:%s}`+"\n", s.Trials()[trial].ID, i/len(expected), member, value)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return path
}
