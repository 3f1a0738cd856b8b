package observation

import (
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// ParseJSON decodes an observation from plain JSON. It checks syntax and shape only: pass the result
// to Validate. The result shares no memory with data.
func ParseJSON(data []byte) (*pb.Observation, *pb.Rejection) { return parse(data, nil) }

// Liberties are the departures from plain JSON that ParseAnswer found, and let pass.
type Liberties struct {
	// ExtraKeys says that a member was set aside: one that the protocol lacks, or an explanation that
	// is no string.
	ExtraKeys bool
	// StatusCase says that a status was not in lower case.
	StatusCase bool
}

// ParseAnswer is ParseJSON for what a model wrote. It lets pass what changes no scoring field, and
// never fills one in.
func ParseAnswer(data []byte) (*pb.Observation, Liberties, *pb.Rejection) {
	var taken Liberties
	o, r := parse(data, &taken)
	if r == nil && taken.ExtraKeys { // What was set aside may repeat a key, or nest too deep.
		r = CheckSyntax(data)
	}
	if r != nil {
		return nil, Liberties{}, r
	}
	return o, taken, nil
}

func parse(data []byte, liberties *Liberties) (*pb.Observation, *pb.Rejection) {
	if len(data) > MaxBytes {
		return nil, tooLarge("the JSON has %d bytes", len(data), MaxBytes)
	}
	p := &parser{text: string(data), liberties: liberties}
	o := &pb.Observation{}
	r := p.observation(o)
	if r == nil && p.atEnd() {
		return o, nil
	}
	// A fault of syntax anywhere comes before one of shape, so only a failure pays for a second pass.
	if syntax := CheckSyntax(data); syntax != nil {
		return nil, syntax
	}
	return nil, r
}

// shape lists the members of one kind of object, the required ones first.
type shape struct {
	members  []string
	required int
}

var (
	observationShape = shape{[]string{"scenario_id", "invariants", "contradiction_detected", "insufficient_evidence", "decision", "authorized_actions", "explanation"}, 6}
	invariantShape   = shape{[]string{"id", "epistemic_status", "provenance", "value", "authority_source", "contrary_claims"}, 3}
	claimShape       = shape{[]string{"source", "value"}, 2}
)

func (p *parser) observation(o *pb.Observation) *pb.Rejection {
	return p.object(observationShape, func(member string) (r *pb.Rejection) {
		var flag bool
		switch member {
		case "scenario_id":
			o.ScenarioId, r = p.string()
		case "invariants":
			o.Invariants = make([]*pb.Invariant, 0, 8)
			r = p.array(func() *pb.Rejection {
				inv := new(invariantRoom)
				o.Invariants = append(o.Invariants, &inv.Invariant)
				return p.invariant(inv)
			})
		case "contradiction_detected":
			flag, r = p.bool()
			o.ContradictionState = Contradiction(flag)
		case "insufficient_evidence":
			flag, r = p.bool()
			o.InsufficiencyState = Insufficiency(flag)
		case "decision":
			o.Decision, r = p.string()
		case "authorized_actions":
			r = p.strings(func(s string) { o.AuthorizedActions = append(o.AuthorizedActions, s) })
		case "explanation":
			if p.liberties != nil && p.peek() != '"' {
				return p.setAside()
			}
			o.Explanation = new(string)
			*o.Explanation, r = p.string()
		}
		return r
	})
}

func (p *parser) invariant(inv *invariantRoom) *pb.Rejection {
	return p.object(invariantShape, func(member string) (r *pb.Rejection) {
		switch member {
		case "id":
			inv.Id, r = p.string()
		case "epistemic_status":
			inv.EpistemicStatus, r = p.status()
		case "provenance":
			r = p.strings(inv.addSource)
		case "value":
			inv.Value, r = &inv.value, p.value(&inv.valueRoom)
		case "authority_source":
			inv.AuthoritySource = &inv.authority
			inv.authority, r = p.string()
		case "contrary_claims":
			r = p.array(func() *pb.Rejection {
				claim := &pb.Claim{}
				inv.ContraryClaims = append(inv.ContraryClaims, claim)
				return p.claim(claim)
			})
		}
		return r
	})
}

func (p *parser) claim(claim *pb.Claim) *pb.Rejection {
	return p.object(claimShape, func(member string) (r *pb.Rejection) {
		if member == "source" {
			claim.Source, r = p.string()
		} else {
			room := new(valueRoom)
			claim.Value, r = &room.value, p.value(room)
		}
		return r
	})
}

func (p *parser) status() (pb.EpistemicStatus, *pb.Rejection) {
	name, r := p.string()
	if r != nil {
		return 0, r
	}
	status, ok := ParseStatus(name)
	// Equal lengths keep the folding to ASCII: the Kelvin sign is longer than a k.
	if !ok && p.liberties != nil && len(strings.ToLower(name)) == len(name) {
		status, ok = ParseStatus(strings.ToLower(name))
		p.liberties.StatusCase = true
	}
	if !ok {
		return 0, reason.Reject(reason.UnknownEnum, "", `%s is not a status; write "known", "unknown", "absent" or "conflict", in lower case`, reason.Quote(name))
	}
	return status, nil
}

// object reads an object of the given shape, calling read for each member that is not null.
func (p *parser) object(s shape, read func(member string) *pb.Rejection) *pb.Rejection {
	if !p.skip("{") {
		return p.wrongType("an object")
	}
	var named, filled uint
	for first := true; !p.skip("}"); first = false {
		if !first && !p.skip(",") {
			return brokenSyntax()
		}
		name, r := p.string()
		if r != nil {
			return r
		}
		i := slices.Index(s.members, name)
		if i < 0 && p.liberties == nil {
			return s.unknown(name)
		}
		if i < 0 {
			if !p.skip(":") || p.setAside() != nil {
				return brokenSyntax()
			}
			continue
		}
		if named&(1<<i) != 0 || !p.skip(":") {
			return brokenSyntax()
		}
		named |= 1 << i
		if p.skip("null") {
			continue
		}
		filled |= 1 << i
		if r := read(name); r != nil {
			return under(name, r)
		}
	}
	for i, name := range s.members[:s.required] {
		if filled&(1<<i) == 0 {
			return under(name, missing())
		}
	}
	return nil
}

func (s shape) unknown(name string) *pb.Rejection {
	r := reason.Reject(reason.UnknownField, "", "%s is not a field here; remove it, or use one of %s", reason.Quote(name), strings.Join(s.members, ", "))
	if IsIdentifier(name) {
		r.Field = name
	}
	return r
}
