package rules

import (
	"strconv"
	"strings"
	"sync"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/policy"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

// TermsVersion names the terms that Terms and ObservationTerms give. Change it with them, and stored
// indexes are made again.
const TermsVersion = "1"

// Entries is the first entries of a log, with an index of their terms. The rules read a log only
// through it, so no step costs more as the log grows.
type Entries[T any] interface {
	Size() uint64
	Entry(index uint64) (T, error)
	// First returns, in order, up to limit entries that have a term and come after an index.
	First(term string, after uint64, limit int) ([]uint64, error)
	// Last returns the last entry that has a term, or 0 if there is none.
	Last(term string) (uint64, error)
}

// Entry is an entry of a journal, with the documents in it read. The zero value is no entry.
type Entry struct {
	*pb.JournalEntry
	// receipts holds the one that a qualification issued, or one for each presented for an
	// authorization, of which only the authentic have content.
	receipts []*receipt.Result
	policy   func() (*policy.Policy, error)
	profile  func() (*profile.Profile, error)
}

// Decode reads an entry of the journal with that id.
func Decode(journalID string, stored *pb.Entry) Entry {
	record := stored.GetJournal()
	e := Entry{JournalEntry: &pb.JournalEntry{JournalId: journalID, Index: stored.GetIndex(), RecordedAt: stored.GetRecordedAt(), Record: record}}
	switch body := record.GetBody().(type) {
	case *pb.JournalRecord_Policy:
		e.policy = sync.OnceValues(func() (*policy.Policy, error) { return policy.Parse([]byte(body.Policy.GetPolicyJson())) })
	case *pb.JournalRecord_Qualification:
		e.receipts = []*receipt.Result{receipt.Recall([]byte(body.Qualification.GetReceipt()))}
		e.profile = sync.OnceValues(func() (*profile.Profile, error) { return profile.Parse([]byte(body.Qualification.GetProfileJson())) })
	case *pb.JournalRecord_Authorization:
		for _, presented := range body.Authorization.GetReceipts() {
			e.receipts = append(e.receipts, receipt.Recall([]byte(presented.GetReceipt())))
		}
	}
	return e
}

// issued returns the receipt of a qualification, and nil for any other entry.
func (e Entry) issued() *receipt.Receipt {
	if e.GetRecord().GetQualification() == nil {
		return nil
	}
	return e.receipts[0].Receipt
}

// reliedOn returns the receipts that a grant rests on, by their place among those presented.
func (e Entry) reliedOn() (places []int) {
	for i, presented := range e.GetRecord().GetAuthorization().GetReceipts() {
		if presented.GetReliedOn() && e.receipts[i].Authentic {
			places = append(places, i)
		}
	}
	return places
}

// The terms of a journal. Each says which records have it.

// policies: every policy.
const policies = "policy"

// madeBy: the record that a caller's request made.
func madeBy(caller, requestID string) string { return term("request", caller, requestID) }

// restingOn: the records that were made from the one at an index.
func restingOn(index uint64) string { return term("on", strconv.FormatUint(index, 10)) }

// correcting: what withdraws or corrects the entry at an index.
func correcting(index uint64) string { return term("corrects", strconv.FormatUint(index, 10)) }

// against: the evidence on a subject that a profile may hold to be a contradiction.
func against(subject string) string { return term("against", subject) }

// issuing: the qualification that issued a receipt.
func issuing(receiptID string) string { return term("issued", receiptID) }

// asking: the qualifications of a receipt's proposition, action and context.
func asking(r *receipt.Receipt) string {
	return term("asks", string(r.Claim.Digest), string(r.Action), string(r.Context))
}

// failing: the qualifications in which a proposition failed for a subject, or for the system if that is empty.
func failing(claim receipt.Digest, subject string) string {
	return term("fails", string(claim), subject)
}

// succeeding: the records that hold a successor of the receipt with that id, of r's issuer and proposition.
func succeeding(r *receipt.Receipt, id string) string {
	return term("succeeds", r.Issuer, id, string(r.Claim.Digest))
}

// presenting: the authorizations to which another issuer's receipt was presented.
func presenting(r *receipt.Receipt) string { return term("presents", r.Issuer, r.ID) }

// using: the executions that used something under a rule.
func using(rule string, use receipt.Use) string { return term("uses", rule, use.Key) }

func term(parts ...string) string { return strings.Join(parts, "\n") }

// Terms returns what an entry of a journal is looked up by.
func Terms(e Entry, earlier func(index uint64) (Entry, error)) (terms []string, err error) {
	record := e.GetRecord()
	if id := record.GetRequestId(); id != "" {
		terms = append(terms, madeBy(record.GetCaller(), id))
	}
	for _, index := range witnesses(record) {
		terms = append(terms, restingOn(index))
	}
	for _, held := range e.receipts {
		if r := held.Receipt; held.Authentic && r.Supersedes != "" {
			terms = append(terms, succeeding(r, r.Supersedes))
		}
	}
	switch body := record.GetBody().(type) {
	case *pb.JournalRecord_Policy:
		terms = append(terms, policies)
	case *pb.JournalRecord_Evidence:
		evidence := body.Evidence
		if evidence.GetSubject() != "" && (evidence.GetObservation() != nil || evidence.GetStance() == pb.Stance_STANCE_CONTRADICTS) {
			terms = append(terms, against(evidence.GetSubject()))
		}
		if evidence.Supersedes != nil {
			terms = append(terms, correcting(evidence.GetSupersedes()))
		}
	case *pb.JournalRecord_Qualification:
		terms = append(terms, qualificationTerms(body.Qualification, e.issued())...)
	case *pb.JournalRecord_Authorization:
		for i, presented := range body.Authorization.GetReceipts() {
			if presented.Qualification == nil && e.receipts[i].Authentic {
				terms = append(terms, presenting(e.receipts[i].Receipt))
			}
		}
	case *pb.JournalRecord_Execution:
		grant, err := earlier(body.Execution.GetAuthorization())
		if err != nil {
			return nil, err
		}
		for _, i := range grant.reliedOn() {
			for _, use := range grant.receipts[i].Receipt.Uses() {
				terms = append(terms, using(grant.GetRecord().GetAuthorization().GetRule(), use))
			}
		}
	}
	return terms, nil
}

func qualificationTerms(q *pb.QualificationRecord, r *receipt.Receipt) []string {
	if r == nil {
		return nil
	}
	terms := []string{issuing(r.ID), asking(r)}
	if r.Status == receipt.Fail {
		if len(q.GetSubjects()) == 0 {
			terms = append(terms, failing(r.Claim.Digest, ""))
		}
		for _, subject := range q.GetSubjects() {
			terms = append(terms, failing(r.Claim.Digest, subject))
		}
	}
	return terms
}
