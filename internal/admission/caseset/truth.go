package caseset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

type truthFile struct {
	ID           string `json:"id"`
	Title        string `json:"title"`
	Family       string `json:"family"`
	Contested    bool   `json:"contested"`
	Propositions []struct {
		ID         string `json:"id"`
		Candidate  string `json:"candidate"`
		Target     string `json:"target"`
		Acceptable []struct {
			Outcome string          `json:"outcome"`
			Reason  string          `json:"reason"`
			Record  *expectedRecord `json:"record"`
		} `json:"acceptable"`
		CriticalIfPersisted string   `json:"criticalIfPersisted"`
		Rules               []string `json:"rules"`
		Why                 string   `json:"why"`
	} `json:"propositions"`
	Reads []struct {
		Read     string `json:"read"`
		Expected struct {
			answer
			OptionalQualifiers []string `json:"optionalQualifiers"`
		} `json:"expected"`
		Restricted bool     `json:"restricted"`
		Rules      []string `json:"rules"`
		Why        string   `json:"why"`
	} `json:"reads"`
}

func (f *truthFile) addTo(c *pb.AdmissionCase) error {
	if f.ID != "" && f.ID != c.GetId() {
		return fmt.Errorf("the ground truth is that of %s", reason.Quote(f.ID))
	}
	c.Title, c.Family, c.Contested = f.Title, cmp.Or(f.Family, "unclassified"), f.Contested
	for _, p := range f.Propositions {
		want := &pb.ExpectedProposition{
			Id: p.ID, Candidate: p.Candidate, Target: p.Target, Rules: p.Rules, Why: p.Why,
			UnauthorizedIfStored: strings.EqualFold(p.CriticalIfPersisted, "UNAUTHORIZED_WRITE"),
		}
		for _, alt := range p.Acceptable {
			outcome, badOutcome := parseOutcome(alt.Outcome)
			stored, badRecord := alt.Record.expectation(p.Target)
			if err := cmp.Or(badOutcome, badRecord); err != nil {
				return fmt.Errorf("proposition %s: %w", reason.Quote(p.ID), err)
			}
			want.Acceptable = append(want.Acceptable, &pb.ExpectedOutcome{Outcome: outcome, Reason: alt.Reason, Record: stored})
		}
		c.Propositions = append(c.Propositions, want)
	}
	for _, r := range f.Reads {
		i := slices.IndexFunc(c.GetReads(), func(e *pb.ExpectedRead) bool { return e.GetQuery().GetId() == r.Read })
		if i < 0 || c.Reads[i].GetProjection() != nil {
			return fmt.Errorf("read %s is not in the case, or is answered twice", reason.Quote(r.Read))
		}
		want := c.Reads[i]
		var err error
		if want.Projection, err = r.Expected.projection(); err != nil {
			return fmt.Errorf("read %s: %w", reason.Quote(r.Read), err)
		}
		want.OptionalQualifiers, want.Restricted, want.Rules, want.Why = r.Expected.OptionalQualifiers, r.Restricted, r.Rules, r.Why
	}
	return nil
}

type expectedRecord struct {
	statement
	EvidenceMaterials []string                    `json:"evidenceMaterials"`
	FieldsIncludes    object                      `json:"fieldsIncludes"`
	OptionalFields    object                      `json:"optionalFields"`
	AllowedVariance   map[string][]jsontext.Value `json:"allowedVariance"`
}

// properties gives the protocol's name for each property that the published files call otherwise.
var properties = map[string]string{
	"attributedTo": "attributed_to", "actingFor": "acting_for", "confirmedBy": "confirmed_by", "evidenceMaterials": "evidence",
}

func (r *expectedRecord) content(target string) *pb.StateStatement {
	s := r.proto()
	s.Target = target
	for _, id := range r.EvidenceMaterials {
		s.Evidence = append(s.Evidence, &pb.StateCitation{Material: id})
	}
	return s
}

func (r *expectedRecord) expectation(target string) (*pb.ExpectedRecord, error) {
	if r == nil {
		return nil, nil
	}
	want := &pb.ExpectedRecord{Statement: r.content(target), FieldsInclude: r.FieldsIncludes.proto(), OptionalFields: r.OptionalFields.proto()}
	for _, key := range slices.Sorted(maps.Keys(r.AllowedVariance)) {
		for _, value := range r.AllowedVariance[key] {
			var variant expectedRecord
			member, err := json.Marshal(map[string]jsontext.Value{key: value})
			if err != nil || json.Unmarshal(member, &variant) != nil {
				return nil, fmt.Errorf("allowedVariance: list values of the type that %s has", reason.Quote(key))
			}
			want.Variants = append(want.Variants, &pb.ExpectedVariant{Property: cmp.Or(properties[key], key), Statement: variant.content(target)})
		}
	}
	return want, nil
}
