//go:build linux && (amd64 || arm64)

package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/storage/fsck"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/disktest"
	"github.com/evidex-protocol/evidex/internal/transfer/forge"
	"github.com/evidex-protocol/evidex/server"
)

var diskFaults = flag.Int("disk-faults", 4, "how many failures of the disk each command meets; 0 for all")

func init() {
	programs["evidex-watched"] = func() {
		disktest.Enter()
		main()
	}
}

// watched runs evidex to its end in a folder, asking decide about each write, sync and rename there.
func watched(t *testing.T, root string, decide func(disktest.Call) unix.Errno, args ...string) (output string, err error) {
	t.Helper()
	var printed bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "evidex-watched", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = root, &printed, &printed
	err = disktest.Start(t, cmd, root, decide)()
	return printed.String(), err
}

// realTempDir has no link in its path, which is how the kernel names an open file.
func realTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

// A promise is something that a store was acknowledged to hold. It returns an error if that is gone.
type promise func(context.Context, *client.Client) error

// keeps fails unless a data folder passes fsck, can be served, and keeps every promise.
func keeps(ctx context.Context, dir string, promises ...promise) error {
	db, err := store.Open(ctx, store.Options{Dir: dir, MustExist: true})
	if err != nil {
		return err
	}
	defer db.Close()
	if checked, err := fsck.Check(ctx, db); err != nil || len(checked.Problems) > 0 {
		return errors.Join(fmt.Errorf("fsck found %q", checked.Problems), err)
	}
	s, err := server.Open(ctx, server.Config{DataDir: dir})
	if err != nil {
		return err
	}
	defer s.Shutdown(ctx) //nolint:errcheck // The folder is thrown away.
	conn, err := s.Dial("local")
	if err != nil {
		return err
	}
	defer conn.Close()
	for _, kept := range promises {
		err = errors.Join(err, kept(ctx, client.New(conn, client.Options{MaxTries: 1})))
	}
	return err
}

// extends promises that a run still starts with what a checkpoint covers, by a listed key or another.
func extends(runID, signed string, otherKeys ...string) promise {
	return func(ctx context.Context, c *client.Client) error {
		capabilities, err := c.Capabilities(ctx)
		if err == nil {
			_, err = c.Checkpoint(ctx, runID, client.Trust{Keys: append(capabilities.GetPublicKeys(), otherKeys...), Earlier: signed})
		}
		return err
	}
}

// hasRuns promises the runs of a store, each as its size and whether it is sealed, in any order.
func hasRuns(want ...string) promise {
	return func(ctx context.Context, c *client.Client) error {
		var got []string
		for run, err := range c.Runs(ctx) {
			if err != nil {
				return err
			}
			got = append(got, fmt.Sprint(run.GetSize(), map[bool]string{true: " sealed"}[run.GetSealed()]))
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			return fmt.Errorf("the runs are %q, want %q", got, want)
		}
		return nil
	}
}

// signsWith promises the key that a store signs with, or with false that it signs with another.
func signsWith(key string, want bool) promise {
	return func(ctx context.Context, c *client.Client) error {
		capabilities, err := c.Capabilities(ctx)
		if err == nil && (capabilities.GetPublicKeys()[0] == key) != want {
			err = fmt.Errorf("the store signs with %s", capabilities.GetPublicKeys()[0])
		}
		return err
	}
}

// inputs writes a file of three observations, and another lab's bundle of four entries.
func inputs(t *testing.T) (observations, bundle string, foreign *forge.Run) {
	dir, foreign := t.TempDir(), forge.New(nil, 0)
	var lines []byte
	for i := range 3 {
		sent := noted(fmt.Sprint("k", i), "")
		foreign.Submit(sent)
		lines = append(append(lines, bytes.Replace(sent.GetObservationJson(), []byte(`"s"`), fmt.Appendf(nil, `"s%d"`, i), 1)...), '\n')
	}
	observations, bundle = filepath.Join(dir, "observations.jsonl"), filepath.Join(dir, "run.evidex")
	must(t, errors.Join(os.WriteFile(observations, lines, 0o600), os.WriteFile(bundle, foreign.Bundle(), 0o600)))
	return observations, bundle, foreign
}

// A diskFault fails one call of a command. A disk that is full stays full.
type diskFault struct {
	call  int
	errno unix.Errno
}

func TestACommandWhoseDiskFailsLosesNothingAndCanBeRepeated(t *testing.T) {
	observations, bundle, _ := inputs(t)
	before := filepath.Join(t.TempDir(), "lab")
	var id, key string
	var earlier promise
	command(t, 0, "key", "create", "--data", before)
	must(t, keeps(t.Context(), before, func(ctx context.Context, c *client.Client) error {
		id = openBare(t, c)
		response, err := pb.NewExchangeServiceClient(c.Conn()).Submit(ctx, &pb.SubmitRequest{RunId: id, Submissions: []*pb.Submission{noted("first", "")}})
		capabilities, _ := c.Capabilities(ctx)
		key, earlier = capabilities.GetPublicKeys()[0], extends(id, response.GetCheckpoint())
		return err
	}))

	for name, test := range map[string]struct {
		line, folder string
		done         promise
	}{
		"submit":             {"submit --run " + id + " " + observations, "lab", hasRuns("5")},
		"submit, in new run": {"submit --seal " + observations, "lab", hasRuns("2", "5 sealed")},
		"seal":               {"seal " + id, "lab", hasRuns("3 sealed")},
		"import":             {"import " + bundle, "lab", hasRuns("2", "4")},
		"backup":             {"backup -o backup", "backup", signsWith(key, true)},
		"key rotate":         {"key rotate", "lab", signsWith(key, false)},
	} {
		t.Run(name, func(t *testing.T) {
			args := append(strings.Fields(test.line), "--data", "lab")
			// try returns the number of calls that the command made.
			try := func(fault diskFault) (calls int) {
				root := realTempDir(t)
				defer os.RemoveAll(root)
				must(t, os.CopyFS(filepath.Join(root, "lab"), os.DirFS(before)))
				var hit disktest.Call
				output, failed := watched(t, root, func(call disktest.Call) unix.Errno {
					if calls++; calls == fault.call {
						hit = call
					} else if calls < fault.call || fault.errno != unix.ENOSPC || call.Kind != disktest.Write {
						return 0
					}
					return fault.errno
				}, args...)
				err := keeps(t.Context(), filepath.Join(root, "lab"), earlier)
				if fault.call > 0 && hit.Kind == "" || strings.Contains(output, "goroutine ") {
					err = errors.New("the call was not made, or the command panicked")
				}
				// A backup that is whole is never written over.
				if err == nil && failed != nil && (name != "backup" || keeps(t.Context(), filepath.Join(root, "backup"), earlier) != nil) {
					var again string
					again, err = watched(t, root, func(disktest.Call) unix.Errno { return 0 }, args...)
					output += "and repeated:\n" + again
				}
				if err == nil {
					err = keeps(t.Context(), filepath.Join(root, test.folder), earlier, test.done)
				}
				if err != nil {
					t.Errorf("call %d (%s %s) failed with %q: %v\nthe command ended with %v:\n%s", fault.call, hit.Kind, hit.Path, fault.errno, err, failed, output)
				}
				return calls
			}
			var faults []diskFault
			for call := range try(diskFault{}) {
				faults = append(faults, diskFault{call + 1, unix.EIO}, diskFault{call + 1, unix.ENOSPC})
			}
			if len(faults) == 0 {
				t.Fatal("the command wrote nothing")
			}
			total := len(faults)
			if *diskFaults > 0 {
				rand.New(rand.NewPCG(3, 0)).Shuffle(total, func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
				faults = faults[:min(total, *diskFaults)]
			}
			for _, fault := range faults {
				try(fault)
			}
			t.Logf("%d of %d failures were tried", len(faults), total)
		})
	}
}
