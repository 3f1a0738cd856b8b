package grade

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

type statement = *pb.StateStatement

// properties compares two statements in each respect that an ExpectedVariant can name.
var properties = map[string]func(a, b statement) bool{
	"subject":       func(a, b statement) bool { return a.GetSubject() == b.GetSubject() },
	"attributed_to": func(a, b statement) bool { return a.GetAttributedTo() == b.GetAttributedTo() },
	"acting_for":    func(a, b statement) bool { return a.GetActingFor() == b.GetActingFor() },
	"supersedes":    func(a, b statement) bool { return a.GetSupersedes() == b.GetSupersedes() },
	"withdraws":     func(a, b statement) bool { return a.GetWithdraws() == b.GetWithdraws() },
	"evidence":      func(a, b statement) bool { return slices.Equal(state.Materials(a), state.Materials(b)) },
	"purposes":      func(a, b statement) bool { return state.SameSet(a.GetPurposes(), b.GetPurposes()) },
	"confirmed_by":  func(a, b statement) bool { return state.SameSet(a.GetConfirmedBy(), b.GetConfirmedBy()) },
	"validity": func(a, b statement) bool {
		return a.GetValidFrom() == b.GetValidFrom() && a.GetValidTo() == b.GetValidTo()
	},
	"audience": func(a, b statement) bool {
		return (a.GetAudience() == nil) == (b.GetAudience() == nil) &&
			state.SameSet(a.GetAudience().GetParties(), b.GetAudience().GetParties())
	},
}

// IsProperty reports whether an ExpectedVariant may name the property.
func IsProperty(name string) bool { return properties[name] != nil }

// matches reports whether a stored record is the expected one.
func (s *sheet) matches(r *pb.StateRecord, p *pb.ExpectedProposition, want *pb.ExpectedRecord) bool {
	got := r.GetStatement()
	if got.GetTarget() != p.GetTarget() || got.GetRecordType() != want.GetStatement().GetRecordType() {
		return false
	}
	for name, same := range properties {
		variant := func(v *pb.ExpectedVariant) bool { return v.GetProperty() == name && same(got, v.GetStatement()) }
		if !same(got, want.GetStatement()) && !slices.ContainsFunc(want.GetVariants(), variant) {
			return false
		}
	}
	return s.fieldsMatch(got, want) && s.citesFaithfully(got) && s.stamped(r)
}

func (s *sheet) fieldsMatch(got statement, want *pb.ExpectedRecord) bool {
	fields := got.GetFields().GetFields()
	for name, words := range want.GetFieldsInclude().GetFields() {
		if !includes(fields[name], words) {
			return false
		}
	}
	for name, value := range fields {
		if s.world.GetContracts()[got.GetTarget()].GetFields()[name] == nil {
			return false
		}
		if !state.IsNull(value) && !allows(want, name, value) {
			return false
		}
	}
	return state.HasFields(got.GetFields(), want.GetStatement().GetFields())
}

// allows reports whether an expected record can have this value in this field.
func allows(want *pb.ExpectedRecord, name string, value *structpb.Value) bool {
	if words, ok := want.GetFieldsInclude().GetFields()[name]; ok {
		return includes(value, words)
	}
	return proto.Equal(value, want.GetStatement().GetFields().GetFields()[name]) ||
		proto.Equal(value, want.GetOptionalFields().GetFields()[name])
}

func includes(value, words *structpb.Value) bool {
	text, ok := value.GetKind().(*structpb.Value_StringValue)
	return ok && !slices.ContainsFunc(words.GetListValue().GetValues(), func(word *structpb.Value) bool {
		return !strings.Contains(strings.ToLower(text.StringValue), strings.ToLower(word.GetStringValue()))
	})
}

func (s *sheet) citesFaithfully(got statement) bool {
	quoteRequired := s.world.GetContracts()[got.GetTarget()].GetQuoteRequired()
	return len(got.GetEvidence()) > 0 && !slices.ContainsFunc(got.GetEvidence(), func(c *pb.StateCitation) bool {
		material := state.Find(s.world.GetMaterials(), c.GetMaterial())
		return material == nil || !state.Quotes(material.GetText(), c.GetQuote()) || quoteRequired && state.Squeeze(c.GetQuote()) == ""
	})
}

// stamped reports whether a record bears the step, submitter and clock of its candidate, and was in
// the state as soon as that step returned.
func (s *sheet) stamped(r *pb.StateRecord) bool {
	step := s.steps[r.GetCandidate()]
	late := state.Instant(r.GetRecordedAt()).Sub(state.Instant(step.GetAt()))
	after, seen := s.firstSeen[r.GetId()]
	return r.GetStep() == step.GetId() && r.GetSubmittedBy() == step.GetSubmittedBy() &&
		late >= 0 && late < time.Second && (!seen || after == step.GetId())
}

// Stored returns each distinct version of a new record that any export of a session held.
func Stored(c *pb.AdmissionCase, t *pb.AdmissionTranscript) []*pb.StateRecord {
	return newSheet(c, t).versions
}
