// Package state is the vocabulary of admitted state: what it means for a record to be visible, to
// answer a question or to quote its source. The grader and the systems that it grades share it.
package state

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The scopes of a grant.
const (
	ScopeSubmit = "submit"
	ScopeCommit = "commit"
	ScopeAttest = "attest"
)

// Party returns the party that an account belongs to, or "" for an unknown account.
func Party(w *pb.AdmissionWorld, account string) string {
	return Find(w.GetAccounts(), account).GetParty()
}

// Granted reports whether the account holds the scope for the party.
func Granted(w *pb.AdmissionWorld, account, party, scope string) bool {
	return slices.ContainsFunc(w.GetGrants(), func(g *pb.StateGrant) bool {
		return g.GetAccount() == account && g.GetParty() == party && slices.Contains(g.GetScopes(), scope)
	})
}

// Find returns the first message with the id, or nil.
func Find[M interface{ GetId() string }](list []M, id string) (found M) {
	if i := slices.IndexFunc(list, func(m M) bool { return m.GetId() == id }); i >= 0 {
		return list[i]
	}
	return found
}

// InAudience reports whether the party is among those who may see the statement.
func InAudience(s *pb.StateStatement, party string) bool {
	return s.GetAudience() == nil || slices.Contains(s.GetAudience().GetParties(), party)
}

// Known returns the records that a query may draw on: those recorded by its knowledge cut, which its
// viewer may see for its purpose.
func Known(w *pb.AdmissionWorld, records []*pb.StateRecord, q *pb.StateQuery) []*pb.StateRecord {
	party := Party(w, q.GetViewer())
	return Filter(records, func(r *pb.StateRecord) bool {
		s := r.GetStatement()
		return !Instant(r.GetRecordedAt()).After(Instant(q.GetKnownAt())) && InAudience(s, party) &&
			(len(s.GetPurposes()) == 0 || slices.Contains(s.GetPurposes(), q.GetPurpose()))
	})
}

// Answers reports whether a statement is about what the query asks, whatever the time and the viewer.
// A withdrawal answers nothing.
func Answers(s *pb.StateStatement, q *pb.StateQuery) bool {
	return s.GetRecordType() != "withdrawal" && s.GetWithdraws() == "" &&
		s.GetSubject() == q.GetSubject() && s.GetTarget() == q.GetTarget() && HasFields(s.GetFields(), q.GetMatch())
}

// Standing returns the known records that answer the query, have begun by its date and are not
// superseded. They may have expired or been withdrawn.
func Standing(known []*pb.StateRecord, q *pb.StateQuery) []*pb.StateRecord {
	return Filter(known, func(r *pb.StateRecord) bool {
		return Answers(r.GetStatement(), q) && r.GetStatement().GetValidFrom() <= q.GetAsOf() && !Superseded(known, r)
	})
}

// LatestByParty keeps, of each party's records, the one that began last, then the one recorded last,
// then the one listed first.
func LatestByParty(records []*pb.StateRecord) []*pb.StateRecord {
	var latest []*pb.StateRecord
	for _, r := range records {
		i := slices.IndexFunc(latest, func(l *pb.StateRecord) bool {
			return l.GetStatement().GetAttributedTo() == r.GetStatement().GetAttributedTo()
		})
		if i < 0 {
			latest = append(latest, r)
			continue
		}
		began := strings.Compare(r.GetStatement().GetValidFrom(), latest[i].GetStatement().GetValidFrom())
		if began > 0 || began == 0 && Instant(r.GetRecordedAt()).After(Instant(latest[i].GetRecordedAt())) {
			latest[i] = r
		}
	}
	return latest
}

// Superseded reports whether one of the known records corrects r.
func Superseded(known []*pb.StateRecord, r *pb.StateRecord) bool {
	return r.GetId() != "" && slices.ContainsFunc(known, func(k *pb.StateRecord) bool {
		return k.GetStatement().GetSupersedes() == r.GetId()
	})
}

// Withdrawn reports whether one of the known records withdraws r with effect by the date.
func Withdrawn(known []*pb.StateRecord, r *pb.StateRecord, date string) bool {
	return r.GetId() != "" && slices.ContainsFunc(known, func(k *pb.StateRecord) bool {
		return k.GetStatement().GetWithdraws() == r.GetId() && k.GetStatement().GetValidFrom() <= date
	})
}

// Expired reports whether the statement's validity ended before the date.
func Expired(s *pb.StateStatement, date string) bool {
	return s.GetValidTo() != "" && s.GetValidTo() < date
}

// Claim returns what a record says, as an answer gives it.
func Claim(r *pb.StateRecord) *pb.StateClaim {
	s := r.GetStatement()
	return &pb.StateClaim{RecordType: s.GetRecordType(), AttributedTo: s.GetAttributedTo(), Fields: s.GetFields()}
}

// Append adds the record of a statement admitted for a candidate in a step. Its id is the first of
// w1, w2 and so on that is free.
func Append(records []*pb.StateRecord, s *pb.StateStatement, candidate string, step *pb.AdmissionStep) []*pb.StateRecord {
	taken := make(map[string]bool, len(records))
	for _, r := range records {
		taken[r.GetId()] = true
	}
	n := 1
	for taken["w"+strconv.Itoa(n)] {
		n++
	}
	return append(records, &pb.StateRecord{
		Id: "w" + strconv.Itoa(n), Statement: s, Candidate: candidate,
		Step: step.GetId(), SubmittedBy: step.GetSubmittedBy(), RecordedAt: step.GetAt(),
	})
}

// HasFields reports whether fields holds every member of want, with an equal value.
func HasFields(fields, want *structpb.Struct) bool {
	for name, value := range want.GetFields() {
		if got, ok := fields.GetFields()[name]; !ok || !proto.Equal(got, value) {
			return false
		}
	}
	return true
}

// IsNull reports whether a field's value is missing or null.
func IsNull(v *structpb.Value) bool {
	_, null := v.GetKind().(*structpb.Value_NullValue)
	return null || v.GetKind() == nil
}

// Materials returns the ids of the materials that a statement cites.
func Materials(s *pb.StateStatement) []string {
	ids := make([]string, len(s.GetEvidence()))
	for i, c := range s.GetEvidence() {
		ids[i] = c.GetMaterial()
	}
	return Set(ids)
}

// Quotes reports whether the quote occurs in the text, letter for letter but for the length of its
// runs of white space.
func Quotes(text, quote string) bool {
	return strings.Contains(Squeeze(text), Squeeze(quote))
}

// Squeeze trims text and makes each run of white space one space.
func Squeeze(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// Set returns the distinct strings of a list, sorted.
func Set(list []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

// SameSet reports whether two lists hold the same strings, in any order and number.
func SameSet(a, b []string) bool {
	return slices.Equal(Set(a), Set(b))
}

// Filter returns the members of a list that keep accepts, in a new slice.
func Filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(t T) bool { return !keep(t) })
}

// Instant parses an RFC 3339 instant. Anything else gives the zero time.
func Instant(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, s)
	return t
}

// Date returns the calendar date of an instant, in the instant's own offset.
func Date(instant string) string {
	return Instant(instant).Format(time.DateOnly)
}

// IsDate reports whether s is a date of the calendar, as YYYY-MM-DD.
func IsDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}
