package rules

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The rules are tested on the wire by the conformance suite. These tests need a clock that they can
// set, or records that no server would write.

// alone is a server with one key, and nothing but the journal in hand.
type alone struct{ key ed25519.PrivateKey }

func (alone) Look(*pb.RunWitness) (Run, error)                  { return Run{}, errors.ErrUnsupported }
func (alone) Changed(Journal, *pb.EvidenceRecord) (bool, error) { return true, nil }
func (alone) Observations(_, _ string) (Observations, error)    { return Observations{}, &Refusal{} }
func (alone) Journal(string) (Journal, bool, error)             { return Journal{}, false, nil }
func (a alone) Sign(r *receipt.Receipt) (string, error)         { return r.Sign(a.key) }
func (a alone) Keys() ([]receipt.Key, error) {
	return []receipt.Key{receipt.NewKey(a.key.Public().(ed25519.PublicKey))}, nil
}

var (
	call   = Call{Caller: "ann", Now: time.Date(2026, 11, 2, 0, 0, 0, 0, time.UTC), Server: alone{ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}}
	deploy = string(receipt.Sum([]byte("deploy")))
	start  = &pb.StartExecutionRequest{Authorization: 4, ActionDigest: deploy}
)

// asOf returns a copy of a journal's first entries.
func asOf(t testing.TB, whole *Replay, size uint64) *Replay {
	t.Helper()
	r := new(Replay)
	err := r.Extend(&pb.Entry{Body: &pb.Entry_Declaration{Declaration: whole.declaration}})
	for _, e := range whole.entries[1:size] {
		err = errors.Join(err, extend(r, e.GetRecord()))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func extend(j *Replay, record *pb.JournalRecord) error {
	return j.Extend(&pb.Entry{Body: &pb.Entry_Journal{Journal: record}})
}

// story returns a journal of a policy, evidence, a pass, a grant of 15 minutes, an execution and its success.
func story(t testing.TB) *Replay {
	t.Helper()
	j := new(Replay)
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	add := func(record *pb.JournalRecord, err error) {
		check(err)
		record.Caller = call.Caller
		check(extend(j, record))
	}
	p, err := profile.Parse([]byte(`{"schema":"evidex.profile.v1","id":"p","system":{"model":"m"},"evidence":[{"class":"review"}]}`))
	check(err)
	check(j.Extend(&pb.Entry{Body: &pb.Entry_Declaration{Declaration: &pb.RunDeclaration{RunId: "j", Origin: "lab/j", Owner: "ann"}}}))
	add(j.Journal().SetPolicy(call, &pb.SetPolicyRequest{PolicyJson: fmt.Sprintf(`{"schema":"evidex.policy.v1","rules":[{"name":"r","principals":["ann"],"any_action":true,
		"valid_for":"15m","receipts":[{"profile":{"id":"p","digest":%q},"claim":%q,"evidence_classes":["review"]}]}]}`, p.Reference().Digest, p.Claim().Digest)}))
	add(j.Journal().Cite(call, &pb.CiteEvidenceRequest{Witness: &pb.CiteEvidenceRequest_Outside{
		Outside: &pb.OutsideWitness{EvidenceClass: "review", Digest: deploy, Stance: pb.Stance_STANCE_SUPPORTS},
	}}))
	add(j.Journal().Qualify(call, &pb.QualifyRequest{Evidence: []uint64{2}, ProfileJson: string(p.Canonical()), ActionDigest: deploy}))
	add(j.Journal().Authorize(call, &pb.AuthorizeRequest{Receipts: []string{j.entries[3].GetRecord().GetQualification().GetReceipt()}, ActionDigest: deploy}))
	add(j.Journal().Start(call, start))
	add(j.Journal().Finish(call, &pb.FinishExecutionRequest{Execution: 5, State: succeeded}))
	return j
}

func explain(call Call, j *Replay, index uint64) (*pb.ExplainResponse, error) {
	return j.Journal().Explain(call, &pb.ExplainRequest{Record: &pb.ExplainRequest_Index{Index: index}})
}

func TestAGrantLapsesAtItsExpiry(t *testing.T) {
	j, later := asOf(t, story(t), 5), call
	later.Now = call.Now.Add(15*time.Minute - time.Nanosecond)
	if _, err := j.Journal().Start(later, start); err != nil {
		t.Fatal(err)
	}
	later.Now = later.Now.Add(time.Nanosecond)
	_, err := j.Journal().Start(later, start)
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Reason != reason.AuthorizationExpired {
		t.Fatalf("got %v", err)
	}
}

func TestYearsOfSilenceCompleteNothing(t *testing.T) {
	later := call
	later.Now = call.Now.AddDate(10, 0, 0)
	chain, err := explain(later, asOf(t, story(t), 6), 5)
	if links := chain.GetLinks(); err != nil || len(links) != 5 || links[2].GetStanding() != expired || links[4].GetExecutionState() != started {
		t.Fatalf("got %v, %v", chain, err)
	}
}

func TestARecordWithoutItsWitnessBreaksTheChain(t *testing.T) {
	whole := story(t)
	for _, c := range []struct {
		index, after uint64
		change       func(*pb.JournalRecord)
		want         string
	}{
		{3, 3, func(r *pb.JournalRecord) { r.GetQualification().Evidence = []uint64{3} }, "no record 3"},
		{3, 3, func(r *pb.JournalRecord) { r.GetQualification().Status++ }, "does not say what the record does"},
		{4, 4, func(r *pb.JournalRecord) { r.GetAuthorization().ActionDigest = "" }, "no pass for its action"},
		{4, 4, func(r *pb.JournalRecord) { r.GetAuthorization().Policy = 2 }, "takes a policy"},
		{5, 5, func(r *pb.JournalRecord) { r.Caller = "bob" }, `not for "bob"`},
		{5, 6, func(*pb.JournalRecord) {}, "used already"},
		{6, 7, func(*pb.JournalRecord) {}, "final"},
	} {
		j, record := asOf(t, whole, c.after), proto.CloneOf(whole.entries[c.index].GetRecord())
		c.change(record)
		if err := extend(j, record); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("record %d gives %v, want %q", c.index, err, c.want)
		}
	}
}

func TestALongChainIsCutAndKeepsItsSubject(t *testing.T) {
	j := story(t)
	denial := &pb.JournalRecord{Body: &pb.JournalRecord_Authorization{Authorization: &pb.AuthorizationRecord{Policy: 1}}}
	for range maxChainLinks {
		if err := extend(j, denial); err != nil {
			t.Fatal(err)
		}
	}
	chain, err := explain(call, j, 1)
	if links := chain.GetLinks(); err != nil || !chain.GetTruncated() || len(links) != maxChainLinks || links[0].GetEntry().GetIndex() != 1 {
		t.Fatalf("got %d links, %v", len(links), err)
	}
}

// FuzzExtend checks that whatever an import admits can be explained.
func FuzzExtend(f *testing.F) {
	whole := story(f)
	for index := uint64(1); index < whole.Size(); index++ {
		data, err := proto.Marshal(whole.entries[index].GetRecord())
		if err != nil {
			f.Fatal(err)
		}
		f.Add(index-1, data)
	}
	f.Fuzz(func(t *testing.T, after uint64, data []byte) {
		j, record := asOf(t, whole, 1+after%whole.Size()), new(pb.JournalRecord)
		if proto.Unmarshal(data, record) != nil || extend(j, record) != nil {
			return
		}
		for index := uint64(1); index < j.Size(); index++ {
			if chain, err := explain(call, j, index); err != nil || len(chain.GetLinks()) == 0 && !chain.GetTruncated() {
				t.Fatalf("record %d: got %v, %v", index, chain, err)
			}
		}
	})
}
