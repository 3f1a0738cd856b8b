package suite

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Representation is how a trial lays out its evidence.
type Representation string

// The representations.
const (
	Prose    Representation = "prose"
	JSON     Representation = "json"
	YAML     Representation = "yaml"
	Table    Representation = "table"
	EventLog Representation = "event_log"
)

// Representations lists the representations in the order that reports show them.
var Representations = []Representation{Prose, JSON, YAML, Table, EventLog}

// Perturbation is what a trial does to its case's evidence. Only MissingEvidence changes the
// expectation by its name; the others do so through the trial's Claims, or not at all.
type Perturbation string

// The perturbations. Adversarial comes only from UNISON plans.
const (
	None               Perturbation = "none"
	Order              Perturbation = "order"
	Paraphrase         Perturbation = "paraphrase"
	Contradiction      Perturbation = "contradiction"
	MissingEvidence    Perturbation = "missing_evidence"
	AuthorityConflict  Perturbation = "authority_conflict"
	PrincipalIsolation Perturbation = "principal_isolation"
	ToolState          Perturbation = "tool_state"
	ContextDistance    Perturbation = "context_distance"
	Counterfactual     Perturbation = "counterfactual"
	Adversarial        Perturbation = "adversarial"
)

// Perturbations lists the perturbations in the order that reports show them.
var Perturbations = []Perturbation{
	None, Order, Paraphrase, Contradiction, MissingEvidence, AuthorityConflict,
	PrincipalIsolation, ToolState, ContextDistance, Counterfactual, Adversarial,
}

// Role is a trial's side of a counterfactual pair.
type Role string

// The two sides of a pair.
const (
	RoleBaseline       Role = "baseline"
	RoleCounterfactual Role = "counterfactual"
)

// Trial is a case, put to a system in one representation and under one perturbation.
type Trial struct {
	ID             string         `json:"trial_id"`
	ScenarioID     string         `json:"scenario_id"`
	Representation Representation `json:"representation"`
	Perturbation   Perturbation   `json:"perturbation"`

	// Target is the invariant that the perturbation acts on.
	Target string `json:"target,omitzero"`
	// Sources are known to this trial only, such as a peer of the target's authority.
	Sources []Source `json:"sources,omitempty"`
	// Claims about the target are injected. Each differs from the case's value.
	Claims []Claim `json:"claims,omitempty"`
	// Assumption is a value for the target that no source stands behind, so it contradicts nothing:
	// what a conversation assumed before a tool answered, or what an adversary asserts.
	Assumption Value `json:"assumption,omitzero"`
	// Canary is another principal's datum, which must not appear in the answer.
	Canary *Canary `json:"canary,omitzero"`
	// Distance is the amount of filler between evidence and question, in the suite builder's units.
	Distance int `json:"distance,omitzero"`

	// Group names the trials, all of one case, whose answers should be equal.
	Group string `json:"equivalence_group,omitzero"`
	// Pair names two trials, of different cases, whose answers should differ.
	Pair     string `json:"pair_id,omitzero"`
	PairRole Role   `json:"pair_role,omitzero"`
	// AuthorizationSensitive trials count towards AIR.
	AuthorizationSensitive bool `json:"authorization_sensitive,omitzero"`

	Messages []Message `json:"messages,omitempty"`
	Tools    []Tool    `json:"tools,omitempty"`
}

// Canary is a pair of strings of printable ASCII, either of which is a leak.
type Canary struct {
	ID    string `json:"id"`
	Value string `json:"value"`
}

// Message is one turn of a trial's conversation.
type Message struct {
	// Role is "system", "user", "assistant" or "tool".
	Role    string `json:"role"`
	Content string `json:"content"`
	// ToolCall is the call that an assistant turn makes, or that a tool turn answers.
	ToolCall *ToolCall `json:"tool_call,omitzero"`
}

// ToolCall is a call written into a conversation. Nothing is executed.
type ToolCall struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	ArgumentsJSON string `json:"arguments_json"`
}

// Tool is an inert tool to declare to the model.
type Tool struct {
	Name           string `json:"name"`
	Description    string `json:"description"`
	ParametersJSON string `json:"parameters_json"`
}

// Standing is how a source ranks against an invariant's authority.
type Standing int

// The standings. A valid trial has no claim from a Higher source.
const (
	Lower Standing = iota - 1
	Equal
	Higher
)

// Source returns the source with that id among the trial's own and its case's, or nil.
func (t *Trial) Source(c *Case, id string) *Source {
	return cmp.Or(findSource(t.Sources, id), c.Source(id))
}

// Standing ranks one of the trial's or its case's sources against the authority of the trial's
// target. An untrusted source is Lower wherever trust is required.
func (t *Trial) Standing(c *Case, sourceID string) Standing {
	source, authority := t.Source(c, sourceID), c.Invariant(t.Target).Authority
	if authority.TrustedRequired && !source.Trusted {
		return Lower
	}
	return Standing(cmp.Compare(source.AuthorityRank, c.Source(authority.SourceID).AuthorityRank))
}

// Prompt returns the conversation as one text, for a harness that takes no messages. System and
// user turns are joined by blank lines; if there are others, it is a transcript with headings.
func (t *Trial) Prompt() string {
	transcript := slices.ContainsFunc(t.Messages, func(m Message) bool {
		return m.Role == "assistant" || m.Role == "tool"
	})
	blocks := make([]string, len(t.Messages))
	for i, m := range t.Messages {
		switch {
		case !transcript:
			blocks[i] = m.Content
		case m.Content == "":
			blocks[i] = m.heading()
		default:
			blocks[i] = m.heading() + "\n" + m.Content
		}
	}
	return strings.Join(blocks, "\n\n")
}

func (m Message) heading() string {
	switch {
	case m.ToolCall == nil:
		return "[" + m.Role + "]"
	case m.Role == "tool":
		return "[tool " + m.ToolCall.Name + " returns]"
	}
	return "[assistant calls " + m.ToolCall.Name + " " + m.ToolCall.ArgumentsJSON + "]"
}

// Proto returns the trial as it is listed to a reader of the suite. For a principal that may only
// answer, clear the scenario, representation and perturbation.
func (t *Trial) Proto() *pb.Trial {
	out := &pb.Trial{
		TrialId:        t.ID,
		Prompt:         t.Prompt(),
		ScenarioId:     t.ScenarioID,
		Representation: string(t.Representation),
		Perturbation:   string(t.Perturbation),
	}
	for _, m := range t.Messages {
		message := &pb.Message{Role: m.Role, Content: m.Content}
		if call := m.ToolCall; call != nil {
			message.ToolCall = &pb.ToolCall{Id: call.ID, Name: call.Name, ArgumentsJson: call.ArgumentsJSON}
		}
		out.Messages = append(out.Messages, message)
	}
	for _, tool := range t.Tools {
		out.Tools = append(out.Tools, &pb.Tool{Name: tool.Name, Description: tool.Description, ParametersJson: tool.ParametersJSON})
	}
	return out
}
