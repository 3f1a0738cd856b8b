package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

var killRounds = flag.Int("kill-rounds", 5, "how often each fault test kills a server")

// A storm has several writers contend for the keys of one run while servers are killed under them.
// Each repeats a call, at any replica, until it is answered.
type storm struct {
	t        *testing.T
	replicas []*replica
	runID    string
	began    time.Time
	sent     atomic.Int64 // calls begun
	answered atomic.Int64
	// interrupted counts the calls that had to be repeated, and resent those that turned out to be stored.
	interrupted, resent atomic.Int64

	mu          sync.Mutex
	history     []porcupine.Operation
	checkpoints map[string]bool
}

// rage calls fault once for each round, while calls are under way, and then checks the run.
func rage(t *testing.T, rounds int, replicas []*replica, fault func(*rand.Rand)) {
	s := &storm{t: t, replicas: replicas, runID: openBare(t, replicas[0].client), began: time.Now(), checkpoints: map[string]bool{}}
	var writers sync.WaitGroup
	var calm atomic.Bool
	ctx, cancel := context.WithCancel(t.Context())
	defer func() { cancel(); writers.Wait() }()
	for id := range 6 {
		writers.Go(func() {
			for w := (writer{s, id, rand.New(rand.NewPCG(1, uint64(id))), map[string]uint64{}}); !calm.Load() && ctx.Err() == nil && !t.Failed(); {
				w.submit(ctx)
			}
		})
	}
	dice := rand.New(rand.NewPCG(2, 0))
	for range rounds {
		s.await(5 + dice.Int64N(30))
		fault(dice)
	}
	s.await(10)
	calm.Store(true)
	writers.Wait()
	s.check()
	t.Logf("%d rounds: %d submissions, %d checkpoints, %d calls interrupted, of which %d had been stored",
		rounds, len(s.history), len(s.checkpoints), s.interrupted.Load(), s.resent.Load())
}

func (s *storm) await(calls int64) {
	deadline := time.Now().Add(2 * time.Minute)
	for goal := s.answered.Load() + calls; s.answered.Load() < goal; time.Sleep(200 * time.Microsecond) {
		if s.t.Failed() || time.Now().After(deadline) {
			s.t.Fatal("the writers have stopped")
		}
	}
}

type writer struct {
	*storm
	id   int
	dice *rand.Rand
	// standing is the entry that this writer last saw fill each key.
	standing map[string]uint64
}

func (w writer) submit(ctx context.Context) {
	call := w.sent.Add(1)
	request := &pb.SubmitRequest{RunId: w.runID}
	for i := range 1 + w.dice.Int64N(4) {
		key := fmt.Sprint("k", call/8+w.dice.Int64N(2), "-", i) // Nearby calls share keys.
		sent := noted(key, fmt.Sprint(call, "-", i))
		if index, ok := w.standing[key]; ok {
			sent.Supersedes = &index
		}
		request.Submissions = append(request.Submissions, sent)
	}
	start := time.Since(w.began)
	response := w.untilAnswered(ctx, request)
	end := time.Since(w.began)
	if response == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.checkpoints[response.GetCheckpoint()] = true
	for i, result := range response.GetResults() {
		sent := request.GetSubmissions()[i]
		w.history = append(w.history, porcupine.Operation{ClientId: w.id, Input: sent, Output: result, Call: int64(start), Return: int64(end)})
		if result.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED {
			w.standing[sent.GetKey()] = result.GetIndex()
		}
	}
	w.answered.Add(1)
}

func (w writer) untilAnswered(ctx context.Context, request *pb.SubmitRequest) *pb.SubmitResponse {
	for tries := 0; ctx.Err() == nil; tries++ {
		response, err := pb.NewExchangeServiceClient(w.replicas[w.dice.IntN(len(w.replicas))].client.Conn()).Submit(ctx, request)
		if err == nil {
			for _, result := range response.GetResults() {
				if result.GetDuplicate() != response.GetResults()[0].GetDuplicate() || result.GetDuplicate() && tries == 0 {
					w.t.Errorf("try %d of a batch was stored in part, or before it was sent: %v", tries, response)
				}
			}
			if response.GetResults()[0].GetDuplicate() {
				w.resent.Add(1)
			}
			return response
		}
		if code := status.Code(err); code != codes.Unavailable && code != codes.Aborted && ctx.Err() == nil {
			w.t.Errorf("a call failed in a way that clients do not retry: %v", err)
			return nil
		}
		if tries == 0 {
			w.interrupted.Add(1)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}

// keyModel is the protocol for one key. Its state is the entry that fills the key, and the last entry.
var keyModel = porcupine.Model{
	Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
		byKey := map[string][]porcupine.Operation{}
		for _, op := range history {
			key := op.Input.(*pb.Submission).GetKey()
			byKey[key] = append(byKey[key], op)
		}
		for _, part := range byKey {
			parts = append(parts, part)
		}
		return parts
	},
	Init: func() any { return [2]uint64{} },
	Step: func(state, input, output any) (bool, any) {
		now, result := state.([2]uint64), output.(*pb.SubmissionResult)
		filledBy, want := now[0], pb.Verdict_VERDICT_REJECTED
		if input.(*pb.Submission).GetSupersedes() == filledBy {
			filledBy, want = result.GetIndex(), pb.Verdict_VERDICT_ACCEPTED
		}
		return result.GetVerdict() == want && result.GetIndex() > now[1], [2]uint64{filledBy, result.GetIndex()}
	},
}

func (s *storm) check() {
	t, c := s.t, s.replicas[0].client
	var capabilities *pb.GetCapabilitiesResponse
	eventually(t, func() (err error) { capabilities, err = c.Capabilities(t.Context()); return err })
	last, err := c.Verify(t.Context(), s.runID, client.Trust{Keys: capabilities.GetPublicKeys()})
	must(t, err)
	var tree checkpoint.Tree
	roots, stored := map[uint64]checkpoint.Hash{}, map[uint64]*pb.StoredSubmission{}
	for entry, err := range c.Entries(t.Context(), s.runID, 0) {
		must(t, err)
		tree.Add(checkpoint.LeafHash(entry.GetLeaf()))
		roots[tree.Size()] = tree.Root()
		stored[entry.GetIndex()], err = submission.DecodeStored(entry)
		must(t, err)
	}
	if int(last.Size) != len(s.history)+1 {
		t.Errorf("%d submissions made %d entries", len(s.history), last.Size-1)
	}
	for _, op := range s.history {
		sent, result := op.Input.(*pb.Submission), op.Output.(*pb.SubmissionResult)
		if got := stored[result.GetIndex()]; got.GetSubmission().GetLabels()["note"] != sent.GetLabels()["note"] || got.GetResult().GetVerdict() != result.GetVerdict() {
			t.Fatalf("%v was acknowledged as %v, and the run has %v", sent, result, got)
		}
	}
	for signed := range s.checkpoints {
		if given, err := checkpoint.Open(signed, capabilities.GetPublicKeys()...); err != nil || given.Root != roots[given.Size] {
			t.Fatalf("the run does not extend this checkpoint (%v):\n%s", err, signed)
		}
	}
	if !porcupine.CheckOperations(keyModel, s.history) {
		t.Error("the history is not linearizable")
	}
	if s.interrupted.Load() == 0 {
		t.Error("no fault met a call")
	}
	command(t, 0, append([]string{"fsck"}, s.replicas[0].store...)...)
}

// eventually waits out a connection that is still being made again.
func eventually(t *testing.T, try func() error) {
	t.Helper()
	err := try()
	for deadline := time.Now().Add(time.Minute); status.Code(err) == codes.Unavailable && time.Now().Before(deadline); err = try() {
		time.Sleep(10 * time.Millisecond)
	}
	must(t, err)
}

func killOneOf(replicas ...*replica) func(*rand.Rand) {
	return func(dice *rand.Rand) {
		victim := replicas[dice.IntN(len(replicas))]
		victim.kill()
		victim.start()
	}
}

func TestKillOnSQLite(t *testing.T) {
	only := startReplica(t, "--data", t.TempDir())
	rage(t, *killRounds, []*replica{only}, killOneOf(only))
}

func TestKillOneOfTwoProcessesOnOneFolder(t *testing.T) {
	dir := t.TempDir()
	replicas := []*replica{startReplica(t, "--data", dir), startReplica(t, "--data", dir)}
	rage(t, *killRounds, replicas, killOneOf(replicas...))
}

func TestKillOnPostgres(t *testing.T) {
	postgres := pgtest.Start(t)
	three := func(t *testing.T) []*replica {
		store := []string{"--data", t.TempDir(), "--database", postgres.NewURL(t)}
		return []*replica{startReplica(t, store...), startReplica(t, store...), startReplica(t, store...)}
	}
	t.Run("one of three replicas", func(t *testing.T) {
		replicas := three(t)
		rage(t, *killRounds, replicas, killOneOf(replicas...))
	})
	t.Run("the database", func(t *testing.T) {
		rage(t, max(2, *killRounds/10), three(t), func(*rand.Rand) {
			postgres.Crash()
			postgres.Resume()
		})
	})
}
