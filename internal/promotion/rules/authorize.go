package rules

import (
	"cmp"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/policy"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/principal"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const maxReceipts = 16

// SetPolicy puts a policy in force.
func (j Journal) SetPolicy(call Call, request *pb.SetPolicyRequest) (*pb.JournalRecord, error) {
	if err := j.requireOwner(call, "set its policy"); err != nil {
		return nil, err
	}
	p, err := policy.Parse([]byte(request.GetPolicyJson()))
	if err = cmp.Or(err, profile.CheckWritten(jsonfile.Document{JSON: []byte(request.GetPolicyJson())})); err != nil {
		return nil, refuse(reason.InvalidPolicy, "policy: %v", err)
	}
	record := &pb.PolicyRecord{PolicyJson: string(p.Canonical()), Digest: string(receipt.Sum(p.Canonical()))}
	return &pb.JournalRecord{Body: &pb.JournalRecord_Policy{Policy: record}}, nil
}

// Authorize crosses from premise to authorization, by the policy in force. A denial is a record too.
func (j Journal) Authorize(call Call, request *pb.AuthorizeRequest) (*pb.JournalRecord, error) {
	actor := cmp.Or(request.GetPrincipal(), call.Caller)
	if err := j.checkAuthorize(call, actor, request); err != nil {
		return nil, err
	}
	inForce, ok := j.last(policies)
	if !ok {
		return nil, refuse(reason.NoPolicy, "the journal has no policy, so nothing can be authorized; its owner must set one")
	}
	p, err := inForce.policy()
	if err != nil {
		return nil, err
	}
	keys, err := call.Server.Keys()
	if err != nil {
		return nil, err
	}
	record, err := p.Decide(policy.Request{
		Principal: actor, Action: receipt.Digest(request.GetActionDigest()), Context: receipt.Digest(request.GetContextDigest()),
		Nonce: request.GetNonce(), Receipts: request.GetReceipts(), Now: call.Now,
		Self:    policy.Issuer{URI: j.Issuer(), Keys: keys},
		Retired: func(r *receipt.Result) ([]receipt.Finding, error) { return j.retired(call, r) },
		UsedUp: func(rule policy.Rule, r *receipt.Receipt) (string, bool) {
			now, is := j.usedUp(rule, r)
			return now.why, is
		},
	})
	if err != nil {
		return nil, err
	}
	record.Policy = inForce.GetIndex()
	for _, presented := range record.GetReceipts() {
		if e, ok := j.last(issuing(presented.GetReceiptId())); ok && e.GetRecord().GetQualification().GetReceipt() == presented.GetReceipt() {
			presented.Qualification = new(e.GetIndex())
		}
	}
	return &pb.JournalRecord{Body: &pb.JournalRecord_Authorization{Authorization: record}}, nil
}

func (j Journal) checkAuthorize(call Call, actor string, request *pb.AuthorizeRequest) error {
	if actor != call.Caller {
		if err := j.requireOwner(call, "ask on behalf of another principal"); err != nil {
			return err
		}
	}
	if err := principal.Check(actor); err != nil {
		return refuse(reason.InvalidRequest, "principal: %v", err)
	}
	if len(request.GetReceipts()) > maxReceipts {
		return refuse(reason.InvalidRequest, "receipts: present at most %d", maxReceipts)
	}
	if err := checkDigest("action_digest", request.GetActionDigest(), required); err != nil {
		return err
	}
	return checkBindings("", request.GetContextDigest(), request.GetNonce())
}

// retired returns what this server knows against an authentic receipt, so that leaving a successor
// out of a request gains nothing. Of its own journals it knows everything. Of other issuers it knows
// the receipts that were ever presented to this journal.
func (j Journal) retired(call Call, result *receipt.Result) ([]receipt.Finding, error) {
	r := result.Receipt
	if findings := j.history(r).Against(result); len(findings) > 0 {
		return findings, nil
	}
	issuer, local := j, r.Issuer == j.Issuer()
	if !local {
		var err error
		if issuer, local, err = call.Server.Journal(r.Issuer); err != nil || !local {
			return nil, err
		}
	}
	now := standing{is: outdated, why: "its issuer's journal does not hold it"}
	if e, ok := issuer.last(issuing(r.ID)); ok {
		var err error
		if now, err = issuer.standing(call, e); err != nil {
			return nil, err
		}
	}
	j.note(*issuer.unread)
	if code, ok := map[pb.Standing]string{superseded: "SUPERSEDED", outdated: "OUTDATED"}[now.is]; ok {
		return []receipt.Finding{{Code: code, Effect: receipt.Disqualifies, Message: now.why}}, nil
	}
	return nil, nil
}

// history returns what the journal holds of a receipt's successors and, if it is another issuer's, of
// the receipts with its id.
func (j Journal) history(r *receipt.Receipt) *receipt.History {
	var indexes []uint64
	var since uint64
	if r.Issuer != j.Issuer() {
		indexes = j.all(presenting(r), 0, every)
	} else if own, ok := j.last(issuing(r.ID)); ok {
		since = own.GetIndex()
	}
	seen := new(receipt.History)
	for _, index := range slices.Concat(indexes, j.all(succeeding(r, r.ID), since, 1)) {
		for _, other := range j.entry(index).receipts {
			if other.Authentic && other.Receipt.Issuer == r.Issuer && (other.Receipt.ID == r.ID || other.Receipt.Supersedes == r.ID) {
				seen.Add(other)
			}
		}
	}
	return seen
}
