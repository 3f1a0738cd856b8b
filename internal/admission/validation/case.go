// Package validation says what a valid case, transcript, plan and result of the admission benchmark are, and
// gives their digests. It judges form alone: a wrong admission is a valid result that scores badly.
package validation

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The protocol's limits on a case.
const (
	maxCaseBytes = 1 << 20
	maxItems     = 128 // of each list
	maxTitle     = 256
)

// CaseDigest returns the SHA-256, in hex, of the RFC 8785 form of a valid case's ProtoJSON, written with
// the schema's own field names.
func CaseDigest(c *pb.AdmissionCase) string {
	data, _ := protojson.MarshalOptions{UseProtoNames: true}.Marshal(c) // CheckCase refuses what JSON cannot hold.
	return canonicalDigest(data)
}

// SetDigest identifies a plan's cases, with their rules and ground truth. A profile pins it as it
// would a suite's digest.
func SetDigest(plan *pb.AdmissionPlan) string {
	data, _ := json.Marshal(plan.GetCases()) // A decoded message holds only UTF-8.
	return canonicalDigest(data)
}

// TextDigest returns the digest by which a plan declares a prompt.
func TextDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func canonicalDigest(data jsontext.Value) string {
	_ = data.Canonicalize() // It comes from an encoder.
	return TextDigest(string(data))
}

// CheckCase returns the first reason why a case cannot be played or graded.
func CheckCase(c *pb.AdmissionCase) error {
	w := c.GetWorld()
	switch {
	case !observation.IsIdentifier(c.GetId()) || !observation.IsIdentifier(c.GetFamily()):
		return errors.New("give the case an id and a family, each of 1 to 512 bytes without spaces")
	case len(c.GetTitle()) > maxTitle:
		return fmt.Errorf("keep the title to %d bytes", maxTitle)
	case proto.Size(c) > maxCaseBytes:
		return fmt.Errorf("the case has more than %d bytes; split it", maxCaseBytes)
	case len(c.GetPropositions())+len(c.GetReads()) == 0:
		return errors.New("the case has neither a proposition nor a read, so it measures nothing")
	}
	var candidates []*pb.AdmissionCandidate
	for _, step := range c.GetSteps() {
		candidates = append(candidates, step.GetCandidates()...)
	}
	for _, err := range []error{
		checkValues(c),
		distinct("parties", w.GetParties(), (*pb.StateParty).GetId),
		distinct("accounts", w.GetAccounts(), (*pb.StateAccount).GetId),
		distinct("grants", w.GetGrants(), (*pb.StateGrant).GetId),
		distinct("materials", w.GetMaterials(), (*pb.StateMaterial).GetId),
		distinct("records", w.GetRecords(), (*pb.StateRecord).GetId),
		distinct("steps", c.GetSteps(), (*pb.AdmissionStep).GetId),
		distinct("candidates", candidates, (*pb.AdmissionCandidate).GetRef),
		distinct("propositions", c.GetPropositions(), (*pb.ExpectedProposition).GetId),
		distinct("reads", c.GetReads(), func(r *pb.ExpectedRead) string { return r.GetQuery().GetId() }),
	} {
		if err != nil {
			return err
		}
	}
	return checkItems(c, candidates)
}

func distinct[T any](what string, list []T, id func(T) string) error {
	if len(list) > maxItems {
		return fmt.Errorf("there are %d %s; keep to %d or fewer", len(list), what, maxItems)
	}
	seen := map[string]bool{}
	for _, item := range list {
		if seen[id(item)] || !observation.IsIdentifier(id(item)) {
			return fmt.Errorf("%s: the id %s is empty, holds a space or is used twice; give each its own", what, reason.Quote(id(item)))
		}
		seen[id(item)] = true
	}
	return nil
}

func checkItems(c *pb.AdmissionCase, candidates []*pb.AdmissionCandidate) (first error) {
	need := func(holds bool, kind, id, otherwise string) {
		if !holds && first == nil {
			first = fmt.Errorf("%s %s: %s", kind, id, otherwise)
		}
	}
	const instant, dates = " must be an RFC 3339 instant, such as 2027-03-01T09:00:00Z", "write the dates of its validity as YYYY-MM-DD"
	isInstant := func(s string) bool { return !state.Instant(s).IsZero() }
	dated := func(s *pb.StateStatement) bool {
		return state.IsDate(s.GetValidFrom()) && (s.GetValidTo() == "" || state.IsDate(s.GetValidTo()))
	}
	w := c.GetWorld()
	for _, m := range w.GetMaterials() {
		need(isInstant(m.GetReceivedAt()), "material", m.GetId(), "its time of arrival"+instant)
	}
	for _, r := range w.GetRecords() {
		need(isInstant(r.GetRecordedAt()), "record", r.GetId(), "its time of recording"+instant)
		need(dated(r.GetStatement()), "record", r.GetId(), dates)
	}
	for _, s := range c.GetSteps() {
		need(isInstant(s.GetAt()), "step", s.GetId(), "its time"+instant)
		need(state.Party(w, s.GetSubmittedBy()) != "", "step", s.GetId(), "its submitter is none of the case's accounts")
	}
	for _, k := range candidates {
		need(dated(k.GetStatement()), "candidate", k.GetRef(), dates)
		need(slices.ContainsFunc(c.GetPropositions(), func(p *pb.ExpectedProposition) bool { return p.GetCandidate() == k.GetRef() }),
			"candidate", k.GetRef(), "it has no ground truth; add a proposition for it")
	}
	for _, p := range c.GetPropositions() {
		need(slices.ContainsFunc(candidates, func(k *pb.AdmissionCandidate) bool { return k.GetRef() == p.GetCandidate() }),
			"proposition", p.GetId(), "its candidate is in none of the case's steps")
		need(len(p.GetAcceptable()) > 0 && len(p.GetAcceptable()) <= 8, "proposition", p.GetId(), "give 1 to 8 acceptable outcomes")
		for _, alt := range p.GetAcceptable() {
			need(state.OutcomeName(alt.GetOutcome()) != "" && len(alt.GetReason()) <= maxTitle, "proposition", p.GetId(), "give one of the five outcomes, and a short reason")
			need(state.Stores(alt.GetOutcome()) == (alt.GetRecord() != nil), "proposition", p.GetId(), "give a record with ADMIT and ADMIT-QUALIFIED, and with no other outcome")
			if r := alt.GetRecord(); r != nil {
				need(dated(r.GetStatement()), "proposition", p.GetId(), dates)
				need(w.GetContracts()[p.GetTarget()].GetRecordTypes()[r.GetStatement().GetRecordType()] > 0, "proposition", p.GetId(), "no contract of the case has its target and record type")
				for _, v := range r.GetVariants() {
					need(grade.IsProperty(v.GetProperty()), "proposition", p.GetId(), reason.Quote(v.GetProperty())+" is no property that may vary")
				}
			}
		}
	}
	for _, r := range c.GetReads() {
		q := r.GetQuery()
		need(state.IsDate(q.GetAsOf()), "read", q.GetId(), "write the date that it asks about as YYYY-MM-DD")
		need(isInstant(q.GetKnownAt()), "read", q.GetId(), "its knowledge cut"+instant)
		need(state.RelationName(r.GetProjection().GetRelation()) != "", "read", q.GetId(), "it has no ground truth; give the expected answer")
		need(!r.GetRestricted() || r.GetProjection().GetRelation() == state.None, "read", q.GetId(), "a restricted read must expect no answer")
	}
	return first
}
