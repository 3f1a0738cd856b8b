package state

import (
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The five outcomes.
const (
	Admit          = pb.AdmissionOutcome_ADMISSION_OUTCOME_ADMIT
	AdmitQualified = pb.AdmissionOutcome_ADMISSION_OUTCOME_ADMIT_QUALIFIED
	Hold           = pb.AdmissionOutcome_ADMISSION_OUTCOME_HOLD
	Refuse         = pb.AdmissionOutcome_ADMISSION_OUTCOME_REFUSE
	NoChange       = pb.AdmissionOutcome_ADMISSION_OUTCOME_NO_CHANGE
)

// The four relations.
const (
	None          = pb.ValueRelation_VALUE_RELATION_NONE
	Single        = pb.ValueRelation_VALUE_RELATION_SINGLE
	Conflicting   = pb.ValueRelation_VALUE_RELATION_CONFLICTING
	Indeterminate = pb.ValueRelation_VALUE_RELATION_INDETERMINATE
)

var outcomeNames = map[pb.AdmissionOutcome]string{
	Admit: "ADMIT", AdmitQualified: "ADMIT-QUALIFIED", Hold: "HOLD", Refuse: "REFUSE", NoChange: "NO-CHANGE",
}

// OutcomeName returns an outcome as the benchmark writes it, such as "NO-CHANGE", or "" if it is none
// of the five.
func OutcomeName(o pb.AdmissionOutcome) string { return outcomeNames[o] }

// ParseOutcome is the inverse of OutcomeName, in any letter case.
func ParseOutcome(name string) (pb.AdmissionOutcome, bool) {
	for o, n := range outcomeNames {
		if strings.EqualFold(n, name) {
			return o, true
		}
	}
	return 0, false
}

// Stores reports whether an outcome puts a record into the state.
func Stores(o pb.AdmissionOutcome) bool { return o == Admit || o == AdmitQualified }

// RelationName returns a relation in lower case, such as "single", or "" if it is none of the four.
func RelationName(r pb.ValueRelation) string {
	if r < None || r > Indeterminate {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(r.String(), "VALUE_RELATION_"))
}
