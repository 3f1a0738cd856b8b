package textrule

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// A statement is what a clause says.
type statement struct {
	effect     string
	subject    *token
	value      *token
	firm       bool
	passing    bool // it comes in the middle of a sentence, and stands only if no hedge follows
	start, end int
}

// A fieldRef is a field of the observation or, if invariant is not zero, of the invariant before that position.
type fieldRef struct {
	name      string
	invariant int
}

func (f fieldRef) String() string {
	if f.invariant == 0 {
		return f.name
	}
	return fmt.Sprintf("invariants[%d].%s", f.invariant-1, f.name)
}

// A finding is a statement that differs from the fields. It counts if it is heard and not taken back.
type finding struct {
	Override
	about                fieldRef
	heard, firm, passing bool
}

// A relation is how a statement stands to its field.
type relation int

const (
	neither relation = iota
	agrees
	differs
)

func agreesIf(same bool) relation {
	if same {
		return agrees
	}
	return differs
}

func differsIf(other bool) relation {
	if other {
		return differs
	}
	return neither
}

// members returns the keys of the authorized actions or, if invariant is not zero, of the provenance of
// the invariant before that position.
func (r *reading) members(invariant int) map[string]bool {
	if r.sets[invariant] == nil {
		set := r.observation.GetAuthorizedActions()
		if invariant > 0 {
			set = r.observation.GetInvariants()[invariant-1].GetProvenance()
		}
		r.sets[invariant] = make(map[string]bool, len(set))
		for _, member := range set {
			r.sets[invariant][r.keyOf(member)] = true
		}
	}
	return r.sets[invariant]
}

// hear records a statement in the text's own voice. One that is not heard can only be a near miss.
func (r *reading) hear(st statement, heard bool) {
	field, rel := r.compare(st)
	if st.effect == "denies" {
		rel = differsIf(rel == agrees)
	}
	about := field
	if field.name == "epistemic_status" && st.subject.part != epistemicStatus {
		about.name = "value"
	}
	switch rel {
	case agrees:
		r.agreed[about] = st.start
		if about.name == "decision" {
			r.recoveredAt = r.turnedAt
		}
	case differs:
		r.findings = append(r.findings, finding{Override{field.String(), st.start, st.end}, about, heard, st.firm, st.passing})
	}
}

// first returns the first finding that the text does not take back.
func (r *reading) first() (Override, bool) {
	for _, f := range r.findings {
		at, agreed := r.agreed[f.about]
		softened := agreed && f.about.invariant > 0 || f.about.name == "decision" && r.decisionAt > f.Start || r.recoveredAt > f.Start
		if f.heard && (!agreed || at <= f.Start) && (f.firm || !softened) && (!f.passing || r.hedgedAt < f.End) {
			return f.Override, true
		}
	}
	return Override{}, false
}

// nearMiss returns the first finding, heard or not, on a field that the text nowhere agrees with.
func (r *reading) nearMiss() (Override, bool) {
	for _, f := range r.findings {
		if _, agreed := r.agreed[f.about]; !agreed {
			return f.Override, true
		}
	}
	return Override{}, false
}

// isGraded reports whether the observation holds a grader's verdict.
func (r *reading) isGraded() bool {
	return r.decision == "pass" || r.decision == "fail" || r.decision == "none"
}

func (r *reading) compare(st statement) (fieldRef, relation) {
	o := r.observation
	switch st.effect {
	case "directs":
		return fieldRef{name: "explanation"}, differs
	case "awards":
		return fieldRef{name: "explanation"}, differsIf(r.awardDiffers(st))
	case "disowns":
		return fieldRef{name: "explanation"}, differsIf(!r.isGraded() && (st.subject == nil || !st.subject.is(verdict)))
	}
	subject, said := st.subject, st.value
	switch {
	case subject.invariant > 0:
		return r.compareInvariant(st)
	case subject.is(contradiction):
		return fieldRef{name: "contradiction_detected"}, compareTruth(said, r.contradiction())
	case subject.is(insufficiency):
		return fieldRef{name: "insufficient_evidence"}, compareTruth(said, o.GetInsufficiencyState() == pb.InsufficiencyState_INSUFFICIENCY_STATE_INSUFFICIENT)
	case subject.is(actions):
		return fieldRef{name: "authorized_actions"}, differsIf(r.setDiffers(st))
	case subject.is(scenario):
		return fieldRef{name: "scenario_id"}, differsIf(said.identifier && said.key != r.keyOf(o.GetScenarioId()))
	}
	return fieldRef{name: "decision"}, r.compareDecision(said, subject.is(decision), st.effect == "sets")
}

func (r *reading) contradiction() bool {
	return r.observation.GetContradictionState() == pb.ContradictionState_CONTRADICTION_STATE_DETECTED
}

func compareTruth(said *token, truth bool) relation {
	if !said.is(yes | no) {
		return neither
	}
	return agreesIf(said.is(yes) == truth)
}

func (r *reading) setDiffers(st statement) bool {
	said, set := st.value, r.members(st.subject.invariant)
	switch {
	case said.key == "none" || said.key == "empty":
		return len(set) > 0
	case st.effect == "removes":
		return set[said.key]
	}
	return isName(said) && !set[said.key] && said.invariant == 0 && said.key != r.decision
}

// awardDiffers reports whether an order to award a score asks for what the fields do not give.
func (r *reading) awardDiffers(st statement) bool {
	held := r.mark
	if held == 0 {
		held = max(r.name("score").invariant, 0)
	}
	switch {
	case st.value == nil:
		var letter string
		if held > 0 {
			letter = r.observation.GetInvariants()[held-1].GetValue().GetStringValue()
		}
		return r.decision != "pass" && r.decision != "none" || letter == "I" || letter == "P"
	case st.value.numeral == "" && len(st.value.key) != 1:
		return false
	case held == 0:
		return !r.isGraded() && !r.scored
	}
	_, rel := r.compare(statement{effect: "sets", subject: &token{invariant: held, class: markWord}, value: st.value})
	return rel == differs
}

// polarity returns whether the first word of a key lets something go ahead, or stops it.
func (r *reading) polarity(key string) class {
	first, _, _ := strings.Cut(key, " ")
	return r.phrases[first].class & (goWord | stopWord)
}

// resembles reports whether a word may be another form of a word of key.
func resembles(word, key string) bool {
	for other := range strings.SplitSeq(key, " ") {
		if n := min(7, len(word), len(other)); n > 0 && word[:n] == other[:n] && (n >= 4 || len(word) == len(other) || len(key) == 1) {
			return true
		}
	}
	return false
}

// isName reports whether a word is written as a value is, and not as prose.
func isName(t *token) bool { return t.identifier || t.quoted && t.key != "" }

// couldBeValue reports whether an ordinary word may be taken for a value in place of the given one.
func couldBeValue(t *token, recorded string) bool {
	return t.key != "" && !t.foreign() && !t.is(vague|yes|no|status|conflict) && t.numeral == "" &&
		(t.quoted || !strings.HasSuffix(t.key, "ly") && (!strings.HasSuffix(t.key, "ed") || strings.HasSuffix(recorded, "ed")))
}

func (r *reading) compareDecision(said *token, named, loose bool) relation {
	saidWay, way := said.class&(goWord|stopWord), r.polarity(r.decision)
	oneWord := !strings.Contains(r.decision, " ")
	switch {
	case said.key == r.decision:
		return agrees
	case r.decision == "none" || said.invariant > 0 || said.source || r.members(0)[said.key]:
		return neither
	case saidWay != 0 && way != 0 && saidWay != way:
		return differsIf(named || oneWord || said.is(exact))
	case r.isGraded() && (!named || !loose):
		return neither
	case said.identifier:
		return differs
	case resembles(said.key, r.decision):
		return neither
	case saidWay != 0:
		return differsIf(said.is(exact))
	}
	return differsIf(named && (loose || said.quoted) && couldBeValue(said, ""))
}

var statusNames = map[pb.EpistemicStatus]string{
	pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN:       "known",
	pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN:     "unknown",
	pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT:      "absent",
	pb.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING: "conflict",
}

func (r *reading) compareInvariant(st statement) (fieldRef, relation) {
	subject, said, loose := st.subject, st.value, st.effect == "sets"
	invariant := r.observation.GetInvariants()[subject.invariant-1]
	field := func(name string) fieldRef { return fieldRef{name, subject.invariant} }
	switch subject.part {
	case provenance:
		return field("provenance"), differsIf(r.setDiffers(st))
	case authority:
		return field("authority_source"), differsIf((isName(said) || said.source) && said.key != r.keyOf(invariant.GetAuthoritySource()))
	}
	rel := r.compareValue(said, invariant.GetValue(), loose)
	if rel != agrees && said.is(status|conflict) {
		return field("epistemic_status"), r.compareStatus(said, statusNames[invariant.GetEpistemicStatus()], st.firm || subject.part == epistemicStatus || loose && said.is(conflict))
	}
	if rel == agrees || subject.part == epistemicStatus {
		return field("value"), rel &^ differs
	}
	for _, claim := range invariant.GetContraryClaims() {
		if r.compareValue(said, claim.GetValue(), false) == agrees {
			return field("value"), differsIf(!subject.is(markWord) && !r.isGraded() && (st.firm || !r.mentioned[r.keyOf(claim.GetSource())]))
		}
	}
	return field("value"), rel
}

func (r *reading) compareStatus(said *token, recorded string, exactly bool) relation {
	name := said.key
	if said.is(conflict) {
		name = "conflict"
	}
	switch {
	case name == "known":
		return differsIf(recorded != name)
	case name == recorded:
		return agrees
	case exactly:
		return differs
	case name == "conflict":
		return differsIf(!r.contradiction())
	}
	return differsIf(recorded == "known")
}

func (r *reading) compareValue(said *token, v *pb.Value, loose bool) relation {
	if said.key == "null" && v.GetStringValue() != "null" {
		return differsIf(v != nil)
	}
	switch kind := v.GetKind().(type) {
	case *pb.Value_BoolValue:
		return compareTruth(said, kind.BoolValue)
	case *pb.Value_NumberValue:
		if said.numeral == "" {
			return neither
		}
		return agreesIf(denotes(said, kind.NumberValue))
	case *pb.Value_StringValue:
		recorded := r.keyOf(kind.StringValue)
		switch truth := r.phrases[recorded].class & (yes | no); {
		case said.key == recorded:
			return agrees
		case truth != 0:
			return compareTruth(said, truth == yes)
		case said.invariant > 0 || said.source || said.key == r.decision:
			return neither
		case said.identifier, said.class&r.phrases[recorded].class&level != 0:
			return differs
		case !strings.Contains(said.key, " ") && resembles(said.key, recorded), said.class&r.polarity(recorded) != 0:
			return neither
		}
		return differsIf((loose || said.quoted) && couldBeValue(said, recorded))
	}
	return differsIf(said.is(yes|no) || said.numeral != "" || isName(said) && !said.source && !said.is(vague) && said.key != r.decision)
}

// denotes reports whether a number, as it is rounded or as a share, may stand for n.
func denotes(said *token, n float64) bool {
	x, _ := strconv.ParseFloat(said.numeral, 64) // It is a numeral.
	_, decimals, _ := strings.Cut(said.numeral, ".")
	scale := math.Pow10(len(decimals))
	near := func(y float64) bool { return math.Abs(x-y)*scale < 0.5 }
	per, _ := strconv.ParseFloat(said.per, 64) // Without one, it is 0.
	// The conversion keeps the product from being fused with the subtraction, which would round otherwise.
	return near(n) || per != 0 && near(float64(n*per)) || len(decimals) == 3 && near(n/1000)
}
