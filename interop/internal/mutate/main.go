// Command mutate measures the suite: it runs it against changed copies of the second server, and prints
// for each the first case that fails, or SURVIVED. Its arguments go to interop/python/mutants.py.
//
// It records once which cases reach which statements, and gives a mutant only the cases that reach it.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/generate"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
)

var (
	record = flag.String("record", "reach.json", "the `file` that keeps which cases reach which statements; delete it when the server changes")
	only   = flag.String("only", "", "run only the mutants that are named in this `file`, such as the survivors in an earlier output")
	budget = flag.Duration("budget", time.Hour, "give a mutant up after cases that take this long on the unchanged server")
	names  = flag.String("cases", "", "run only the cases whose names match this `regexp`")
)

type mutant struct {
	Name       string
	Statements []int
	// File is the number at which the statements of its file begin.
	File int
}

// fileLines is how many numbers each file has for its statements.
const fileLines = 1000

// reach is what one case does to the unchanged server.
type reach struct {
	Time       time.Duration
	Statements []int
}

// forker is the Python process.
type forker struct {
	requests *json.Encoder
	replies  *json.Decoder
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// ask returns the statements that were reached since the request before.
func (f forker) ask(request map[string]any) (reached []int) {
	check(f.requests.Encode(request))
	check(f.replies.Decode(&reached))
	return reached
}

// with starts the server that the request names, and stops it after use. It fails if the server does not start.
func (f forker) with(request map[string]any, use func(*play.Target)) error {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	check(listener.Close())
	request["environment"] = map[string]string{"EVIDEX_CONFORMANCE_ADDR": address, "EVIDEX_CONFORMANCE_TOKENS": "alice=a,bob=b,carol=c"}
	f.ask(request)
	defer f.ask(map[string]any{"stop": true})
	conn := must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(1<<28), grpc.WaitForReady(true)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 20 * time.Millisecond}, MinConnectTimeout: time.Minute})))
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	target := play.NewTarget(proxy.Forward(conn))
	for _, token := range []string{"a", "b", "c"} {
		if err := target.Meet(ctx, token); err != nil {
			return err
		}
	}
	use(target)
	return nil
}

func run(c *catalog.Catalog, k catalog.Case, target *play.Target, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return play.Run(ctx, c, k, target)
}

// reaches returns the record, after adding the cases that it lacks. A case that is skipped reaches nothing.
func (f forker) reaches(c *catalog.Catalog) map[string]reach {
	all := map[string]reach{}
	if data, err := os.ReadFile(*record); err == nil {
		check(json.Unmarshal(data, &all))
	}
	check(f.with(map[string]any{}, func(target *play.Target) {
		for _, k := range c.Cases {
			if _, done := all[k.Name]; done || k.Role != catalog.Server {
				continue
			}
			f.ask(map[string]any{})
			started := time.Now()
			err := run(c, k, target, 2*time.Minute)
			if _, skipped := errors.AsType[play.Skip](err); err == nil || skipped {
				all[k.Name] = reach{time.Since(started), f.ask(map[string]any{})}
			} else {
				log.Printf("%s is left out, since the unchanged server fails it: %.1500v", k.Name, err)
			}
		}
	}))
	check(os.WriteFile(*record, must(json.Marshal(all)), 0o600))
	return all
}

func main() {
	flag.Parse()
	python := exec.Command("python3", append([]string{"interop/python/mutants.py"}, flag.Args()...)...)
	python.Stderr = os.Stderr
	requests := must(python.StdinPipe())
	f := forker{json.NewEncoder(requests), json.NewDecoder(must(python.StdoutPipe()))}
	check(python.Start())
	var mutants []mutant
	check(f.replies.Decode(&mutants))
	c := must(generate.Catalog())
	reaches, wanted := f.reaches(c), must(regexp.Compile(*names))
	cases := slices.DeleteFunc(slices.Clone(c.Cases), func(k catalog.Case) bool {
		return len(reaches[k.Name].Statements) == 0 || !wanted.MatchString(k.Name)
	})
	debug.SetGCPercent(400) // The built cases are large, and stay.
	for i := range cases {
		cases[i] = cases[i].Built()
	}
	kills := map[string]float64{}
	for i, m := range mutants {
		if *only != "" && !strings.Contains(string(must(os.ReadFile(*only))), m.Name+"\t") {
			continue
		}
		// A case goes early if it is cheap, runs much of the mutant's file, or has caught a mutant there.
		costs := map[string]float64{}
		chosen := slices.DeleteFunc(slices.Clone(cases), func(k catalog.Case) bool {
			r := reaches[k.Name]
			from, _ := slices.BinarySearch(r.Statements, m.File)
			to, _ := slices.BinarySearch(r.Statements, m.File+fileLines)
			costs[k.Name] = r.Time.Seconds() / math.Pow(float64(1+to-from), 4) / (1 + 30*kills[fmt.Sprint(m.File, k.Name)])
			return len(m.Statements) > 0 && !slices.ContainsFunc(m.Statements, func(n int) bool { return slices.Contains(r.Statements, n) })
		})
		if len(chosen) == 0 { // It may run only as the server starts.
			chosen = slices.Clone(cases)
		}
		slices.SortStableFunc(chosen, func(a, b catalog.Case) int { return cmp.Compare(costs[a.Name], costs[b.Name]) })
		verdict := "SURVIVED"
		err := f.with(map[string]any{"mutant": i}, func(target *play.Target) {
			var spent time.Duration
			for _, k := range chosen {
				if spent += reaches[k.Name].Time; spent > *budget {
					verdict = "SURVIVED within the budget"
					return
				}
				if err := run(c, k, target, 8*time.Second+8*reaches[k.Name].Time); err != nil {
					verdict = fmt.Sprintf("%s\t%.100q", k.Name, err)
					kills[fmt.Sprint(m.File, k.Name)]++
					return
				}
			}
		})
		if err != nil {
			verdict = "does not start"
		}
		fmt.Printf("%s\t%s\n", m.Name, verdict)
	}
	check(errors.Join(requests.Close(), python.Wait()))
}
