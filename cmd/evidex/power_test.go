//go:build linux && (amd64 || arm64)

package main

import (
	"bufio"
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

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/disktest"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

var powerLosses = flag.Int("power-losses", 60, "at how many points the power is lost")

// A shift is a store's life from its creation on, with all that was written and all that was promised.
type shift struct {
	t    *testing.T
	root string
	disk *disktest.Recording
	// promises holds the latest promise on each subject, from a point on.
	promises []timedPromise
}

type timedPromise struct {
	from            int
	folder, subject string
	promise         promise
	// file, if set, is in the folder and has this content.
	file, content string
}

func (s *shift) promise(folder, subject string, p promise) {
	s.promises = append(s.promises, timedPromise{from: s.disk.Now(), folder: folder, subject: subject, promise: p})
}

func (s *shift) promiseFile(folder, name string) {
	content, err := os.ReadFile(filepath.Join(s.root, folder, name))
	must(s.t, err)
	s.promises = append(s.promises, timedPromise{from: s.disk.Now(), folder: folder, subject: name, file: name, content: string(content)})
}

func (s *shift) run(line string) {
	if output, err := watched(s.t, s.root, s.disk.Observe, append(strings.Fields(line), "--data", "data/lab")...); err != nil {
		s.t.Fatalf("evidex %s: %v\n%s", line, err, output)
	}
}

// serve calls work with a server, and then kills that, so that it tidies nothing up.
func (s *shift) serve(work func(*client.Client)) {
	address := fmt.Sprint("127.0.0.1:", pgtest.FreePort(s.t))
	cmd := exec.CommandContext(s.t.Context(), "evidex-watched", "serve", "--data", "data/lab", "--listen", address)
	cmd.Dir = s.root
	stdout, err := cmd.StdoutPipe()
	must(s.t, err)
	defer disktest.Start(s.t, cmd, s.root, s.disk.Observe)() //nolint:errcheck // It is killed.
	defer cmd.Process.Kill()                                 //nolint:errcheck // It may have failed to start.
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(s.t, err)
	c, err := client.Dial(address, client.Options{MaxTries: 1})
	must(s.t, err)
	defer c.Close()
	work(c)
}

func (s *shift) key() string {
	key, err := keyring.Load(filepath.Join(s.root, "data/lab", keyring.FileName))
	must(s.t, err)
	return key.Public()
}

func recordShift(t *testing.T) *shift {
	const lab = "data/lab"
	s, ctx := &shift{t: t, root: realTempDir(t)}, t.Context()
	s.disk = disktest.Record(t, s.root)
	observations, bundle, foreign := inputs(t)
	latest := map[string]promise{}
	signed := func(id, checkpoint string) {
		latest[id] = extends(id, checkpoint)
		s.promise(lab, id, latest[id])
	}
	submit := func(c *client.Client, id string, batches int) {
		for n := range batches {
			request := &pb.SubmitRequest{RunId: id}
			for i := range 1 + n*n*4 {
				request.Submissions = append(request.Submissions, noted(fmt.Sprint(batches, "-", n, "-", i), ""))
			}
			response, err := pb.NewExchangeServiceClient(c.Conn()).Submit(ctx, request)
			must(t, err)
			signed(id, response.GetCheckpoint())
		}
	}

	s.run("key create")
	s.promise(lab, "key", signsWith(s.key(), true))
	var open string
	s.serve(func(c *client.Client) {
		sealed := openBare(t, c)
		open = openBare(t, c)
		submit(c, sealed, 6)
		submit(c, open, 4)
		response, err := pb.NewLedgerServiceClient(c.Conn()).SealRun(ctx, &pb.SealRunRequest{RunId: sealed})
		must(t, err)
		signed(sealed, response.GetCheckpoint())
	})
	s.run("key trust " + foreign.Recorder.Public)
	s.promiseFile(lab, trust.FileName)
	s.run("import " + bundle)
	s.promise(lab, "import", extends(foreign.Declaration.GetRunId(), foreign.Contents().Head.GetCheckpoint(), foreign.Recorder.Public))
	s.promise(lab, "key", func(context.Context, *client.Client) error { return nil }) // Either key will do for now.
	s.run("key rotate")
	s.promise(lab, "key", signsWith(s.key(), true))
	s.run("submit --seal " + observations)
	s.promise(lab, "runs", func(ctx context.Context, c *client.Client) error {
		for run, err := range c.Runs(ctx) {
			if err != nil || run.GetSealed() && run.GetSize() == 5 {
				return err
			}
		}
		return errors.New("the submitted run is gone")
	})
	s.run("export " + open + " -o " + lab + "/run.evidex")
	s.promiseFile(lab, "run.evidex")
	s.run("backup -o backups/monday")
	s.promiseFile("backups/monday", trust.FileName)
	s.promise("backups/monday", "key", signsWith(s.key(), true))
	for id, p := range latest {
		s.promise("backups/monday", id, p)
	}
	s.serve(func(c *client.Client) { submit(c, open, 5) })
	return s
}

// losePower rebuilds the folders as they could be after a loss of power at a point, and checks them.
func (s *shift) losePower(point int, dice *rand.Rand) error {
	root := s.t.TempDir()
	defer os.RemoveAll(root)
	must(s.t, s.disk.Rebuild(root, point, dice))
	promises, met := map[string][]promise{}, map[[2]string]bool{}
	for _, p := range slices.Backward(s.promises) {
		subject := [2]string{p.folder, p.subject}
		if p.from > point || met[subject] {
			continue
		}
		if met[subject] = true; p.file == "" {
			promises[p.folder] = append(promises[p.folder], p.promise)
		} else if content, err := os.ReadFile(filepath.Join(root, p.folder, p.file)); string(content) != p.content {
			return errors.Join(fmt.Errorf("%s in %s is not as it was written", p.file, p.folder), err)
		}
	}
	if lab := filepath.Join(root, "data/lab"); len(promises) == 0 { // What there is must not stand in the way.
		command(s.t, 0, "open", "--data", lab)
		return keeps(s.t.Context(), lab)
	}
	// A backup that is not yet promised is either refused, or whole.
	if backup := "backups/monday"; promises[backup] == nil {
		if db, err := store.Open(s.t.Context(), store.Options{Dir: filepath.Join(root, backup), MustExist: true}); err == nil {
			promises[backup] = promises["data/lab"]
			must(s.t, db.Close())
		}
	}
	for folder, all := range promises {
		if err := keeps(s.t.Context(), filepath.Join(root, folder), all...); err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
	}
	return nil
}

func TestLossOfPowerTakesBackNothingAcknowledged(t *testing.T) {
	s := recordShift(t)
	end := s.disk.Now()
	// Half of the losses come just after an acknowledgement, where a missing sync shows best.
	lose := func(n int) error {
		dice := rand.New(rand.NewPCG(4, uint64(n)))
		point := dice.IntN(end + 1)
		if n%2 == 0 {
			point = min(end, s.promises[n/2%len(s.promises)].from+dice.IntN(3))
		}
		if err := s.losePower(point, dice); err != nil {
			return fmt.Errorf("loss %d, at point %d of %d: %w", n, point, end, err)
		}
		return nil
	}
	for n := range *powerLosses {
		must(t, lose(n))
	}
	t.Logf("%d losses among %d points, with %d promises", *powerLosses, end, len(s.promises))

	t.Run("unless commits are not synced", func(t *testing.T) {
		s.disk.ForgetSyncs(store.FileName + "-wal")
		for n := 2; n < 40; n += 2 {
			if err := lose(n); err != nil {
				t.Log(err)
				return
			}
		}
		t.Error("no loss was noticed")
	})
}
