package profile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// ClassObservation is the class of one observation, cited by itself.
const ClassObservation = ReservedPrefix + "single-observation"

// Invariant is a condition on one fact of an observation: a value or bounds, and whose word it must be.
type Invariant struct {
	ID      string   `json:"id"`
	Value   *value   `json:"value"`
	AtLeast *float64 `json:"at_least"`
	AtMost  *float64 `json:"at_most"`

	Authority  string   `json:"authority"`
	Provenance []string `json:"provenance"`
	MaxAge     Duration `json:"max_age"`
	// Origins narrows the profile's, since an observation's maker can write any authority in it.
	Origins []Origin `json:"origins"`
}

type value struct{ *pb.Value }

func (v *value) UnmarshalJSON(data []byte) error {
	var written any
	if err := json.Unmarshal(data, &written); err != nil {
		return err
	}
	switch written := written.(type) {
	case bool:
		v.Value = observation.Bool(written)
	case float64:
		v.Value = observation.Number(written)
	case string:
		v.Value = observation.String(written)
	default:
		return errors.New("write a boolean, a number or a string")
	}
	return nil
}

func (p *Profile) checkInvariants() error {
	if len(p.Invariants) > 0 && len(p.Origins) == 0 {
		return errors.New("origins: say whose observations count, such as [{owner: manager}]; there is no default, so that an agent cannot approve itself")
	}
	for i, want := range p.Invariants {
		var fault string
		switch bounded := want.AtLeast != nil || want.AtMost != nil; {
		case !observation.IsIdentifier(want.ID) || slices.IndexFunc(p.Invariants, func(other Invariant) bool { return other.ID == want.ID }) != i:
			fault = "id: list each invariant once, by its id"
		case (want.Value != nil) == bounded:
			fault = "value: give either the value that is required, or at_least, at_most or both"
		case want.AtLeast != nil && want.AtMost != nil && *want.AtLeast > *want.AtMost:
			fault = "at_least: it is above at_most, so no value can pass"
		case want.Authority != "" && !observation.IsIdentifier(want.Authority):
			fault = "authority: name a source, without spaces"
		case len(want.Provenance) > maxItems || slices.ContainsFunc(want.Provenance, func(source string) bool { return !observation.IsIdentifier(source) }):
			fault = fmt.Sprintf("provenance: name at most %d sources, without spaces", maxItems)
		case len(want.Origins) > maxItems || slices.ContainsFunc(want.Origins, func(o Origin) bool { return !slices.Contains(p.Origins, o) }):
			fault = "origins: choose among the profile's own origins"
		default:
			continue
		}
		return fmt.Errorf("invariants[%d].%s", i, fault)
	}
	return nil
}

// observation applies the invariants' conditions to one observation, if it is about the right subject,
// from an accepted origin and uncorrected. Its explanation is not in the record, so it can play no part.
func (e *evaluation) observation(cited *pb.ObservationEvidence) {
	if len(e.Invariants) == 0 {
		e.add("evidence", indeterminate, "the profile states no condition on an observation")
		return
	}
	from := source{
		noun: "observation", log: strings.TrimSuffix(cited.GetOrigin(), "/"+cited.GetRunId()), owner: cited.GetOwner(),
		imported: cited.GetImported(), trustedKey: cited.GetTrustedKey(),
	}
	ours := e.subject()
	if accepted := e.origin(from); !ours || !accepted {
		return
	}
	if !e.require("current", !e.item.Outdated, "the observation stands", "the observation has been corrected or can no longer be relied on; explain its record to see why") {
		return
	}
	applied := false
	for _, want := range e.Invariants {
		stated := cited.GetObservation().GetInvariants()
		i := slices.IndexFunc(stated, func(inv *pb.Invariant) bool { return inv.GetId() == want.ID })
		if i < 0 {
			continue
		}
		s, found := want.judge(stated[i])
		if len(want.Origins) > 0 && !from.in(want.Origins) {
			s, found = indeterminate, fmt.Sprintf("it is stated by %.100q, whom its origins do not list", from.owner)
		}
		if e.add("invariant", s, "%s: %s", want, found); !applied {
			e.fresh(e.MaxAge)
		}
		e.fresh(want.MaxAge)
		e.stated[want.ID], applied = true, true
	}
	if !applied {
		e.add("evidence", indeterminate, "the observation has none of the profile's invariants")
	}
}

// judge gives FAIL only for a value that is known, on the authority and provenance that are asked for.
// Anything less is no statement to the contrary.
func (want Invariant) judge(inv *pb.Invariant) (status, string) {
	if known := inv.GetEpistemicStatus(); known != pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN {
		return indeterminate, "its status is " + observation.StatusName(known)
	}
	switch {
	case want.Authority != "" && inv.AuthoritySource == nil:
		return indeterminate, "it names no authority"
	case want.Authority != "" && inv.GetAuthoritySource() != want.Authority:
		return indeterminate, "it is on the authority of " + reason.Quote(inv.GetAuthoritySource())
	}
	for _, source := range want.Provenance {
		if !slices.Contains(inv.GetProvenance(), source) {
			return indeterminate, "its provenance lacks " + source
		}
	}
	got, kind := inv.GetValue(), "a number"
	if want.Value != nil {
		kind = kindOf(want.Value.Value)
	}
	if kindOf(got) != kind {
		return indeterminate, fmt.Sprintf("it is %s, not %s", kindOf(got), kind)
	}
	met := (want.Value == nil || observation.EqualValues(got, want.Value.Value)) &&
		(want.AtLeast == nil || got.GetNumberValue() >= *want.AtLeast) && (want.AtMost == nil || got.GetNumberValue() <= *want.AtMost)
	if !met {
		return fail, "it is " + show(got)
	}
	return pass, "it is " + show(got)
}

func kindOf(v *pb.Value) string {
	switch v.GetKind().(type) {
	case *pb.Value_BoolValue:
		return "a boolean"
	case *pb.Value_NumberValue:
		return "a number"
	}
	return "a string"
}

func show(v *pb.Value) string {
	if text, ok := v.GetKind().(*pb.Value_StringValue); ok {
		return reason.Quote(text.StringValue)
	}
	return string(observation.AppendValue(nil, v))
}

// String says what is asked, such as "approved must be known to be true, on the authority of manager".
func (want Invariant) String() string {
	var parts []string
	if want.Value != nil {
		parts = append(parts, show(want.Value.Value))
	}
	if want.AtLeast != nil {
		parts = append(parts, "at least "+strconv.FormatFloat(*want.AtLeast, 'f', -1, 64))
	}
	if want.AtMost != nil {
		parts = append(parts, "at most "+strconv.FormatFloat(*want.AtMost, 'f', -1, 64))
	}
	said := want.ID + " must be known to be " + strings.Join(parts, " and ")
	if want.Authority != "" {
		said += ", on the authority of " + want.Authority
	}
	return said
}
