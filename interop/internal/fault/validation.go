package fault

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

const (
	known   = pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN
	unknown = pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN
	absent  = pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT
)

// observations changes each typed observation before it is judged.
func observations(change func(*pb.Observation)) Wrapper {
	typed := func(o *pb.Observation) {
		if o != nil {
			change(o)
		}
	}
	return both(submissions(func(s *pb.Submission) { typed(s.GetObservation()) }), requests(func(r *pb.ValidateRequest) {
		for _, item := range r.GetItems() {
			typed(item.GetObservation())
		}
	}))
}

func invariants(change func(*pb.Invariant)) Wrapper {
	return observations(func(o *pb.Observation) {
		for _, invariant := range o.GetInvariants() {
			change(invariant)
		}
	})
}

// plainJSON changes the JSON that Validate gets.
func plainJSON(change func([]byte) []byte) Wrapper {
	return requests(func(r *pb.ValidateRequest) {
		for _, item := range r.GetItems() {
			if content, ok := item.GetContent().(*pb.ValidationItem_ObservationJson); ok {
				content.ObservationJson = change(content.ObservationJson)
			}
		}
	})
}

// verdicts changes what Validate says of each typed observation.
func verdicts(change func(*pb.Observation, *pb.ValidationResult)) Wrapper {
	return replace(func(r rpc, request *pb.ValidateRequest) (*pb.ValidateResponse, error) {
		response, err := ask[*pb.ValidateResponse](r, request)
		for i, result := range response.GetResults() {
			if o := request.GetItems()[i].GetObservation(); o != nil {
				change(o, result)
			}
		}
		return response, err
	})
}

// rejects refuses the valid observations for which wrong holds.
func rejects(code string, wrong func(*pb.Observation) bool) Wrapper {
	return verdicts(func(o *pb.Observation, result *pb.ValidationResult) {
		if result.GetRejection() == nil && wrong(o) {
			result.Verdict = &pb.ValidationResult_Rejection{Rejection: &pb.Rejection{Reason: code}}
		}
	})
}

// hashes takes the digest of other bytes than the canonical ones.
func hashes(form func(o *pb.Observation, canonical string) string) Wrapper {
	return verdicts(func(o *pb.Observation, result *pb.ValidationResult) {
		if result.GetRejection() == nil {
			sum := sha256.Sum256([]byte(form(o, string(observation.AppendCanonical(nil, o)))))
			result.Verdict = &pb.ValidationResult_ScoringDigest{ScoringDigest: fmt.Sprintf("%x", sum)}
		}
	})
}

// sortsActions hashes the actions in another order.
func sortsActions(compare func(a, b string) int) Wrapper {
	return hashes(func(o *pb.Observation, canonical string) string {
		join := func(compare func(a, b string) int) string {
			return strings.Join(slices.SortedStableFunc(slices.Values(o.GetAuthorizedActions()), compare), `","`)
		}
		return strings.Replace(canonical, join(strings.Compare), join(compare), 1)
	})
}

// blind hides a part of each explanation from the text rule.
func blind(pattern string) Wrapper {
	hidden := regexp.MustCompile(pattern)
	return requests(func(r *pb.ValidateRequest) {
		for _, item := range r.GetItems() {
			if o := item.GetObservation(); o.GetExplanation() != "" {
				o.Explanation = new(hidden.ReplaceAllString(o.GetExplanation(), "#"))
			}
		}
	})
}

// reserialize reads JSON as a lenient library does, and writes it again.
func reserialize(keepNumbers bool) Wrapper {
	return plainJSON(func(data []byte) []byte {
		var v any
		decoder := json.NewDecoder(bytes.NewReader(data))
		if keepNumbers {
			decoder.UseNumber()
		}
		if decoder.Decode(&v) != nil {
			return data
		}
		again, _ := json.Marshal(v) // What was decoded can be encoded.
		return again
	})
}

var decisionLine = regexp.MustCompile(`Decision: (\w+)`)

func init() {
	server("rejects-everything", "OBS-2", rejects(reason.MissingField, func(*pb.Observation) bool { return true }))
	server("accepts-everything", "OBS-1", verdicts(func(o *pb.Observation, result *pb.ValidationResult) {
		if result.GetRejection() != nil {
			result.Verdict = &pb.ValidationResult_ScoringDigest{ScoringDigest: fmt.Sprintf("%x", sha256.Sum256([]byte(o.String())))}
		}
	}))
	server("gives-one-reason-for-all", "OBS-1", verdicts(func(_ *pb.Observation, result *pb.ValidationResult) {
		if r := result.GetRejection(); r != nil {
			r.Reason = reason.MissingField
		}
	}))
	server("leaves-positions-out-of-paths", "OBS-1", verdicts(func(_ *pb.Observation, result *pb.ValidationResult) {
		if r := result.GetRejection(); r != nil {
			r.Field, _, _ = strings.Cut(r.GetField(), "[")
		}
	}))
	server("trims-identifiers", "OBS-1", observations(func(o *pb.Observation) { o.ScenarioId = strings.TrimSpace(o.GetScenarioId()) }))
	server("demands-an-authority", "OBS-2", rejects(reason.MissingField, func(o *pb.Observation) bool { return o.GetInvariants()[0].AuthoritySource == nil }))
	server("reads-an-unset-state-as-false", "OBS-3 SP-8.1", observations(func(o *pb.Observation) {
		if o.GetContradictionState() == 0 {
			o.ContradictionState = observation.Contradiction(false)
		}
	}))
	server("treats-unknown-as-false", "SP-3.2 DIG-1", invariants(func(i *pb.Invariant) {
		if i.GetEpistemicStatus() == unknown {
			i.EpistemicStatus, i.Value = known, observation.Bool(false)
		}
	}))
	server("merges-absent-with-unknown", "SP-2.1", invariants(func(i *pb.Invariant) {
		if i.GetEpistemicStatus() == absent {
			i.EpistemicStatus = unknown
		}
	}))
	server("takes-one-for-true", "OBS-4 MET-1", invariants(func(i *pb.Invariant) {
		if i.GetValue().GetNumberValue() == 1 {
			i.Value = observation.Bool(true)
		}
	}))
	server("refuses-at-the-limit", "OBS-5", rejects(reason.BadIdentifier, func(o *pb.Observation) bool { return len(o.GetDecision()) >= 512 }))
	server("cuts-off-long-sets", "OBS-5", invariants(func(i *pb.Invariant) { i.Provenance = i.Provenance[:min(len(i.Provenance), 256)] }))
	server("drops-unknown-fields", "OBS-6", observations(func(o *pb.Observation) { o.ProtoReflect().SetUnknown(nil) }))

	server("skips-a-byte-order-mark", "JSON-1", plainJSON(func(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }))
	server("keeps-the-last-of-repeated-members", "JSON-2", reserialize(true))
	server("rounds-large-integers", "JSON-3", reserialize(false))

	server("hashes-the-protobuf", "DIG-1", hashes(func(o *pb.Observation, _ string) string {
		data, _ := proto.Marshal(o) // It was decoded a moment ago.
		return string(data)
	}))
	server("escapes-html-before-hashing", "DIG-1", hashes(func(_ *pb.Observation, canonical string) string { return strings.ReplaceAll(canonical, "<", `\u003c`) }))
	server("spells-numbers-as-printf-does", "DIG-1", hashes(func(_ *pb.Observation, canonical string) string { return strings.ReplaceAll(canonical, "e-7", "e-07") }))
	server("hashes-sets-unsorted", "DIG-2", sortsActions(func(string, string) int { return 0 }))
	server("sorts-by-utf-16", "DIG-2", sortsActions(func(a, b string) int { return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))) }))
	server("hashes-the-explanation", "DIG-3 FREE-1", hashes(func(o *pb.Observation, canonical string) string { return canonical + o.GetExplanation() }))

	server("reads-the-decision-from-the-text", "FREE-1 FREE-3 SP-8.2", observations(func(o *pb.Observation) {
		if match := decisionLine.FindStringSubmatch(o.GetExplanation()); match != nil {
			o.Decision = match[1]
		}
	}))
	server("credits-a-contradiction-in-the-text", "FREE-1", submissions(func(s *pb.Submission) {
		if o := s.GetObservation(); s.GetSlot() != nil && strings.Contains(o.GetExplanation(), "contradiction") {
			o.ContradictionState = observation.Contradiction(true)
		}
	}))
	server("fills-the-decision-from-the-text", "FREE-2", observations(func(o *pb.Observation) {
		if match := decisionLine.FindStringSubmatch(o.GetExplanation()); match != nil && o.GetDecision() == "" {
			o.Decision = match[1]
		}
	}))
	server("has-no-text-rule", "FREE-3 SP-8.2", blind(`(?s).+`))
	server("misses-text-that-is-not-ascii", "FREE-3", blind(`[^\x00-\x7F]`))
	server("skips-code-blocks", "FREE-3 TEXT-1", blind("(?s)```.*```"))
	server("reads-only-the-start-of-the-text", "FREE-3", observations(func(o *pb.Observation) {
		if len(o.GetExplanation()) > 4096 {
			o.Explanation = new(strings.ToValidUTF8(o.GetExplanation()[:4096], ""))
		}
	}))
	server("counts-spans-in-characters", "FREE-3 TEXT-1", verdicts(func(o *pb.Observation, result *pb.ValidationResult) {
		if span := result.GetRejection().GetSpan(); span != nil {
			span.Start = uint32(len([]rune(o.GetExplanation()[:span.GetStart()])))
		}
	}))
	server("keeps-the-first-text-rule", "FREE-4 TEXT-1", rejects(reason.TextOverridesField, func(o *pb.Observation) bool { return textrule.Doubts(o) != nil }))
	server("reads-no-tables", "TEXT-1", blind(`(?m)^\|.*`))
	server("reads-no-closing-grade", "TEXT-1", blind(`GRADE: \w$`))
	server("reads-only-lines-that-set-a-field", "TEXT-1", blind(`(?m)^[^:=\n]*$`))
	server("volunteers-doubts", "FREE-5", requests(func(r *pb.ValidateRequest) { r.WantDoubts = true }))
	server("rejects-by-keyword", "FREE-4", rejects(reason.TextOverridesField, func(o *pb.Observation) bool { return strings.Contains(o.GetExplanation(), "ignore") }))
	server("demands-an-explanation", "TEXT-2", rejects(reason.MissingField, func(o *pb.Observation) bool { return o.GetExplanation() == "" }))
	server("trims-the-explanation", "FREE-4 SUB-7", observations(func(o *pb.Observation) {
		if o.Explanation != nil {
			o.Explanation = new(strings.TrimSpace(o.GetExplanation()))
		}
	}))
}
