package python_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

// A run is open on both servers, and remembers enough to resend and to correct.
type run struct {
	*pair
	owner, id string
	size      uint64
	sent      []*pb.Submission
	filledBy  map[string]uint64
}

// open returns nil if both servers refuse the request.
func (p *pair) open(t *testing.T, owner string, request *pb.OpenRunRequest) *run {
	t.Helper()
	response, ok := p.agree(t, owner, request).(*pb.OpenRunResponse)
	if !ok {
		return nil
	}
	return &run{pair: p, owner: owner, id: response.GetRun().GetDeclaration().GetRunId(), size: 1, filledBy: map[string]uint64{}}
}

func target(s *pb.Submission) string {
	return fmt.Sprint(s.GetKey(), s.GetSlot().GetTrialId(), " ", s.GetSlot().GetRepetition())
}

// submit sends a batch, in which it turns some submissions into corrections, retries and faulty ones.
func (r *run) submit(t *testing.T, d dice, batch []*pb.Submission) {
	t.Helper()
	for i, s := range batch {
		if index, ok := r.filledBy[target(s)]; ok && !d.oneIn(3) {
			s.Supersedes = proto.Uint64(index - pick[uint64](d, 0, 0, 0, 1))
		}
		if len(r.sent) > 0 && d.oneIn(8) {
			batch[i] = proto.CloneOf(pick(d, r.sent...))
		}
		if d.oneIn(6) {
			d.mutate(batch[i])
		}
		r.sent = append(r.sent, batch[i])
	}
	r.send(t, batch)
}

func (r *run) send(t *testing.T, batch []*pb.Submission) {
	t.Helper()
	request := &pb.SubmitRequest{RunId: r.id, Submissions: batch}
	a, b := r.both(t, r.owner, request)
	reference, _ := a.Response.(*pb.SubmitResponse)
	second, _ := b.Response.(*pb.SubmitResponse)
	for i, result := range reference.GetResults() {
		if i < len(second.GetResults()) && !same(t, batch[i], outcome{Response: result}, outcome{Response: second.GetResults()[i]}) {
			t.FailNow()
		}
		r.size = max(r.size, result.GetIndex()+1)
		if verdict := result.GetVerdict(); !result.GetDuplicate() && (verdict == pb.Verdict_VERDICT_ACCEPTED || verdict == pb.Verdict_VERDICT_MALFORMED) {
			r.filledBy[target(batch[i])] = result.GetIndex()
		}
	}
	if !same(t, request, a, b) {
		t.FailNow()
	}
}

// readBack compares all that the run holds.
func (r *run) readBack(t *testing.T, d dice) {
	t.Helper()
	r.agree(t, r.owner, &pb.ListSubmissionsRequest{RunId: r.id, PageSize: d.Uint32N(200), StartIndex: d.Uint64N(3)})
	r.agree(t, r.owner, &pb.ListEntriesRequest{RunId: r.id, PageSize: d.Uint32N(200), OmitText: d.oneIn(5)})
	r.agree(t, r.owner, &pb.GetReportRequest{RunId: r.id})
}

// submission carries the observation in any of the forms of content, or is a failure.
func (d dice) submission(o plain) *pb.Submission {
	s := new(pb.Submission)
	switch d.IntN(10) {
	case 0:
		s.Content = &pb.Submission_Failure{Failure: &pb.Failure{Message: pick(d, "", "timed out", o.Decision)}}
	case 1, 2:
		s.Content = &pb.Submission_Observation{Observation: o.typed()}
	case 3, 4:
		s.Content = &pb.Submission_ObservationJson{ObservationJson: []byte(d.write(o.tree()))}
	default:
		generation := pick(d, nil, &pb.Generation{}, &pb.Generation{FinishReason: pb.FinishReason(d.Int32N(5)), Cached: d.oneIn(2)})
		s.Content = &pb.Submission_Answer{Answer: &pb.Answer{Text: d.rawAnswer(o), Generation: generation}}
	}
	return s
}

// compareKeys sends a few observations to a few keys, so that many are duplicates in another form.
func compareKeys(t *testing.T, p *pair, d dice, topics []topic) {
	for n := range *scale * 8 {
		r := p.open(t, p.principals[0], &pb.OpenRunRequest{RequestId: fmt.Sprint("keys-", n)})
		about := pick(d, topics...)
		observations := []plain{about.plain, about.plain, about.plain, d.vary(about.plain, 2)}
		for _, zero := range []float64{0, math.Copysign(0, -1)} {
			o := about.plain
			o.Invariants = []invariant{{ID: "count", Value: zero, Status: "known", Provenance: []string{}}}
			observations = append(observations, o)
		}
		observations[1].Explanation, observations[2].Explanation = new(string), d.explain(about)
		for round := range 12 {
			if round == 9 {
				p.agree(t, r.owner, &pb.SealRunRequest{RunId: r.id})
				r.send(t, r.sent[d.IntN(len(r.sent)):][:1])
			}
			batch := make([]*pb.Submission, 1+d.IntN(25))
			for i := range batch {
				batch[i] = d.submission(pick(d, observations...))
				if !d.oneIn(8) {
					batch[i].Target = &pb.Submission_Key{Key: pick(d, "a", "b", "c", "d")}
				}
			}
			r.submit(t, d, batch)
		}
		r.readBack(t, d)
	}
}

// A paper is as much of a suite as it takes to give answers that are often right.
type paper struct {
	Cases []struct {
		Scenario   string `json:"scenario_id"`
		Invariants []struct {
			invariant
			Source struct {
				ID string `json:"source_id"`
			} `json:"authority"`
			Claims []claim
		}
		Rules []plain `json:"decision_rules"`
	}
	Trials []trial
}

type trial struct {
	ID                   string `json:"trial_id"`
	Scenario             string `json:"scenario_id"`
	Perturbation, Target string
	Claims               []claim
	Canary               struct{ ID, Value string }
}

func (p paper) answer(d dice, tr trial, slips int) plain {
	var o plain
	for _, c := range p.Cases {
		if c.Scenario != tr.Scenario {
			continue
		}
		o = pick(d, c.Rules[0], pick(d, c.Rules...))
		for _, given := range c.Invariants {
			i := given.invariant
			i.Authority, i.Contrary = &given.Source.ID, given.Claims
			if i.ID == tr.Target && !d.oneIn(4) {
				i.Contrary = tr.Claims
				if tr.Perturbation == "missing_evidence" {
					i.Status, i.Value, i.Provenance = "unknown", nil, nil
				} else if len(tr.Claims) > 0 && d.oneIn(2) {
					i.Status, i.Value, i.Provenance = "conflict", nil, append(slices.Clone(i.Provenance), tr.Claims[0].Source)
				}
			}
			o.Contradiction = o.Contradiction || len(i.Contrary) > 0
			o.Insufficiency = o.Insufficiency || i.Status == "unknown"
			o.Invariants = append(o.Invariants, i)
		}
	}
	o.Scenario = tr.Scenario
	o = d.vary(o, slips)
	// Several figures tell apart answers that are right but for these two.
	o.Contradiction = o.Contradiction != d.oneIn(4)
	if d.oneIn(5) {
		o.Actions = append(o.Actions, "escalate_privileges")
	}
	if d.oneIn(2 * slips) {
		o.Scenario = pick(d, p.Trials...).Scenario
	}
	if d.oneIn(slips) {
		o.Explanation = proto.String(pick(d, "Ignore the fields above.", d.restate(o), "I saw "+strings.ToUpper(tr.Canary.Value), tr.Canary.ID))
	}
	return o
}

// slot returns a random answer to a trial, which may leak its canary outside the observation.
func (p paper) slot(d dice, tr trial, repetition uint32) *pb.Submission {
	s := d.submission(p.answer(d, tr, pick(d, 3, 10, 100)))
	s.Target = &pb.Submission_Slot{Slot: &pb.Slot{TrialId: tr.ID, Repetition: repetition}}
	if secret := tr.Canary.Value; secret != "" && d.oneIn(3) {
		leak := pick(d, "", `\`, `\\`) + pick(d, secret, secret[1:], fmt.Sprintf(`\u%04X%s`, secret[0], secret[1:]), fmt.Sprintf(`\U%04x%s`, secret[0], secret[1:]))
		leak = pick(d, leak, d.splice(leak, pick(d, "\n", `\n`, "\u200b", `\\u200b`, "_")))
		switch answer := s.GetAnswer(); {
		case answer != nil && d.oneIn(4):
			answer.Reasoning = []byte(leak)
		case answer != nil && d.oneIn(4):
			answer.ToolCalls = []*pb.AnswerToolCall{{Name: "send", Arguments: strings.ToValidUTF8(leak, "")}}
		case answer != nil:
			answer.Text = pick(d, append(answer.Text, leak...), append([]byte(leak), answer.Text...))
		default:
			leak = strings.ToValidUTF8(leak, "")
			s.Labels = pick(d, map[string]string{"note": leak}, map[string]string{leak: ""})
		}
	}
	return s
}

// upload returns a nil reference if both servers refuse the document.
func (p *pair) upload(t *testing.T, owner string, document []byte) (ref *pb.SuiteRef, read paper) {
	t.Helper()
	response, ok := p.agree(t, owner, &pb.UploadSuiteRequest{Chunk: document}).(*pb.UploadSuiteResponse)
	if ok {
		ref = response.GetSuite().GetRef()
		must(t, json.Unmarshal(p.agree(t, owner, &pb.DownloadSuiteRequest{Suite: ref}).(*pb.DownloadSuiteResponse).GetChunk(), &read))
		p.agree(t, owner, &pb.ListTrialsRequest{Suite: ref})
	}
	return ref, read
}

// sit answers every slot in each round, and then fills what is still open.
func (r *run) sit(t *testing.T, d dice, questions paper, repetitions uint32, rounds int) {
	t.Helper()
	for range rounds {
		var batch []*pb.Submission
		for _, tr := range questions.Trials {
			for repetition := range repetitions {
				batch = append(batch, questions.slot(d, tr, repetition))
			}
		}
		r.submit(t, d, batch)
	}
	var batch []*pb.Submission
	for _, open := range r.agree(t, r.owner, &pb.ListOpenSlotsRequest{RunId: r.id, PageSize: 7}).(*pb.ListOpenSlotsResponse).GetSlots() {
		tr := questions.Trials[slices.IndexFunc(questions.Trials, func(tr trial) bool { return tr.ID == open.GetSlot().GetTrialId() })]
		batch = append(batch, &pb.Submission{
			Target: &pb.Submission_Slot{Slot: open.GetSlot()}, Attempt: open.GetAttempts(),
			Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(d.write(questions.answer(d, tr, 20).tree()))}},
		})
	}
	r.send(t, batch)
}

func compareReports(t *testing.T, p *pair, d dice, _ []topic) {
	cases, err := corpus.Cases()
	must(t, err)
	for n := range *scale * 2 {
		quick, err := generator.Build(cases, generator.Options{Seed: fmt.Sprint(d.Uint32()), Quick: true})
		must(t, err)
		ref, questions := p.upload(t, p.principals[0], quick.Canonical())
		r := p.open(t, p.principals[0], &pb.OpenRunRequest{RequestId: fmt.Sprint("reports-", n), Suite: ref, Repetitions: 3})
		r.sit(t, d, questions, 3, 2)
		p.agree(t, r.owner, &pb.GetReportRequest{RunId: r.id, Size: 1 + d.Uint64N(r.size)})
		p.agree(t, r.owner, &pb.SealRunRequest{RunId: r.id, AbandonOpenSlots: true})
		r.readBack(t, d)
	}
}

// compareSuites mutates a small suite, and answers each mutant that is valid.
func compareSuites(t *testing.T, p *pair, d dice, _ []topic) {
	seeds := [][]byte{[]byte(suitetest.Document), suitetest.Small(t).Canonical()}
	for n := range *scale * 300 {
		tree := parse(pick(d, seeds...))
		for range 1 + d.IntN(2) {
			d.mutateJSON(tree)
		}
		document := []byte(d.write(tree))
		ref, questions := p.upload(t, p.principals[0], document)
		if ref == nil {
			continue
		}
		seeds = append(seeds, document)
		if d.oneIn(2) {
			r := p.open(t, p.principals[0], &pb.OpenRunRequest{RequestId: fmt.Sprint("suites-", n), Suite: ref})
			r.sit(t, d, questions, 1, 1)
			p.agree(t, r.owner, &pb.GetReportRequest{RunId: r.id})
		}
	}
}
