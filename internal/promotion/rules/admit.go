package rules

import (
	"errors"
	"fmt"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// admit returns why an entry on record cannot follow those before it. It checks the links of the
// chain, which is all that a reader can: the decisions also depended on runs, keys, a clock and the
// rules of the release that made them, which may have let a receipt be used again.
func (j Journal) admit(e Entry) error {
	record := e.GetRecord()
	var err error
	switch body := record.GetBody().(type) {
	case nil:
		return errors.New("is no record of a journal")
	case *pb.JournalRecord_Evidence:
		err = j.checkWithdrawal(body.Evidence)
	case *pb.JournalRecord_Qualification:
		err = j.admitQualification(body.Qualification, e)
	case *pb.JournalRecord_Authorization:
		err = j.admitAuthorization(body.Authorization, e)
	case *pb.JournalRecord_Execution:
		index := body.Execution.GetAuthorization()
		if err = j.checkGrant(index, record.GetCaller(), body.Execution.GetActionDigest()); err == nil {
			if _, again := j.first(restingOn(index), index); again {
				err = fmt.Errorf("authorization %d is used already", index)
			}
		}
	case *pb.JournalRecord_Outcome:
		err = j.checkOutcome(body.Outcome, record.GetCaller())
	}
	if err != nil {
		// A Refusal is not wrapped, since this is no fault of a request.
		return fmt.Errorf("breaks the chain: %s", err.Error())
	}
	return nil
}

func (j Journal) admitQualification(q *pb.QualificationRecord, e Entry) error {
	if r := e.issued(); r == nil || r.ID != q.GetReceiptId() || r.Issuer != j.Issuer() || string(r.Status) != plainjson.EnumName(q.GetStatus()) {
		return errors.New("its receipt does not say what the record does")
	}
	for _, index := range q.GetEvidence() {
		if _, err := witness(j, index, "evidence", (*pb.JournalRecord).GetEvidence); err != nil {
			return err
		}
	}
	return nil
}

func (j Journal) admitAuthorization(a *pb.AuthorizationRecord, e Entry) error {
	if a.GetDecision() == granted && !slices.ContainsFunc(a.GetReceipts(), (*pb.PresentedReceipt).GetReliedOn) {
		return errors.New("it grants on no receipt")
	}
	for i, presented := range a.GetReceipts() {
		if r := e.receipts[i].Receipt; presented.GetReliedOn() && (r == nil || r.Status != receipt.Pass || string(r.Action) != a.GetActionDigest()) {
			return fmt.Errorf("it relies on receipt %d, which is no pass for its action", i+1)
		}
		if presented.Qualification != nil {
			if _, err := witness(j, presented.GetQualification(), "a qualification", (*pb.JournalRecord).GetQualification); err != nil {
				return err
			}
		}
	}
	_, err := witness(j, a.GetPolicy(), "a policy", (*pb.JournalRecord).GetPolicy)
	return err
}
