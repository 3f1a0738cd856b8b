package server

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

const reviewProfile = `{"schema":"evidex.profile.v1","id":"p","system":{"model":"m"},"evidence":[{"class":"review"}]}`

var deploy = string(receipt.Sum([]byte("deploy")))

// desk is one principal's default journal.
type desk struct {
	*client.Client
	t          testing.TB
	id, issuer string
}

func openDesk(t testing.TB, c *client.Client) desk {
	t.Helper()
	opened, err := c.OpenJournal(t.Context(), "")
	check(t, err)
	return desk{c, t, opened.GetRun().GetDeclaration().GetRunId(), opened.GetIssuer()}
}

// accept lets alice do anything on a pass by one issuer. Issuers is the policy's list of them.
func (d desk) accept(issuer, issuers string) {
	p, err := profile.Parse([]byte(reviewProfile))
	check(d.t, err)
	_, err = d.SetPolicy(d.t.Context(), &pb.SetPolicyRequest{JournalId: d.id, PolicyJson: fmt.Sprintf(
		`{"schema":"evidex.policy.v1","issuers":[%s],"rules":[{"name":"r","principals":["alice"],"any_action":true,"valid_for":"1h",
		"receipts":[{"profile":{"id":"p","digest":%q},"claim":%q,"evidence_classes":["review"],"issuers":[%q]}]}]}`,
		issuers, p.Reference().Digest, p.Claim().Digest, issuer)})
	check(d.t, err)
}

// review returns the receipt of a review with that stance.
func (d desk) review(stance pb.Stance) string {
	witness := &pb.CiteEvidenceRequest_Outside{Outside: &pb.OutsideWitness{EvidenceClass: "review", Digest: deploy, Stance: stance}}
	cited, err := d.CiteEvidence(d.t.Context(), &pb.CiteEvidenceRequest{JournalId: d.id, Witness: witness})
	check(d.t, err)
	made, err := d.Qualify(d.t.Context(), &pb.QualifyRequest{JournalId: d.id, Evidence: []uint64{cited.GetIndex()}, ProfileJson: reviewProfile, ActionDigest: deploy})
	check(d.t, err)
	return made.GetRecord().GetQualification().GetReceipt()
}

// grant returns the request that would use a new grant.
func (d desk) grant(jws string) *pb.StartExecutionRequest {
	entry, err := d.Authorize(d.t.Context(), &pb.AuthorizeRequest{JournalId: d.id, Receipts: []string{jws}, ActionDigest: deploy})
	check(d.t, err)
	if denials := entry.GetRecord().GetAuthorization().GetDenials(); len(denials) > 0 {
		d.t.Fatal(denials)
	}
	return &pb.StartExecutionRequest{JournalId: d.id, Authorization: entry.GetIndex(), ActionDigest: deploy}
}

func TestAnAuthorizationIsUsedOnceAcrossReplicas(t *testing.T) {
	for name, database := range map[string]func(*testing.T) string{
		"sqlite":   func(*testing.T) string { return "" },
		"postgres": func(t *testing.T) string { return pgtest.Start(t).NewURL(t) },
	} {
		t.Run(name, func(t *testing.T) {
			config := Config{DataDir: t.TempDir(), DatabaseURL: database(t)}
			replicas := []*client.Client{startLab(t, config).as(t, "alice"), startLab(t, config).as(t, "alice")}
			d := openDesk(t, replicas[0])
			d.accept("self", "")
			for range 5 {
				jws := d.review(pb.Stance_STANCE_SUPPORTS)
				grants := []*pb.StartExecutionRequest{d.grant(jws), d.grant(jws), d.grant(jws)}
				var calls sync.WaitGroup
				var starts atomic.Int32
				for i := range 12 {
					calls.Go(func() {
						if _, err := replicas[i%2].StartExecution(t.Context(), grants[i%3]); err == nil {
							starts.Add(1)
						} else if client.ReasonOf(err) != reason.AuthorizationUsed {
							t.Error(err)
						}
					})
				}
				if calls.Wait(); starts.Load() != 1 {
					t.Fatalf("%d executions started on one receipt", starts.Load())
				}
			}
		})
	}
}

func TestASuccessorInAnotherJournalNeedNotBePresented(t *testing.T) {
	l := startLab(t, Config{})
	releases, reviews := openDesk(t, l.as(t, "alice")), openDesk(t, l.as(t, "bob"))
	releases.accept(reviews.issuer, fmt.Sprintf(`{"issuer":%q,"keys":[%q]}`, reviews.issuer, l.key.Public()))
	request := releases.grant(reviews.review(pb.Stance_STANCE_SUPPORTS))
	reviews.review(pb.Stance_STANCE_CONTRADICTS)
	_, err := releases.StartExecution(t.Context(), request)
	wantRefusal(t, err, codes.FailedPrecondition, reason.AuthorizationOutdated)
}

func TestAReceiptOutlivesTheKeyThatSignedIt(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	before := startLab(t, config)
	d := openDesk(t, before.as(t, "alice"))
	d.accept("self", "")
	jws := d.review(pb.Stance_STANCE_SUPPORTS)
	_, err := keyring.Rotate(t.Context(), before.store, before.config.KeyFile)
	check(t, err)
	d = openDesk(t, startLab(t, config).as(t, "alice"))
	_, err = d.StartExecution(t.Context(), d.grant(jws))
	check(t, err)
}
