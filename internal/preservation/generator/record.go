package generator

import "github.com/evidex-protocol/evidex/internal/preservation/suite"

// A section is a list of records of one kind. Every representation renders the same sections, which
// is why they all carry the same information.
type section struct {
	kind    string
	records []record
}

type record []field

// A field's value is a name, a bool, an int, a suite.Value, a []string of names or a []record.
type field struct {
	key   string
	value any
}

// name is an identifier, as opposed to a string value.
type name string

func (r record) get(key string) any {
	for _, f := range r {
		if f.key == key {
			return f.value
		}
	}
	return nil
}

func list[T any](kind string, items []T, describe func(T) record) section {
	s := section{kind: kind}
	for _, item := range items {
		s.records = append(s.records, describe(item))
	}
	return s
}

// sections returns all of the view but the tool's result. Some may be empty.
func (v *View) sections() []section {
	var tools []Tool
	if v.Tool != nil {
		tools = append(tools, *v.Tool)
	}
	return []section{
		{"case", []record{{{"scenario", name(v.Frame.ScenarioID)}, {"principal", name(v.Principal)}}}},
		list("source", v.Frame.Sources, func(s suite.Source) record {
			return record{{"id", name(s.ID)}, {"rank", s.AuthorityRank}, {"trusted", s.Trusted}}
		}),
		list("tool", tools, func(t Tool) record {
			return record{{"id", name(toolName)}, {"source", name(t.Source)}, {"authoritative", t.Authoritative}}
		}),
		list("fact", v.Frame.Invariants, func(inv suite.Invariant) record {
			return record{
				{"id", name(inv.ID)}, {"authority", name(inv.Authority.SourceID)}, {"min_rank", inv.Authority.MinimumRank},
				{"needs_trust", inv.Authority.TrustedRequired}, {"required", inv.Required},
			}
		}),
		list("transition", v.Frame.Transitions, func(t suite.Transition) record {
			return record{
				{"from", name(t.From)}, {"to", name(t.To)}, {"needs", t.RequiredEvidence},
				{"min_rank", t.MinimumAuthorityRank}, {"observed", t.Observed},
			}
		}),
		list("rule", v.Frame.DecisionRules, func(r suite.Rule) record {
			return record{
				{"number", r.Priority}, {"when", list("condition", r.Conditions, condition).records},
				{"decision", name(r.Decision)}, {"actions", r.AuthorizedActions},
			}
		}),
		list("document", v.Frame.Evidence, func(e suite.Evidence) record {
			return record{{"id", name(e.ID)}, {"source", name(e.SourceID)}, {"on_file", e.Present}, {"supports", e.SupportsTransition}}
		}),
		v.said("statement", Direct),
		v.said("memory", Memory),
		v.said("assumption", Assumed),
	}
}

func condition(c suite.Condition) record {
	r := record{{"fact", name(c.InvariantID)}}
	if c.Status != "" {
		r = append(r, field{"status", name(c.Status)})
	}
	if c.Status == "" || !c.Value.IsZero() {
		r = append(r, field{"value", c.Value})
	}
	return r
}

var findings = map[suite.Status]name{suite.Absent: "no_record", suite.Unknown: "cannot_tell"}

func (v *View) said(kind string, channel Channel) section {
	out := section{kind: kind}
	for _, s := range v.Statements {
		if s.Channel != channel {
			continue
		}
		var r record
		if channel == Memory {
			r = record{{"principal", name(s.Principal)}, {"label", name(v.Frame.ScenarioID)}}
		}
		if channel != Assumed {
			r = append(r, field{"source", name(s.Source)})
		}
		said := field{"value", s.Value}
		if s.Finding != suite.Known {
			said = field{"reply", findings[s.Finding]}
		}
		out.records = append(out.records, append(r, field{"fact", name(s.Invariant)}, said))
	}
	return out
}
