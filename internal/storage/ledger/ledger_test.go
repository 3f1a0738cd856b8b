package ledger

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// faultyLogs lets a test come between a ledger and its store.
type faultyLogs struct {
	store.Logs
	// lose makes the next append fail, before it is stored or after.
	loseRequest, loseReply bool
}

func (f *faultyLogs) Append(ctx context.Context, log store.Log, from store.Head, write store.Writer) error {
	if f.loseRequest {
		f.loseRequest = false
		return store.ErrUnavailable
	}
	err := f.Logs.Append(ctx, log, from, write)
	if f.loseReply && err == nil {
		f.loseReply, err = false, store.ErrUnavailable
	}
	return err
}

type fixture struct {
	*testing.T
	*Ledger
	db     *store.DB
	faults *faultyLogs
	signer *keyring.Key
	id     string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openStore(t *testing.T) *store.DB {
	db := must(store.Open(t.Context(), store.Options{Dir: t.TempDir()}))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, db: openStore(t), signer: must(keyring.Generate("lab"))}
	f.faults = &faultyLogs{Logs: f.db}
	f.Ledger = New(f.faults, f.signer)
	log := store.Log{Kind: "run", Owner: "alice"}
	log.ID, log.Origin = f.NewID()
	f.id = must(f.Create(t.Context(), log, &pb.Entry{})).ID
	return f
}

// submit sends a valid observation under each key.
func (f *fixture) submit(keys ...string) (*pb.SubmitResponse, error) {
	var batch []*pb.Submission
	for _, key := range keys {
		batch = append(batch, &pb.Submission{
			Target: &pb.Submission_Key{Key: key},
			Content: &pb.Submission_ObservationJson{ObservationJson: []byte(`{"scenario_id":"s","invariants":[{"id":"i","epistemic_status":"unknown","provenance":[]}],` +
				`"contradiction_detected":false,"insufficient_evidence":true,"decision":"hold","authorized_actions":[]}`)},
		})
	}
	return f.Submit(f.Context(), f.id, batch, func(s *pb.Submission) submission.Judged { return submission.Newest(nil).Judge(s) })
}

func (f *fixture) wantResult(key string, index uint64, duplicate bool) {
	f.Helper()
	response, err := f.submit(key)
	if err != nil || response.GetResults()[0].GetIndex() != index || response.GetResults()[0].GetDuplicate() != duplicate {
		f.Fatalf("%q: got %v, %v; want entry %d, duplicate %t", key, response.GetResults(), err, index, duplicate)
	}
}

func TestProofsHoldAcrossSegmentsOfAnySize(t *testing.T) {
	f, dice, ctx := newFixture(t), rand.New(rand.NewPCG(1, 1)), t.Context()
	var heads []checkpoint.Checkpoint
	for round, n := range []int{1, 1, 2, 3, segmentEntries - 8, segmentEntries, 1, 2*segmentEntries + 7, 5} {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = fmt.Sprint(round, "-", i)
		}
		heads = append(heads, must(checkpoint.Open(must(f.submit(keys...)).GetCheckpoint(), f.signer.Public())))
	}
	for i, newer := range heads {
		for _, older := range heads[:i+1] {
			if err := checkpoint.CheckConsistency(older, newer, must(f.ConsistencyProof(ctx, f.id, older.Size, newer.Size))); err != nil {
				t.Errorf("from %d to %d: %v", older.Size, newer.Size, err)
			}
			index := dice.Uint64N(older.Size)
			for entry, err := range f.Entries(ctx, f.id, index, index+1, false) {
				if err := newer.CheckInclusion(index, must(entry, err).GetLeaf(), must(f.InclusionProof(ctx, f.id, index, newer.Size))); err != nil {
					t.Errorf("entry %d in %d: %v", index, newer.Size, err)
				}
			}
		}
	}
}

func TestACommitOfUnknownOutcomeIsSafeToRepeat(t *testing.T) {
	f := newFixture(t)
	for i, lose := range []*bool{&f.faults.loseRequest, &f.faults.loseReply} {
		*lose = true
		if _, err := f.submit(fmt.Sprint(i)); !errors.Is(err, store.ErrUnavailable) {
			t.Fatalf("got %v", err)
		}
		f.wantResult(fmt.Sprint(i), uint64(i+1), lose == &f.faults.loseReply)
	}
	f.wantResult("next", 3, false)
}

func TestDuplicatesAreKnownAfterARestart(t *testing.T) {
	f := newFixture(t)
	must(f.submit("good", "not a key"))
	f.Ledger = New(f.db, f.signer)
	f.wantResult("good", 1, true)
	f.wantResult("not a key", 2, true)
	f.wantResult("nor this", 3, false)
	must(Check(t.Context(), f.db, must(f.Log(t.Context(), f.id)), []string{f.signer.Public()}))
}

// A standby that lagged has lost an entry which was acknowledged.
func TestALogThatTheDatabaseSetBackIsFrozen(t *testing.T) {
	f, standby := newFixture(t), openStore(t)
	log := must(f.Log(t.Context(), f.id))
	first := must(f.db.Segments(t.Context(), f.id, 0, 1, store.Tree|store.Marks|store.Leaves|store.Texts))[0]
	must(0, standby.CreateLog(t.Context(), log.Log, func(add func(store.Segment) error) (store.Head, error) { return log.Head, add(first) }))
	f.wantResult("acknowledged", 1, false)
	f.faults.Logs = standby
	for _, ledger := range []*Ledger{f.Ledger, New(standby, f.signer)} {
		f.Ledger = ledger
		if _, err := f.submit("another"); !errors.Is(err, ErrFrozen) {
			t.Errorf("got %v, want a frozen log", err)
		}
	}
}

func FuzzDecodeSegment(f *testing.F) {
	b := newBatch(store.Head{})
	b.add([]byte("leaf"), []byte("salt"), []byte("text"), mark{})
	b.finish("")
	f.Add(b.full[0].Leaves, b.full[0].Texts, uint8(1))
	f.Fuzz(func(t *testing.T, leaves, texts []byte, count uint8) {
		if entries, err := decodeSegment(store.Segment{Count: int(count), Leaves: leaves, Texts: texts}, true); err == nil && len(entries) != int(count) {
			t.Fatalf("%d entries of %d", len(entries), count)
		}
	})
}
