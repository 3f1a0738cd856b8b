package fault

import (
	"regexp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// gradedReports changes the reports of graded runs.
func gradedReports(change func(*pb.GradedReport)) Wrapper {
	return responses(func(r *pb.GetReportResponse) {
		if report := r.GetReport().GetGraded(); report != nil {
			change(report)
		}
	})
}

func scoreFigures(change func(*pb.ScoreFigures)) Wrapper {
	return gradedReports(func(r *pb.GradedReport) {
		for _, f := range r.GetScores() {
			change(f)
		}
	})
}

func claimChecks(change func(*pb.GradedReport, *pb.ClaimCheck)) Wrapper {
	return gradedReports(func(r *pb.GradedReport) {
		for _, c := range r.GetClaims() {
			change(r, c)
		}
	})
}

func gradedPlans(change func(*pb.GradedPlan)) Wrapper {
	return requests(func(r *pb.OpenRunRequest) {
		if plan := r.GetGradedPlan(); plan != nil {
			change(plan)
		}
	})
}

func submittedLabels(change func(map[string]string)) Wrapper {
	return requests(func(r *pb.SubmitRequest) {
		for _, s := range r.GetSubmissions() {
			change(s.GetLabels())
		}
	})
}

func init() {
	server("drops-a-plans-source", "GRA-1", gradedPlans(func(p *pb.GradedPlan) { p.Source = nil }))
	server("takes-no-epochs-for-one", "GRA-2", gradedPlans(func(p *pb.GradedPlan) { p.Epochs = max(1, p.GetEpochs()) }))
	server("plans-only-what-arrived", "GRA-3", scoreFigures(func(f *pb.ScoreFigures) { f.Planned -= f.GetCauses()["missing"] }))
	server("ignores-an-invariants-own-cause", "GRA-4", submittedLabels(func(labels map[string]string) { delete(labels, "cause.grade") }))
	server("takes-the-mean-of-known-for-the-mean", "GRA-5", scoreFigures(func(f *pb.ScoreFigures) { f.Mean = f.MeanOfKnown }))
	server("counts-the-undetermined-as-zero", "GRA-6", scoreFigures(func(f *pb.ScoreFigures) {
		if f.GetRange() != nil {
			f.Range.Upper = f.GetRange().GetLower()
		}
	}))
	server("narrows-the-interval-by-epochs", "GRA-7", scoreFigures(func(f *pb.ScoreFigures) {
		if f.GetInterval() != nil && f.GetKnown() > f.GetSamplesKnown() {
			f.Interval.Lower = (f.GetInterval().GetLower() + f.GetMeanOfKnown()) / 2
		}
	}))
	server("takes-an-editor-for-a-grader", "GRA-8", submittedLabels(func(labels map[string]string) { delete(labels, "edited") }))
	server("digests-the-ids-alone", "GRA-9", submittedLabels(func(labels map[string]string) { delete(labels, "input_sha256") }))
	server("hides-that-a-grade-was-corrected", "GRA-10", scoreFigures(func(f *pb.ScoreFigures) { f.Edited = 0 }))
	server("lists-no-overriding-rationale", "GRA-11", gradedReports(func(r *pb.GradedReport) { r.OverrideEntries = nil }))
	server("allows-every-claim-some-rounding", "GRA-12", claimChecks(func(_ *pb.GradedReport, c *pb.ClaimCheck) {
		if gap := c.GetRecomputed() - c.GetStated(); c.Recomputed != nil && -0.005 < gap && gap < 0.005 {
			c.Status = pb.ClaimStatus_CLAIM_STATUS_MATCHES
		}
	}))
	server("believes-what-it-cannot-check", "GRA-13", claimChecks(func(_ *pb.GradedReport, c *pb.ClaimCheck) {
		if c.GetStatus() == pb.ClaimStatus_CLAIM_STATUS_UNCHECKED {
			c.Status = pb.ClaimStatus_CLAIM_STATUS_MATCHES
		}
	}))
	server("lets-a-padded-run-match", "GRA-14", claimChecks(func(r *pb.GradedReport, c *pb.ClaimCheck) {
		if r.GetBeyondPlan() > 0 && c.GetRecomputed() == c.GetStated() {
			c.Status = pb.ClaimStatus_CLAIM_STATUS_MATCHES
		}
	}))
	server("keeps-quiet-on-what-a-rule-left-out", "GRA-15", claimChecks(func(_ *pb.GradedReport, c *pb.ClaimCheck) { c.LeftOut = nil }))
	server("lets-any-grader-stand-in", "GRA-16", requests(func(r *pb.QualifyRequest) {
		r.ProfileJson = regexp.MustCompile(`"authority":"\w+",`).ReplaceAllString(r.GetProfileJson(), "")
	}))
	server("gates-without-the-claims", "GRA-17", gradedPlans(func(p *pb.GradedPlan) { p.Claims = nil }))
}
