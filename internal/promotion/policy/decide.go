package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

// maxDenials bounds the reasons that one record lists.
const maxDenials = 64

// Request asks whether a principal may do an action.
type Request struct {
	Principal       string
	Action, Context receipt.Digest
	Nonce           string
	Receipts        []string
	Now             time.Time
	// Self is the journal that decides.
	Self Issuer
	// Retired gives what is known, beyond the receipts presented, against relying on an authentic
	// receipt: a finding for each cause.
	Retired func(*receipt.Result) ([]receipt.Finding, error)
	// UsedUp reports whether a rule allows no further execution on an authentic receipt, and why.
	UsedUp func(Rule, *receipt.Receipt) (why string, is bool)
}

// Decide grants by the first rule whose every requirement a receipt meets, or denies and says why. A
// grant lapses no later than any receipt or evidence that it rests on. The only errors are Retired's.
func (p *Policy) Decide(request Request) (*pb.AuthorizationRecord, error) {
	d := decision{Request: request, keys: map[string][]receipt.Key{}}
	for _, issuer := range append(slices.Clone(p.Issuers), request.Self) {
		d.keys[issuer.URI] = issuer.Keys
	}
	record := &pb.AuthorizationRecord{
		Decision:  pb.AuthorizationDecision_AUTHORIZATION_DECISION_DENIED,
		Principal: request.Principal, ActionDigest: string(request.Action), ContextDigest: string(request.Context),
	}
	var err error
	if record.Receipts, err = d.authenticate(); err != nil {
		return nil, err
	}
	rules := slices.DeleteFunc(slices.Clone(p.Rules), func(r Rule) bool { return !r.covers(request.Principal, request.Action) })
	// If some rules ask for a profile that was presented, the others cannot grant, and go unmentioned.
	if slices.ContainsFunc(rules, d.addresses) {
		rules = slices.DeleteFunc(rules, func(r Rule) bool { return !d.addresses(r) })
	}
	for _, rule := range rules {
		if d.apply(rule, record) {
			return record, nil
		}
	}
	if len(record.GetDenials()) == 0 {
		record.Denials = []*pb.Denial{{Code: "NO_RULE", Message: fmt.Sprintf("no rule lets %s do this action", request.Principal)}}
	}
	record.Denials = record.Denials[:min(len(record.Denials), maxDenials)]
	return record, nil
}

func (r Rule) covers(principal string, digest receipt.Digest) bool {
	return slices.Contains(r.Principals, principal) &&
		(r.AnyAction || slices.Contains(r.Actions, action(digest)) || slices.Contains(r.ActionDigests, digest))
}

type decision struct {
	Request
	keys map[string][]receipt.Key
	// said and retired hold, for each receipt, what it says if it is well formed, and what is known against it.
	said    []*receipt.Receipt
	retired [][]receipt.Finding
}

// addresses reports whether a receipt names a profile that the rule asks for.
func (d *decision) addresses(rule Rule) bool {
	return slices.ContainsFunc(rule.Receipts, func(need Requirement) bool { return slices.ContainsFunc(d.said, need.isNamedBy) })
}

func (need Requirement) isNamedBy(r *receipt.Receipt) bool {
	return r != nil && r.Profile.ID == need.Profile.ID
}

// verifier knows every issuer's keys, and accepts those listed for one profile.
func (d *decision) verifier(profileID string, accepted []string) *receipt.Verifier {
	v := &receipt.Verifier{Now: d.Now, Issuers: map[string]receipt.Issuer{}}
	for uri, keys := range d.keys {
		issuer := receipt.Issuer{Keys: keys}
		if slices.Contains(accepted, uri) || uri == d.Self.URI && (len(accepted) == 0 || slices.Contains(accepted, self)) {
			issuer.Profiles = []string{profileID}
		}
		v.Issuers[uri] = issuer
	}
	return v
}

// authenticate does what no rule bears on. Only authentic receipts are kept for the record, so that
// nobody can write text of their own into another's journal.
func (d *decision) authenticate() ([]*pb.PresentedReceipt, error) {
	var presented []*pb.PresentedReceipt
	var together receipt.History
	var results []*receipt.Result
	v := d.verifier("", nil)
	for _, compact := range d.Receipts {
		result := v.Verify([]byte(compact))
		together.Add(result)
		results = append(results, result)
	}
	for i, result := range results {
		kept, against := new(pb.PresentedReceipt), []receipt.Finding(nil)
		if result.Authentic {
			kept.Receipt, kept.ReceiptId = d.Receipts[i], result.Receipt.ID
			known, err := d.Retired(result)
			if err != nil {
				return nil, err
			}
			against = slices.Concat(together.Against(result), known)
		}
		presented = append(presented, kept)
		d.said, d.retired = append(d.said, result.Receipt), append(d.retired, against)
	}
	return presented, nil
}

// apply turns the record into a grant, or adds to its denials.
func (d *decision) apply(rule Rule, record *pb.AuthorizationRecord) (granted bool) {
	var relied []int
	for _, need := range rule.Receipts {
		i, denials := d.meet(rule, need)
		if denials == nil {
			relied = append(relied, i)
		}
		record.Denials = append(record.Denials, denials...)
	}
	if len(relied) < len(rule.Receipts) {
		return false
	}
	lapses := []time.Time{rule.ValidFor.After(d.Now)}
	for _, i := range relied {
		record.Receipts[i].ReliedOn = true
		lapses = append(lapses, d.said[i].ExpiresAt)
		for _, evidence := range d.said[i].Evidence {
			if evidence.FreshUntil != nil {
				lapses = append(lapses, *evidence.FreshUntil)
			}
		}
	}
	record.Decision, record.Rule, record.Denials = pb.AuthorizationDecision_AUTHORIZATION_DECISION_GRANTED, rule.Name, nil
	record.ExpiresAt = timestamppb.New(slices.MinFunc(lapses, time.Time.Compare))
	return true
}

// meet returns the first receipt that meets a requirement, or else why none does. If some receipts
// name the requirement's profile, the others were meant for other requirements and go unmentioned.
func (d *decision) meet(rule Rule, need Requirement) (int, []*pb.Denial) {
	someName := slices.ContainsFunc(d.said, need.isNamedBy)
	var denials []*pb.Denial
	for i, said := range d.said {
		if someName && !need.isNamedBy(said) {
			continue
		}
		objections := d.objections(rule, need, i)
		if len(objections) == 0 {
			return i, nil
		}
		for _, f := range objections {
			denials = append(denials, &pb.Denial{Rule: rule.Name, Code: f.Code, Message: fmt.Sprintf("receipt %d: %s", i+1, f.Message)})
		}
	}
	if denials == nil {
		denials = []*pb.Denial{{Rule: rule.Name, Code: "RECEIPT_MISSING", Message: fmt.Sprintf("no receipt under the profile %.200q was presented", need.Profile.ID)}}
	}
	return 0, denials
}

// objections returns one finding for each reason why receipt i does not meet a requirement.
func (d *decision) objections(rule Rule, need Requirement, i int) (objections []receipt.Finding) {
	said := d.said[i]
	v := d.verifier(need.Profile.ID, need.Issuers)
	v.Profiles = map[string]receipt.Profile{need.Profile.ID: {Digest: need.Profile.Digest, Classes: need.Classes}}
	v.Claim.Digest, v.Nonce = need.Claim, d.Nonce
	v.Action, v.RequireAction = d.Action, true
	v.Context, v.RequireContext = d.Context, rule.RequireContext || d.Context != "" || said != nil && said.Context != ""
	result := v.Verify([]byte(d.Receipts[i]))

	findings := slices.Concat(result.Findings, d.retired[i])
	if result.Authentic && said.Status != receipt.Pass {
		findings = append(findings, receipt.Finding{Code: "STATUS_" + strings.ToUpper(string(said.Status)), Message: fmt.Sprintf("its status is %s, not pass", said.Status)})
	}
	if result.Authentic && need.MaxAge != 0 && !d.Now.Before(need.MaxAge.After(said.IssuedAt)) {
		findings = append(findings, receipt.Finding{Code: "RECEIPT_TOO_OLD", Message: "it is older than the rule's max_age"})
	}
	if result.Authentic && said.Status == receipt.Pass {
		if why, is := d.UsedUp(rule, said); is {
			findings = append(findings, receipt.Finding{Code: "USED_UP", Message: why})
		}
	}
	for _, f := range findings {
		if f.Effect != receipt.Notes && !slices.ContainsFunc(objections, func(o receipt.Finding) bool { return o.Code == f.Code }) {
			objections = append(objections, f)
		}
	}
	return objections
}
