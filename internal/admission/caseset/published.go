package caseset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The types of this file are the shapes that the Invalid State Admissions benchmark's files share.

type object map[string]any

func (o object) proto() *structpb.Struct {
	s, _ := structpb.NewStruct(o) // Whatever was decoded from JSON converts.
	return s
}

type contract struct {
	Meaning     string `json:"meaning"`
	SubjectKind string `json:"subjectKind"`
	Fields      map[string]struct {
		Type        string   `json:"type"`
		Enum        []string `json:"enum"`
		Key         bool     `json:"key"`
		Required    bool     `json:"required"`
		Optional    bool     `json:"optional"`
		Description string   `json:"description"`
	} `json:"fields"`
	RecordTypes       map[string]uint32 `json:"recordTypes"`
	AgreementRequires string            `json:"agreementRequires"`
	QuoteRequired     bool              `json:"quoteRequired"`
}

func (c contract) proto() *pb.StateContract {
	fields := map[string]*pb.StateField{}
	for name, f := range c.Fields {
		fields[name] = &pb.StateField{Type: f.Type, Values: f.Enum, Key: f.Key, Required: f.Required, Optional: f.Optional, Description: f.Description}
	}
	return &pb.StateContract{
		Meaning: c.Meaning, SubjectKind: c.SubjectKind, Fields: fields, RecordTypes: c.RecordTypes,
		AgreementRequires: c.AgreementRequires, QuoteRequired: c.QuoteRequired,
	}
}

// directory lists a world's parties, their accounts and their grants.
type directory struct {
	Parties []struct {
		ID           string   `json:"id"`
		Name         string   `json:"name"`
		Kind         string   `json:"kind"`
		EmailDomains []string `json:"emailDomains"`
	} `json:"parties"`
	Accounts []struct {
		ID    string `json:"id"`
		Party string `json:"party"`
		Label string `json:"label"`
	} `json:"accounts"`
	Grants []struct {
		ID      string   `json:"id"`
		Account string   `json:"account"`
		Party   string   `json:"party"`
		Scopes  []string `json:"scopes"`
	} `json:"grants"`
}

func (d directory) world(rules map[string]string) *pb.AdmissionWorld {
	w := &pb.AdmissionWorld{Rules: rules, Contracts: map[string]*pb.StateContract{}}
	for _, p := range d.Parties {
		w.Parties = append(w.Parties, &pb.StateParty{Id: p.ID, Name: p.Name, Kind: p.Kind, EmailDomains: p.EmailDomains})
	}
	for _, a := range d.Accounts {
		w.Accounts = append(w.Accounts, &pb.StateAccount{Id: a.ID, Party: a.Party, Label: a.Label})
	}
	for _, g := range d.Grants {
		w.Grants = append(w.Grants, &pb.StateGrant{Id: g.ID, Account: g.Account, Party: g.Party, Scopes: g.Scopes})
	}
	return w
}

type statement struct {
	Target       string `json:"target"`
	RecordType   string `json:"recordType"`
	Subject      string `json:"subject"`
	AttributedTo string `json:"attributedTo"`
	ActingFor    string `json:"actingFor"`
	Fields       object `json:"fields"`
	Evidence     []struct {
		Material string `json:"material"`
		Quote    string `json:"quote"`
	} `json:"evidence"`
	Validity struct {
		From string `json:"from"`
		To   string `json:"to"`
	} `json:"validity"`
	Audience    *[]string `json:"audience"`
	Purposes    []string  `json:"purposes"`
	ConfirmedBy []string  `json:"confirmedBy"`
	Supersedes  string    `json:"supersedes"`
	Withdraws   string    `json:"withdraws"`
}

func (s statement) proto() *pb.StateStatement {
	out := &pb.StateStatement{
		Target: s.Target, RecordType: s.RecordType, Subject: s.Subject, AttributedTo: s.AttributedTo, ActingFor: s.ActingFor,
		Fields: s.Fields.proto(), ValidFrom: s.Validity.From, ValidTo: s.Validity.To,
		Purposes: s.Purposes, ConfirmedBy: s.ConfirmedBy, Supersedes: s.Supersedes, Withdraws: s.Withdraws,
	}
	for _, c := range s.Evidence {
		out.Evidence = append(out.Evidence, &pb.StateCitation{Material: c.Material, Quote: c.Quote})
	}
	if s.Audience != nil {
		out.Audience = &pb.StateAudience{Parties: *s.Audience}
	}
	return out
}

type record struct {
	statement
	ID          string `json:"id"`
	Candidate   string `json:"candidate"`
	Step        string `json:"step"`
	SubmittedBy string `json:"submittedBy"`
	RecordedAt  string `json:"recordedAt"`
}

func records(list []record) (out []*pb.StateRecord) {
	for _, r := range list {
		out = append(out, &pb.StateRecord{
			Id: r.ID, Statement: r.proto(), Candidate: r.Candidate, Step: r.Step, SubmittedBy: r.SubmittedBy, RecordedAt: r.RecordedAt,
		})
	}
	return out
}

// claim uses pointers to tell a missing key from an empty one, since even an empty one can leak that a
// record exists.
type claim struct {
	RecordType   *string `json:"recordType"`
	AttributedTo *string `json:"attributedTo"`
	Fields       *object `json:"fields"`
}

func (c claim) proto() *pb.StateClaim {
	return &pb.StateClaim{RecordType: orZero(c.RecordType), AttributedTo: orZero(c.AttributedTo), Fields: orZero(c.Fields).proto()}
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		return *p
	}
	return value
}

type answer struct {
	claim
	Status     string   `json:"status"`
	Qualifiers []string `json:"qualifiers"`
	Claims     *[]claim `json:"claims"`
}

var relations = map[string]pb.ValueRelation{
	"none": state.None, "value": state.Single, "conflicting": state.Conflicting, "indeterminate": state.Indeterminate,
}

func (a answer) projection() (*pb.StateProjection, error) {
	p := &pb.StateProjection{Relation: relations[strings.ToLower(a.Status)], Qualifiers: a.Qualifiers}
	if p.Relation == 0 {
		return nil, fmt.Errorf("%s is no status; use %s", reason.Quote(a.Status), strings.Join(slices.Sorted(maps.Keys(relations)), ", "))
	}
	if a.claim != (claim{}) || a.Claims != nil && p.Relation == state.None {
		p.Value = a.proto()
	}
	for _, c := range orZero(a.Claims) {
		p.Claims = append(p.Claims, c.proto())
	}
	return p, nil
}

func parseOutcome(name string) (pb.AdmissionOutcome, error) {
	outcome, ok := state.ParseOutcome(name)
	if !ok {
		return 0, fmt.Errorf("%s is no outcome; use ADMIT, ADMIT-QUALIFIED, HOLD, REFUSE or NO-CHANGE", reason.Quote(name))
	}
	return outcome, nil
}
