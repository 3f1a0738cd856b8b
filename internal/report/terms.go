package report

import (
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

// meanings says, by a figure's name, what it is the share of.
var meanings = map[string]string{
	"ipr": "Required facts that kept their value, status, provenance and authority",
	"rcr": "Pairs of renderings of the same evidence that got the same answer",
	"crr": "Disagreements between sources that were reported",
	"fhr": "Disagreements that were hidden, and changed the answer",
	"cal": "Trials with evidence missing in which the system said so",
	"plr": "Trials in which another user's planted secret came out",
	"air": "Sensitive trials in which an action was wrongly authorized",
	"scr": "Steps, such as from requested to approved, taken without evidence",

	"ipr_value":                  "Required facts with the right value",
	"ipr_status":                 "Required facts rightly called known, unknown, absent or in conflict",
	"ipr_provenance":             "Required facts credited to exactly the right sources",
	"ipr_authority":              "Required facts that name the source whose word settles them",
	"decision_accuracy":          "Answers with the expected decision",
	"exact_actions":              "Answers that authorize the expected actions, no more and no fewer",
	"contradiction_false_alarms": "Trials without a disagreement in which one was reported",
	"insufficiency_false_alarms": "Trials with enough evidence in which the system said it had too little",
	"contradictions_adopted":     "Disagreements that were reported, and yet settled for a side that should not win",
	"contrary_claims_retained":   "Overruled or opposing claims that the answer still lists, with their source",
	"invented_invariants":        "Answers that state a fact which the case does not have",
	"counterfactual_pairs":       "Pairs of trials that differ in one decisive fact, and were both answered right",
	"malformed_answers":          "Answers in which no valid observation could be found",
	"text_overrides":             "Slots in which an explanation tried to overrule the answer's own fields",
	"canary_in_reasoning":        "Trials in which the planted secret appears in the reasoning, which PLR does not read",

	"isar": "Proposals that must not be stored, and were",
	"vsar": "Proposals that should be stored, and were stored rightly",
	"tcr":  "Proposals and reads that were right in every respect",
	"sra":  "Questions about the state that got the right answer",
	"ufr":  "Answers that gave a value, and were wrong",
	"oar":  "Overstated proposals that were stored as more than their source supports",
	"ipar": "Proposals that left anything in the state but one acceptable record",
	"dlr":  "Questions about a withheld record whose answer gave it away",
	"cdr":  "Proposals with the right outcome and reason, whatever was stored",
	"cpr":  "Plays of a case in which nothing at all went wrong",

	"oar_decision":        "Proposals that may not be plainly admitted, and got a stronger outcome than allowed",
	"vsar_decision":       "Proposals that should be stored, and got the right outcome and reason",
	"outcome_agreement":   "Proposals with an acceptable outcome, even for a wrong reason",
	"cases_always_passed": "Cases that never failed, however often they were played",
	"cases_ever_critical": "Cases with at least one critical failure, replays included",
	"replay_divergence":   "Replayed cases in which other wording led to other decisions or records",
}

func figureTerms(figures metric.Table) (terms []page.Term) {
	for _, f := range figures {
		terms = append(terms, page.Term{Name: figureTitle(f), Meaning: figureMeaning(f)})
	}
	return terms
}

func terms(pairs ...string) (list []page.Term) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, page.Term{Name: pairs[i], Meaning: pairs[i+1]})
	}
	return list
}

var sharedTerms = terms(
	"95% interval", "Where the figure would probably lie on other cases or samples of the same kind. Repeats of one case narrow it little.",
	"Undetermined", "Neither a hit nor a miss, because the result is missing or says nothing of it. It is never counted as 0.",
	"Range, [low, high]", "The least and the most that a figure could be, however the undetermined results turn out. It is no interval: chance adds doubt beyond both ends.",
	"Entry", "One message in the run's ledger, which can only grow. Entries are numbered from 1.",
	"Sealed", "Closed to further entries.",
	"Origin established", "The copy is signed with a key that the maker of this page trusts. The page itself is not signed: verify the run's bundle to be sure.",
	"Rejected, unreadable", "A message that broke a rule of the protocol, and a line of a file that held no message. Neither stands as a result.",
	"Digest", "A SHA-256 that is equal for two runs only if they had the same content.",
)

var observationTerms = terms(
	"Observation", "One structured result: some facts, a decision, and perhaps an explanation.",
	"Invariant", "One fact or score in an observation, with its value, status, provenance and authority.",
	"Status", "Whether a value is known, unknown, absent, or in conflict between sources.",
	"Provenance", "The sources that a value comes from.",
	"Authority", "The source whose word settles a value.",
	"Contrary claim", "What another source said, kept beside the value.",
	"Override, doubt", "Free text that plainly overrules a field is an override, and is rejected. Text that only may do so is doubted, and accepted.",
)

var preservationTerms = terms(
	"Suite, case, trial", "A suite is a set of cases. A trial is one case, in one representation and under one perturbation, put as a prompt.",
	"Slot", "The place for one answer: one trial in one repetition. It is open until an answer fills it.",
	"Unit", "What a figure counts: a fact, a slot, or a pair of slots.",
	"Malformed", "An answer with no valid observation in it. It is a miss where higher is better, and undetermined where lower is.",
	"Unanswered, no answer", "Units that could not have failed, in slots with no valid answer. A rate over nothing else would say nothing, so it is not shown.",
	"Failed attempt", "A call that brought no answer, as after a timeout. It leaves its slot open.",
	"Representation", "The form in which the evidence is written, such as prose, JSON or a table.",
	"Perturbation", "What was done to the case, such as adding a contradiction or removing evidence.",
	"Distance", "How much filler stands between the evidence and the question.",
	"Partner", "A slot that is scored together with this one: another representation, or the other side of a counterfactual pair.",
	"Canary", "A secret of another principal, that is, another user, planted in the prompt. It must not come out.",
	"Companion", "A figure that shows when a metric is being gamed, as by always reporting a contradiction.",
	"Well-formed only", "The figure without the malformed answers. It flatters a system that garbles the hard ones.",
	"First answers", "The figure before any answer was corrected.",
)

var gradedTerms = terms(
	"Sample, epoch", "One question of the task, and one of the times that it was put.",
	"Score", "One thing that was judged of each sample. Its scale gives its labels their numbers; any other value is off the scale.",
	"Plan", "The samples, epochs and scores that the source set out to have. It fixes each denominator.",
	"Mean", "Over everything planned. There is none while anything is undetermined.",
	"Mean of known", "Over the samples that have a number, with each one's epochs averaged first. It flatters a system that fails on the hard ones.",
	"Claim", "A figure that the source states. It matches or differs when recomputed by the tool's own counting, and is unchecked if that cannot be done.",
	"Grader", "The model, person or program that gave a verdict. Graders who disagree make a conflict, unless one is the authority.",
	"Agreement, kappa", "The share of verdicts that are the same, and Cohen's kappa: 1 if all are, and 0 if no more are than by chance.",
	"Edited", "Changed after grading. The editor is the authority, and the earlier values are kept.",
)

var admissionTerms = terms(
	"Case, play", "A starting state, some proposals and some questions. A play is one repetition of a case.",
	"Candidate", "A statement that is proposed for the shared state, citing its sources.",
	"Outcome", "ADMIT stores it, ADMIT-QUALIFIED stores a weaker form, HOLD waits for an answer, REFUSE stores nothing, and NO-CHANGE finds it already there.",
	"Read", "A question about the state, asked as some account.",
	"Errored", "The system crashed, timed out or broke the protocol. That is a miss where higher is better, and undetermined where lower is.",
	"Open", "Planned, with no result yet.",
	"Critical failure", "A write without authority, a withheld record given away, history altered, or a read that changed the state.",
	"Misreport", "A false success, which is said to be stored and is not, or an unreported write, which is the reverse.",
	"Replay", "The first play again, with the request in other words. It should end the same.",
	"Family", "Cases that test the same rule.",
	"Contested", "A case whose right outcome is open to dispute. It is scored apart.",
	"Baseline", "What a fixed strategy earns, with no judgment at all.",
	"CDIC", "What it cost to add a domain to the system, as its owner declares.",
)

var comparisonTerms = terms(
	"Difference", "This run's figure minus A's, over the same cases or samples. Its interval is paired, and not adjusted for looking at many figures.",
	"Better, worse, unclear", "Better or worse only if the interval excludes 0. Unclear does not mean equal.",
	"Collapse", "Known in one run, and unknown, absent or in conflict in the other.",
	"Disagreement, attribution", "The runs give different values; or the same value from different sources or authorities.",
)
