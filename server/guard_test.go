package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const (
	approvalProfile = `{"schema":"evidex.profile.v1","id":"refund","origins":[{"owner":"bob"}],"invariants":[{"id":"approved","value":true,"authority":"manager"}]}`
	ticketProfile   = `{"schema":"evidex.profile.v1","id":"ticket","subject":"action","evidence":[{"class":"ticket"}]}`
)

// shop is alice's journal, whose refunds need the approval of bob, who keeps them in a run.
type shop struct {
	desk
	manager   *client.Client
	approvals string
}

func openShop(t testing.TB, l lab, maxUses int) shop {
	s := shop{desk: openDesk(t, l.as(t, "alice")), manager: l.as(t, "bob")}
	s.approvals = openWith(t, s.manager)
	_, err := pb.NewLedgerServiceClient(s.manager.Conn()).Share(t.Context(), &pb.ShareRequest{Resource: runResource(s.approvals), Grant: read("alice")})
	check(t, err)
	var rules []string
	for i, p := range []string{approvalProfile, ticketProfile, reviewProfile} {
		rules = append(rules, fmt.Sprintf(`{"name":"r%d","principals":["alice"],"any_action":true,"valid_for":"1h","max_uses":%d,"receipts":[{"profile":%s}]}`, i, maxUses, p))
	}
	_, err = s.SetPolicy(t.Context(), &pb.SetPolicyRequest{JournalId: s.id, PolicyJson: `{"schema":"evidex.policy.v1","rules":[` + strings.Join(rules, ",") + `]}`})
	check(t, err)
	return s
}

func refund(order int) string { return client.Digest(fmt.Sprint("refund order ", order)) }

// approval says that `approved` is true, false or, for "null", unknown.
func approval(key string, order int, approved string) *pb.Submission {
	status := map[bool]string{true: "unknown", false: "known"}[approved == "null"]
	return &pb.Submission{Target: &pb.Submission_Key{Key: key}, Content: &pb.Submission_ObservationJson{ObservationJson: fmt.Appendf(nil,
		`{"scenario_id":%q,"invariants":[{"id":"approved","value":%s,"epistemic_status":%q,"provenance":["desk"],"authority_source":"manager"}],`+
			`"contradiction_detected":false,"insufficient_evidence":false,"decision":"noted","authorized_actions":[]}`, refund(order), approved, status)}}
}

// say returns the entry of the manager's observation. It corrects the entry given, unless that is 0.
func (s shop) say(key string, order int, approved string, corrects uint64) uint64 {
	sent := approval(key, order, approved)
	if corrects > 0 {
		sent.Supersedes = &corrects
	}
	results, err := s.manager.Submit(s.t.Context(), s.approvals, sent)
	if check(s.t, err); results[0].GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
		s.t.Fatal(results[0])
	}
	return results[0].GetIndex()
}

func (s shop) guarded(order int, evidence ...client.Evidence) client.Guarded {
	return client.Guarded{JournalID: s.id, Profile: approvalProfile, Action: refund(order), Evidence: evidence}
}

// want guards an action, which must run exactly if no text is given, and else be refused with that text.
func (s shop) want(g client.Guarded, refusal string) {
	s.t.Helper()
	ran := false
	err := s.Guard(s.t.Context(), g, func(context.Context) error { ran = true; return nil })
	if _, refused := errors.AsType[*client.RefusedError](err); ran != (refusal == "") || refused == ran || refused && !strings.Contains(err.Error(), refusal) {
		s.t.Fatalf("ran: %t, with the error %v; want the refusal %q", ran, err, refusal)
	}
}

// pass returns a receipt for an order's refund, on the manager's latest word.
func (s shop) pass(order int) string {
	witness := &pb.ObservationWitness{RunId: s.approvals, Which: &pb.ObservationWitness_About{About: refund(order)}}
	cited, err := s.CiteEvidence(s.t.Context(), &pb.CiteEvidenceRequest{JournalId: s.id, Witness: &pb.CiteEvidenceRequest_Observation{Observation: witness}})
	check(s.t, err)
	made, err := s.Qualify(s.t.Context(), &pb.QualifyRequest{JournalId: s.id, Evidence: []uint64{cited.GetIndex()}, ProfileJson: approvalProfile, ActionDigest: refund(order)})
	check(s.t, err)
	return made.GetRecord().GetQualification().GetReceipt()
}

// present asks for a grant and starts it, and returns the code that stopped it, if any did.
func (s shop) present(order int, jws string) string {
	decided, err := s.Authorize(s.t.Context(), &pb.AuthorizeRequest{JournalId: s.id, Receipts: []string{jws}, ActionDigest: refund(order)})
	check(s.t, err)
	if denials := decided.GetRecord().GetAuthorization().GetDenials(); len(denials) > 0 {
		return denials[0].GetCode()
	}
	_, err = s.StartExecution(s.t.Context(), &pb.StartExecutionRequest{JournalId: s.id, Authorization: decided.GetIndex(), ActionDigest: refund(order)})
	check(s.t, err)
	return ""
}

func TestOneReceiptPresentedThreeTimesIsOneExecution(t *testing.T) {
	s := openShop(t, startLab(t, Config{}), 1)
	s.say("a", 1, "true", 0)
	jws := s.pass(1)
	if got := []string{s.present(1, jws), s.present(1, jws), s.present(1, jws)}; !slices.Equal(got, []string{"", "USED_UP", "USED_UP"}) {
		t.Fatalf("got %q", got)
	}
	latest := s.guarded(1, client.ObservationIn(s.approvals))
	s.want(latest, "(started) has used the evidence up")
	s.say("a", 1, "true", 1)
	s.want(latest, "USED_UP") // A correction is the same approval.
	s.say("again", 1, "true", 0)
	s.want(latest, "")
}

func TestTheApprovalOfOneOrderQualifiesNoOther(t *testing.T) {
	s := openShop(t, startLab(t, Config{}), 1)
	first := client.ObservationAt(s.approvals, s.say("a", 1, "true", 0))
	s.want(s.guarded(2, first), "which is not this action")
	disguised := s.guarded(2, first)
	disguised.Context = refund(1)
	s.want(disguised, "which is not this action")

	refusal := s.say("b", 2, "false", 0)
	s.say("c", 2, "true", 0)
	s.want(s.guarded(2, client.ObservationWithKey(s.approvals, "c")), "FAIL: approved must be known to be true, on the authority of manager: it is false, in entry 2")
	s.say("b", 2, "null", refusal)
	s.want(s.guarded(2, client.ObservationWithKey(s.approvals, "c")), "")
	s.want(s.guarded(1, first), "")
}

func TestAFailOutdatesOnlyItsOwnSubject(t *testing.T) {
	s := openShop(t, startLab(t, Config{}), 1)
	s.say("a", 3, "true", 0)
	s.say("b", 4, "true", 0)
	third, fourth := s.pass(3), s.pass(4)
	s.say("c", 2, "false", 0)
	s.want(s.guarded(2, client.ObservationIn(s.approvals)), "FAIL")
	s.say("d", 4, "false", 0)
	if got := []string{s.present(3, third), s.present(4, fourth)}; !slices.Equal(got, []string{"", "OUTDATED"}) {
		t.Fatalf("got %q", got)
	}
}

func TestOnlyTheManagersKnownApprovalCounts(t *testing.T) {
	s := openShop(t, startLab(t, Config{}), 1)
	s.want(s.guarded(1, client.ObservationIn(s.approvals)), "has no accepted observation about")
	s.want(s.guarded(1, client.ObservationIn(openWith(t, s.Client, approval("a", 1, "true")))), "does not list under origins")
	unknown := s.say("a", 1, "null", 0)
	s.want(s.guarded(1, client.ObservationIn(s.approvals)), "INDETERMINATE: approved must be known to be true, on the authority of manager: its status is unknown")
	approved := s.say("a", 1, "true", unknown)
	jws := s.pass(1)
	s.say("a", 1, "null", approved)
	if got := s.present(1, jws); got != "OUTDATED" {
		t.Fatalf("a receipt on a corrected observation gives %q", got)
	}
	s.want(s.guarded(1, client.ObservationAt(s.approvals, approved)), "has been corrected")
}

func TestAGuardRecordsHowItsActionEnded(t *testing.T) {
	s := openShop(t, startLab(t, Config{}), 1)
	for order, c := range []struct {
		act  func(cancel func()) error
		want string
	}{
		{func(cancel func()) error { cancel(); return nil }, "succeeded"},
		{func(func()) error { return errors.New("the card is closed") }, "failed"},
		{func(func()) error { return fmt.Errorf("paying: %w", client.ErrOutcomeUnknown) }, "unknown"},
		{func(func()) error { return context.DeadlineExceeded }, "unknown"},
		{func(func()) error { return &net.OpError{Op: "read", Err: errors.New("reset")} }, "unknown"},
		{func(func()) error { panic("halfway") }, "unknown"},
	} {
		s.say(fmt.Sprint(order), order, "true", 0)
		g := s.guarded(order, client.ObservationIn(s.approvals))
		func() {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			defer func() { _ = recover() }()
			if err := s.Guard(ctx, g, func(context.Context) error { return c.act(cancel) }); (err == nil) != (c.want == "succeeded") {
				t.Errorf("case %d: got %v", order, err)
			}
		}()
		s.want(g, "("+c.want+") has used")
	}
}

func TestAGuardThatIsRepeatedNeverActsTwice(t *testing.T) {
	s := openShop(t, startLab(t, Config{}), 2)
	s.say("a", 1, "true", 0)
	g := s.guarded(1, client.ObservationIn(s.approvals))
	for _, step := range [][2]string{{"call-1", ""}, {"call-1", "ALREADY_STARTED"}, {"call-2", ""}, {"call-3", "allows 2 executions"}} {
		g.Key = step[0]
		s.want(g, step[1])
	}
	// Evidence without a subject gets a new receipt each time, so the server alone would allow it again.
	g = client.Guarded{JournalID: s.id, Profile: reviewProfile, Action: deploy, Evidence: []client.Evidence{
		client.Outside(&pb.OutsideWitness{EvidenceClass: "review", Digest: deploy, Stance: pb.Stance_STANCE_SUPPORTS}),
	}}
	s.want(g, "")
	s.want(g, "ALREADY_STARTED")
	g.Key = "second-try"
	s.want(g, "")
}

// After a restore from a backup, nobody knows which approvals were used or corrected since it was made.
func TestAFrozenRunOrJournalRenewsNoApproval(t *testing.T) {
	l := startLab(t, Config{})
	s := openShop(t, l, 1)
	first := client.ObservationAt(s.approvals, s.say("a", 1, "true", 0))
	check(t, l.store.Freeze(t.Context(), s.id))
	successor := openShop(t, l, 1)
	successor.want(successor.guarded(1, first), "can no longer be relied on")

	successor.say("a", 1, "true", 0)
	successor.say("b", 2, "true", 0)
	successor.want(successor.guarded(1, client.ObservationIn(successor.approvals)), "")
	check(t, l.store.Freeze(t.Context(), successor.approvals))
	successor.want(successor.guarded(2, client.ObservationIn(successor.approvals)), "can no longer be relied on")
}

// The release's journal has two executions on one receipt, and a third grant.
func TestAReceiptThatAnEarlierReleaseReusedIsUsedUp(t *testing.T) {
	data := t.TempDir()
	check(t, os.CopyFS(data, os.DirFS("testdata/in-use/v1/store")))
	check(t, os.Chmod(filepath.Join(data, "signing.key"), 0o600))
	d := openDesk(t, startLab(t, Config{DataDir: data, Tokens: map[string]string{}}).as(t, ""))
	chain, err := d.Explain(t.Context(), &pb.ExplainRequest{JournalId: d.id, Record: &pb.ExplainRequest_Index{Index: 4}})
	check(t, err)
	var got []string
	for _, link := range chain.GetLinks() {
		got = append(got, fmt.Sprint(link.GetEntry().GetIndex(), strings.TrimPrefix(link.GetStanding().String(), "STANDING")))
	}
	if want := "2_CURRENT 4_CURRENT 5_USED 6_USED 7_USED 8_CURRENT 9_CURRENT 10_CURRENT"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
	_, err = d.StartExecution(t.Context(), &pb.StartExecutionRequest{JournalId: d.id, Authorization: 7, ActionDigest: client.Digest("refund")})
	wantRefusal(t, err, codes.FailedPrecondition, reason.AuthorizationUsed)
}

// BenchmarkGuard is for profiles: it has client and server in one process. The Python client's
// benchmarks/guard.py gives the ratios.
func BenchmarkGuard(b *testing.B) {
	s := openShop(b, startLab(b, Config{}), 1)
	approvals := make([]*pb.Submission, b.N)
	for n := range approvals {
		approvals[n] = approval(fmt.Sprint(n), n, "true")
	}
	_, err := s.manager.Submit(b.Context(), s.approvals, approvals...)
	check(b, err)
	b.ReportAllocs()
	b.ResetTimer()
	for n := range b.N {
		s.want(s.guarded(n, client.ObservationIn(s.approvals)), "")
	}
}
