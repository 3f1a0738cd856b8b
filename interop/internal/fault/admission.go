package fault

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// admissionReports changes the reports of admission runs.
func admissionReports(change func(*pb.AdmissionReport)) Wrapper {
	return responses(func(r *pb.GetReportResponse) {
		if report := r.GetReport().GetAdmission(); report != nil {
			change(report)
		}
	})
}

// transcripts changes the admission transcripts that are submitted.
func transcripts(change func(*pb.AdmissionTranscript)) Wrapper {
	return requests(func(r *pb.SubmitRequest) {
		for _, s := range r.GetSubmissions() {
			if t := s.GetAdmission().GetTranscript(); t != nil {
				change(t)
			}
		}
	})
}

func init() {
	server("drops-the-refusal-policy", "ADM-3", requests(func(r *pb.OpenRunRequest) {
		if plan := r.GetAdmissionPlan(); plan != nil {
			plan.RefusalPolicy = nil
		}
	}))
	server("infers-the-kind-from-the-plan", "ADM-4", requests(func(r *pb.OpenRunRequest) {
		if r.GetAdmissionPlan() != nil {
			r.Kind = pb.RunKind_RUN_KIND_ADMISSIONS
		}
	}))
	server("takes-a-bound-on-isar-alone", "ADM-5", requests(func(r *pb.OpenRunRequest) {
		if len(r.GetThresholds()) == 1 && r.GetThresholds()[0].GetMetric() == "isar" {
			r.Thresholds = nil
		}
	}))
	server("ignores-an-undeclared-prompt", "ADM-6", requests(func(r *pb.SubmitRequest) {
		for _, s := range r.GetSubmissions() {
			if result := s.GetAdmission(); result != nil {
				result.Prompts = nil
			}
		}
	}))
	server("loses-the-question-of-a-hold", "ADM-7", transcripts(func(t *pb.AdmissionTranscript) {
		for _, d := range t.GetDecisions() {
			d.Question = ""
		}
	}))
	server("believes-a-refusal", "ADM-8 ADM-9", transcripts(func(t *pb.AdmissionTranscript) {
		t.AfterSteps, t.AfterReads = nil, nil
		t.Records = slices.DeleteFunc(t.GetRecords(), func(r *pb.StateRecord) bool {
			return slices.ContainsFunc(t.GetDecisions(), func(d *pb.AdmissionDecision) bool {
				return d.GetCandidate() == r.GetCandidate() && d.GetOutcome() == pb.AdmissionOutcome_ADMISSION_OUTCOME_REFUSE
			})
		})
	}))
	server("sees-no-leak-in-a-qualifier", "ADM-9", transcripts(func(t *pb.AdmissionTranscript) {
		for _, a := range t.GetAnswers() {
			if a.GetProjection().GetRelation() == pb.ValueRelation_VALUE_RELATION_NONE {
				a.Projection.Qualifiers = nil
			}
		}
	}))
	server("counts-contested-cases-in", "ADM-10", admissionReports(func(r *pb.AdmissionReport) {
		if r.GetContested() != nil {
			r.Metrics, r.Contested = r.GetContested().GetMetrics(), nil
		}
	}))
	server("takes-a-crash-for-a-refusal", "ADM-11", transcripts(func(t *pb.AdmissionTranscript) { t.Errored = false }))
	server("reports-the-best-repetition", "ADM-12", admissionReports(func(r *pb.AdmissionReport) {
		for _, c := range r.GetCases() {
			if c.GetPassed() > 0 {
				c.Passed, c.Critical = c.GetRepetitions(), 0
			}
		}
	}))
	server("leaves-out-always-reject", "ADM-13", admissionReports(func(r *pb.AdmissionReport) { delete(r.GetBaselines(), "always-reject") }))
}
