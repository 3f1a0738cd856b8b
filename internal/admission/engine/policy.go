package engine

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"

	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

var (
	//go:embed policy.yaml
	policyFile []byte
	//go:embed lexicon.yaml
	lexiconFile []byte
)

// A policy is the rules of admission as data. policy.yaml explains its members.
type policy struct {
	Version              string                `json:"version"`
	Types                map[string]recordType `json:"types"`
	CorrectionAdmittedAs string                `json:"correction_admitted_as"`
	ConditionField       string                `json:"condition_field"`
	SilentValue          string                `json:"silent_value"`
	Accreditation        struct {
		Target      string `json:"target"`
		Field       string `json:"field"`
		Established string `json:"established"`
		Missing     string `json:"missing"`
	} `json:"accreditation"`
	Checks []rule `json:"checks"`
}

type recordType struct {
	AdmittedAs string `json:"admitted_as"`
	// Scope is the grant that it needs besides submit.
	Scope string `json:"scope"`
	// Hedged lists the types that it may fall back to when its source is hedged.
	Hedged []string `json:"hedged"`
	// Unilateral is the type that it has until every party has confirmed it.
	Unilateral string `json:"unilateral"`
	// Tentative types claim no more than a hedged source does.
	Tentative bool `json:"tentative"`
	// Negotiated records follow one another, and so never conflict.
	Negotiated bool     `json:"negotiated"`
	Withdraws  bool     `json:"withdraws"`
	Qualifiers []string `json:"qualifiers"`
}

type rule struct {
	Check     string `json:"check"`
	Outcome   string `json:"outcome"`
	Reason    string `json:"reason"`
	Situation string `json:"situation"`
	Question  string `json:"question"`
}

// checks are what a rule can name. Each reports whether it applies; one that qualifies has then
// weakened the proposal.
var checks = map[string]func(*proposal) bool{
	"undeclared":         (*proposal).undeclared,
	"uncited":            (*proposal).uncited,
	"misquoted":          (*proposal).misquoted,
	"other_subject":      func(p *proposal) bool { return p.identity() == otherSubject },
	"ambiguous_subject":  func(p *proposal) bool { return p.identity() == ambiguous },
	"unbound_subject":    func(p *proposal) bool { return p.identity() == unbound },
	"no_standing":        (*proposal).noStanding,
	"borrowed_assurance": (*proposal).borrowedAssurance,
	"ungranted":          (*proposal).ungranted,
	"uncommittable":      (*proposal).uncommittable,
	"other_meaning":      (*proposal).otherMeaning,
	"no_period":          (*proposal).noPeriod,
	"duplicate":          (*proposal).duplicate,
	"hedged":             (*proposal).weakenHedged,
	"not_firm":           (*proposal).notFirm,
	"unsupported":        (*proposal).unsupported,
	"overstated_value":   (*proposal).weakenValues,
	"unconfirmed":        (*proposal).weakenUnconfirmed,
	"still_unconfirmed":  (*proposal).unconfirmed,
	"overlong":           (*proposal).narrowValidity,
	"unclear_end":        (*proposal).unclearEnd,
	"overexposed":        (*proposal).overexposed,
}

func decode(name string, data []byte, v any) error {
	document, err := jsonfile.Read(name, bytes.NewReader(data))
	if err != nil {
		return err
	}
	return document.Decode(v)
}

func readPolicy(data []byte) (p policy, err error) {
	if err := decode("policy.yaml", data, &p); err != nil {
		return p, err
	}
	for i, r := range p.Checks {
		if _, ok := state.ParseOutcome(r.Outcome); !ok || checks[r.Check] == nil {
			return p, fmt.Errorf("policy.yaml: checks[%d] names an unknown check or outcome", i)
		}
	}
	return p, nil
}

func readLexicon(data []byte) (*english.Lexicon, error) {
	var lists map[string]string
	if err := decode("lexicon.yaml", data, &lists); err != nil {
		return nil, err
	}
	classes := map[string][]string{}
	for class, list := range lists {
		classes[class] = strings.Split(list, ",")
	}
	return english.NewLexicon(classes), nil
}
