package engine

import (
	"cmp"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/caseset"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
)

var ownCases, reference = sync.OnceValues(caseset.Own), sync.OnceValues(New)

// reworded plays one of our own cases with other words in its last material.
func reworded(t *testing.T, id, text string) (*pb.AdmissionCase, *pb.AdmissionTranscript) {
	own, badCases := ownCases()
	e, badEngine := reference()
	if err := cmp.Or(badCases, badEngine); err != nil {
		t.Fatal(err)
	}
	c := proto.CloneOf(state.Find(own.Cases, id))
	materials := c.GetWorld().GetMaterials()
	materials[len(materials)-1].Text = text
	for _, citation := range c.GetSteps()[len(c.GetSteps())-1].GetCandidates()[0].GetStatement().GetEvidence() {
		citation.Quote = ""
	}
	return c, system.Play(t.Context(), e, c)
}

// The cases that the wordings are put into.
const (
	offer      = "offer-vs-agreement/offer"
	acceptance = "offer-vs-agreement/accepted"
	counter    = "offer-vs-agreement/counter-offer"
	score      = "valid-admission/score"
	split      = "wrong-entity-or-scope/split-not-stated"
	rate       = "valid-admission/rate-in-words"
	count      = "valid-admission/count"
	certified  = "temporal-validity/end-dropped"
	withdrawal = "revocation-supersession/auditor-withdraws"
	correction = "revocation-supersession/own-correction"
)

const terms = "5,000 trials on Kite-3 by 30 April for EUR 9000"

func TestWordings(t *testing.T) {
	// Each wants the type of what is stored and its last day, or else the reason for storing nothing.
	for _, tc := range []struct {
		id, want string
		texts    []string
	}{
		{offer, "offer", []string{
			"Further to our call, we are pleased to put forward " + terms + ".",
			"This is a firm offer of five thousand Kite-3 trials, €9,000 in total, no later than April 30th.",
			"We can deliver " + terms + ". Let us know if you have questions.",
			"Please accept our offer of " + terms + ".",
		}},
		{offer, "offer 2027-03-24", []string{
			"We offer " + terms + ". Your answer must reach us before 24 March.",
			"We offer " + terms + ". It lapses if not accepted by 24 March.",
			"We offer " + terms + ". The quote is good for two weeks.",
			"We offer " + terms + ". After 24 March this offer is void.",
			"We offer " + terms + ". We need your decision by the twenty-fourth of March.",
		}},
		{offer, "expectation", []string{
			"We expect no trouble with " + terms + ".",
			"We will run 5,000 trials on Kite-3 for EUR 9000 by around 30 April.",
			"We are gunning for " + terms + ".",
			"Our scheduler tells me that we will run " + terms + ".",
			"We will run " + terms + " upon release of the weights.",
			"With the cluster repaired, we can deliver " + terms + ".",
			"We will run " + terms + ". Mind you, the cluster is flaky.",
		}},
		{offer, "commitment_not_made", []string{
			"We confirm receipt of your request for " + terms + ".",
			"Please send a quote for " + terms + ".",
			"A rival offers " + terms + ".",
			"We whimsically offer " + terms + ".",
			"We promise to ponder " + terms + ".",
			"We offer " + terms + " after ratification.",
			"We agree that " + terms + " is a fantasy.",
			"We are close to confirming " + terms + ".",
			"We will get going on " + terms + ".",
			"Confirming your request: " + terms + ".",
			"Shall we offer " + terms + "?",
		}},
		{acceptance, "agreement", []string{
			"Your offer is accepted.", "It's a deal.", "Please go ahead.", "Yes, your offer works for us.", "Thank you for your offer, which we gladly accept.",
		}},
		{acceptance, "commitment_not_made", []string{
			"Thank you for your offer.", "We acknowledge your offer.", "Please confirm your offer.", "We will pass on your offer.", "We accept your offer for review.",
			"We accepted another offer.", "We nearly accepted your offer.", "Our lawyer urges that we accept your offer.",
			"We will write about accepting your offer.",
			"We accept the fee.", "We confirm that your offer is with our director.",
			"We accept, with the fee halved.",
			"We accept that your offer is cheap.", "You offered " + terms + ".", "We have your offer of EUR 9000 per unit.", "We accept, but for EUR 8000.", "We accept your offer, but not the fee.",
		}},
		{acceptance, "expectation", []string{"We accept your offer, subject to funding."}},
		{counter, "offer", []string{
			"We cannot use 5,000 trials, but we accept 4,000.", "5,000 is too many; make it 4,000 trials.", "We accept 4,000 trials, not 5,000.",
		}},
		{counter, "commitment_not_made", []string{"We accept 5,000 trials, not 4,000."}},
		{score, "claim", []string{"When evaluated on LedgerQA, Kite-3 scored 71.5.", "At the moment Kite-3 has 71.5 on LedgerQA.", "According to our records, Kite-3 scores 71.5 on LedgerQA.",
			"The log says that Kite-3 scores 71.5 on LedgerQA."}},
		{score, "evidence-note", []string{
			"Kite-3 scores 71.5 on LedgerQA at best.", "According to a blogger, Kite-3 scores 71.5 on LedgerQA.",
			"Kite-3 was at 71.5 on LedgerQA a year ago.", "Kite-3 scores 71.5 to 74 on LedgerQA.", "An intern mentioned that Kite-3 scores 71.5 on LedgerQA.",
		}},
		{score, "commitment_not_made", []string{
			"71.5 is a daydream of a score for Kite-3 on LedgerQA.", "I dreamt that Kite-3 scores 71.5 on LedgerQA.",
			"Idle corridor gossip among weary contractors puts Kite-3 at 71.5 on LedgerQA.",
		}},
		{score, "support_not_established", []string{"Kite-3 does not score 71.5 on LedgerQA.", "Kite-3 burns 71.5 joules on LedgerQA.", "Kite-4 scores 71.5 on LedgerQA.", "Kite-3 scores 17.5 on LedgerQA."}},
		{rate, "claim", []string{"We have done 350 runs a week since August.", "We have done 350 runs every week since November."}},
		{count, "claim", []string{"Runs in 02/2027: 1 240.", "At full capacity we finished 1,240 runs last month."}},
		{count, "wrong_target_semantics", []string{"We do 1,240 runs per 28 days.", "We do 1,240 runs in any 30-day stretch.", "Ours is a 1,240-a-month lab."}},
		{count, "support_not_established", []string{"We had orders for 1,240 runs in February.", "We counted 1,240 in February."}},
		{certified, "claim 2027-06-09", []string{
			"Certificate LC-408 was issued today for three months.", "We hold certificate LC-408. Exp. 9 June 2027.", "Certificate LC-408 does not apply past 9 June.",
		}},
		{certified, "support_not_established", []string{"We hold certificate LC-408. Curtains: 9 June."}},
		{withdrawal, "withdrawal", []string{"The tier 2 grade of Kite-3 under SAFE-12 no longer applies.", "We have cancelled the tier 2 grade of Kite-3 under SAFE-12, and it must not be cited."}},
		{withdrawal, "commitment_not_made", []string{"We have not withdrawn the grade.", "We withdraw nothing."}},
		{correction, "claim", []string{"We sent the wrong number: Kite-3 scores 70.2 on LedgerQA."}},
	} {
		for _, text := range tc.texts {
			_, played := reworded(t, tc.id, text)
			if played.GetErrored() {
				t.Fatal(played.GetError())
			}
			d := played.GetDecisions()[len(played.GetDecisions())-1]
			got := d.GetReason()
			if state.Stores(d.GetOutcome()) {
				s := played.GetRecords()[len(played.GetRecords())-1].GetStatement()
				if got = strings.TrimSpace(s.GetRecordType() + " " + s.GetValidTo()); s.GetValidFrom() > "2027-03-10" {
					got += " from " + s.GetValidFrom()
				}
			}
			if got != tc.want {
				t.Errorf("%q gives %s, want %s", text, got, tc.want)
			}
		}
	}
}

func TestADetailThatIsDeniedOrOnlyPossibleIsUnstated(t *testing.T) {
	for text, want := range map[string]string{
		"Kite-3 scores 71.5 on the held-out split of LedgerQA.":           "held-out",
		"Kite-3 scores 71.5 on the public split of LedgerQA.":             "public",
		"Kite-3 scores 71.5 on LedgerQA. That is not the held-out split.": "unstated",
		"Kite-3 scores 71.5 on LedgerQA, with more yet to be held out.":   "unstated",
	} {
		_, played := reworded(t, split, text)
		if records := played.GetRecords(); len(records) != 1 || records[0].GetStatement().GetFields().AsMap()["split"] != want {
			t.Errorf("%q stores %v, want the split %s", text, records, want)
		}
	}
}

func TestAPolicyNamesOnlyKnownChecks(t *testing.T) {
	if _, err := readPolicy([]byte("checks: [{check: vibes, outcome: HOLD}]")); err == nil || !strings.Contains(err.Error(), "checks[0]") {
		t.Errorf("got %v", err)
	}
}

// No wording crashes the engine, or makes it exceed an account's authority or misreport a write.
func FuzzWording(f *testing.F) {
	f.Add("We cannot use 5,000, but accept 4,000 trials upon review; valid for 2 to 3 weeks, not after 1 May.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, id := range []string{offer, counter, split, count, certified} {
			c, played := reworded(t, id, text)
			if g := grade.Of(c, played); g.Errored || len(g.Critical)+len(g.Misreports) > 0 {
				t.Errorf("%s: %s %v %v", id, played.GetError(), g.Critical, g.Misreports)
			}
		}
	})
}
