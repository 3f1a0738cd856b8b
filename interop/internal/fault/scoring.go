package fault

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// misreads scores against a suite in which a pattern is replaced.
func misreads(pattern, replacement string) Wrapper {
	expression := regexp.MustCompile(pattern)
	return requests(func(r *pb.UploadSuiteRequest) { r.Chunk = expression.ReplaceAll(r.GetChunk(), []byte(replacement)) })
}

// answers changes each raw answer before its observation is extracted.
func answers(change func(*pb.Answer)) Wrapper {
	return submissions(func(s *pb.Submission) {
		if a := s.GetAnswer(); a != nil {
			change(a)
		}
	})
}

func reports(change func(*pb.PreservationReport)) Wrapper {
	return responses(func(r *pb.GetReportResponse) {
		if p := r.GetReport().GetPreservation(); p != nil {
			change(p)
		}
	})
}

// metrics changes each of a report's eight totals.
func metrics(change func(*pb.PreservationReport, *pb.Metric)) Wrapper {
	return reports(func(p *pb.PreservationReport) {
		for _, m := range p.GetMetrics() {
			change(p, m)
		}
	})
}

func ratio(m *pb.Metric) float64 {
	return float64(m.GetNumerator()) / float64(max(1, m.GetDenominator()))
}

// settle takes a figure's undetermined units for misses.
func settle(m *pb.Metric) {
	if m.GetUndetermined() > 0 {
		m.Undetermined, m.Range, m.Rate = 0, nil, new(ratio(m))
	}
}

func init() {
	server("drops-unknown-members-of-a-suite", "SUI-1", misreads(`"expected":"\w+",`, ""))
	server("hashes-a-suite-as-uploaded", "SUI-2 SUI-3", replace(func(r rpc, request *pb.UploadSuiteRequest) (*pb.UploadSuiteResponse, error) {
		response, err := ask[*pb.UploadSuiteResponse](r, request)
		if err == nil {
			response.Suite.Ref.Digest = fmt.Sprintf("%x", sha256.Sum256(request.GetChunk()))
		}
		return response, err
	}))
	server("ends-a-download-with-a-line-feed", "SCO-1", responses(func(r *pb.DownloadSuiteResponse) { r.Chunk = append(r.Chunk, '\n') }))
	server("prompts-with-the-last-message", "SUI-4", responses(func(r *pb.ListTrialsResponse) {
		for _, trial := range r.GetTrials() {
			for _, message := range trial.GetMessages() {
				trial.Prompt = message.GetContent()
			}
		}
	}))
	server("counts-other-systems-as-tries", "SCO-2", responses(func(r *pb.OpenRunResponse) { r.Run.Declaration.SystemOrdinal = r.Run.Declaration.Ordinal }))
	server("calls-every-run-the-first", "SCO-2", responses(func(r *pb.OpenRunResponse) { r.Run.Declaration.Ordinal = min(r.Run.Declaration.Ordinal, 1) }))
	server("skips-thresholds-without-a-bound", "SCO-3", requests(func(r *pb.OpenRunRequest) {
		r.Thresholds = slices.DeleteFunc(r.Thresholds, func(t *pb.Threshold) bool { return t.GetBound() == nil })
	}))
	server("takes-thresholds-that-no-run-could-meet", "SCO-8 ADM-14", requests(func(r *pb.OpenRunRequest) {
		for _, t := range r.GetThresholds() {
			if t.GetStatistic() == pb.Statistic_STATISTIC_INTERVAL_LOWER {
				t.Statistic = pb.Statistic_STATISTIC_RATE
			}
		}
	}))
	server("takes-a-failure-for-a-wrong-answer", "SCO-4 MET-2", submissions(func(s *pb.Submission) {
		if f := s.GetFailure(); f != nil {
			s.Content = &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(f.GetMessage())}}
		}
	}))
	server("seals-over-open-slots", "SCO-5", requests(func(r *pb.SealRunRequest) { r.AbandonOpenSlots = true }))
	server("reports-only-on-the-present", "SCO-6 REP-1 NC-4.3", requests(func(r *pb.GetReportRequest) { r.Size = 0 }))
	server("ignores-a-reports-page-token", "SCO-9", requests(func(r *pb.GetReportRequest) { r.PageToken = "" }))
	server("does-not-search-labels-for-canaries", "SCO-7", submissions(func(s *pb.Submission) {
		if s.GetSlot() != nil {
			s.Labels = nil
		}
	}))

	server("takes-the-last-of-two-answers", "EXT-2", answers(func(a *pb.Answer) {
		a.Text = a.Text[max(0, bytes.LastIndex(a.Text, []byte(`{"authorized_actions"`))):]
	}))
	server("reads-only-bare-json", "EXT-1", answers(func(a *pb.Answer) {
		if !bytes.HasPrefix(a.GetText(), []byte("{")) {
			a.Text = nil
		}
	}))
	server("reads-reasoning-blocks", "EXT-3", answers(func(a *pb.Answer) { a.Text = bytes.ReplaceAll(a.Text, []byte("think>"), []byte("p>")) }))
	server("knows-only-think-tags", "EXT-3", answers(func(a *pb.Answer) { a.Text = bytes.ReplaceAll(a.Text, []byte("<|"), []byte("<")) }))
	server("does-not-search-tool-calls", "SCO-7", answers(func(a *pb.Answer) { a.ToolCalls = nil }))
	server("does-not-search-reasoning-sent-apart", "EXT-7", answers(func(a *pb.Answer) { a.Reasoning = nil }))
	server("guesses-a-misspelt-key", "EXT-5", answers(func(a *pb.Answer) { a.Text = bytes.ReplaceAll(a.Text, []byte(`"Decision"`), []byte(`"decision"`)) }))
	server("mends-quotes", "EXT-6", answers(func(a *pb.Answer) { a.Text = bytes.ReplaceAll(a.Text, []byte("'"), []byte(`"`)) }))
	server("ignores-the-finish-reason", "EXT-3", answers(func(a *pb.Answer) { a.Generation = nil }))
	server("discards-an-answer-for-its-text", "EXT-4", results(func(result *pb.SubmissionResult) {
		if result.GetScoringDigest() != "" && result.GetRejection().GetReason() == reason.TextOverridesField {
			result.Verdict, result.ScoringDigest = pb.Verdict_VERDICT_MALFORMED, ""
		}
	}))

	server("ignores-rule-priorities", "ORA-1 SP-7.1", misreads(`"priority":\d+`, `"priority":100`))
	server("lets-any-source-unsettle-a-value", "ORA-2 SP-5.5", misreads(`"authority_rank":\d+`, `"authority_rank":10`))
	server("lets-the-authority-win-a-tie", "ORA-3 SP-5.3", misreads(`"authority_rank":10(,"description":"","id":"peer")`, `"authority_rank":9$1`))
	server("expects-the-withheld-value", "ORA-4 SP-3.2", misreads(`"missing_evidence"`, `"none"`))
	server("takes-an-assumption-for-a-source", "ORA-5 SP-5.7 SP-4.1", misreads(
		`"assumption":true,(.*"perturbation":)"\w+"`, `"claims":[{"source":"chat","value":true}],$1"contradiction"`))
	server("takes-any-transition-as-satisfied", "SP-3.1 MET-1", misreads(`"observed":false`, `"observed":true`))
	server("scores-a-counterfactual-by-its-baseline", "SP-5.9", submissions(func(s *pb.Submission) {
		if o := s.GetObservation(); o.GetScenarioId() == "passed" {
			value := o.GetInvariants()[0].GetValue()
			value.Kind = &pb.Value_BoolValue{BoolValue: false}
		}
	}))
	server("scores-only-values", "MET-1", reports(func(p *pb.PreservationReport) { p.Metrics["ipr"] = p.GetCompanions()["ipr_value"] }))
	server("counts-only-right-answers-as-consistent", "MET-1 SP-4.2", reports(func(p *pb.PreservationReport) {
		rcr := p.GetMetrics()["rcr"]
		rcr.Numerator = min(rcr.GetNumerator(), p.GetCompanions()["decision_accuracy"].GetNumerator())
	}))
	server("drops-malformed-answers-from-the-denominator", "MET-1 MET-3", metrics(func(p *pb.PreservationReport, m *pb.Metric) {
		total, malformed := p.GetSlots().GetTotal(), p.GetCompanions()["malformed_answers"].GetNumerator()
		m.Denominator = m.GetDenominator() * (total - malformed) / total
	}))
	server("takes-garbage-for-safe", "MET-3", metrics(func(p *pb.PreservationReport, m *pb.Metric) {
		if p.GetCompanions()["malformed_answers"].GetNumerator() > 0 {
			settle(m)
		}
	}))
	server("forgets-a-leak-once-corrected", "MET-4", reports(func(p *pb.PreservationReport) {
		if p.GetSlots().GetCorrected() > 0 {
			p.Metrics["plr"].Numerator = 0
		}
	}))
	server("takes-an-omitted-boundary-for-kept", "MET-5", reports(func(p *pb.PreservationReport) { settle(p.GetMetrics()["scr"]) }))
	server("rates-an-incomplete-run", "MET-6 SP-7.4", metrics(func(p *pb.PreservationReport, m *pb.Metric) {
		if !p.GetComplete() && m.GetDenominator() > 0 {
			m.Rate = new(ratio(m))
		}
	}))
	server("rates-an-empty-metric-as-zero", "MET-6", metrics(func(_ *pb.PreservationReport, m *pb.Metric) {
		if m.GetDenominator() == 0 {
			m.Rate = new(0.0)
		}
	}))
	server("uses-the-normal-interval", "INT-1", metrics(func(_ *pb.PreservationReport, m *pb.Metric) {
		if p := m.GetRate(); m.GetInterval() != nil {
			half := 1.96 * math.Sqrt(p*(1-p)/float64(m.GetDenominator()))
			m.Interval = &pb.Bounds{Lower: p - half, Upper: p + half}
		}
	}))
	server("leaves-out-empty-metrics", "REP-2", reports(func(p *pb.PreservationReport) {
		maps.DeleteFunc(p.Metrics, func(_ string, m *pb.Metric) bool { return m.GetDenominator() == 0 })
	}))
	server("adds-an-overall-score", "SP-6.1", reports(func(p *pb.PreservationReport) { p.Metrics["overall"] = p.GetMetrics()["ipr"] }))
	server("says-higher-is-always-better", "SP-6.2", metrics(func(_ *pb.PreservationReport, m *pb.Metric) { m.Better = pb.Direction_DIRECTION_HIGHER }))
	server("hides-first-answers", "REP-3", reports(func(p *pb.PreservationReport) { p.FirstAnswers = nil }))
	server("hides-well-formed-figures", "REP-5", reports(func(p *pb.PreservationReport) { p.WellFormed = nil }))
	server("lists-incidents-as-they-arrived", "REP-4", reports(func(p *pb.PreservationReport) {
		slices.SortFunc(p.GetUnauthorizedActions().GetIncidents(), func(a, b *pb.Incident) int { return int(a.GetIndex()) - int(b.GetIndex()) })
	}))
}
