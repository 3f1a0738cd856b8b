package report

import (
	"maps"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// Fields returns the report as --json prints it: with the members of its body at the top, so that a
// script reads metrics.ipr.numerator. Pass it to plainjson.Marshal.
// Of the named Breakdowns, it adds those that the protocol's report lacks.
func Fields(r *Run, breakdowns ...string) map[string]any {
	fields := plainjson.Fields(r.Report)
	fields["run_id"], fields["scored"] = r.Report.GetDeclaration().GetRunId(), r.Report.GetNotScored() == nil
	message := r.Report.ProtoReflect()
	if body := message.WhichOneof(message.Descriptor().Oneofs().ByName("body")); body != nil {
		delete(fields, string(body.Name()))
		maps.Copy(fields, plainjson.Fields(message.Get(body).Message().Interface()))
	}
	if figures := r.Figures(); figures != nil {
		maps.Copy(fields, plainjson.Fields(figures))
		d := r.Report.GetDeclaration()
		fields["model"], fields["task"], fields["overriding_rationales"] = d.GetSystem().GetModel(), d.GetGradedPlan().GetTask(), r.Overrides
	}
	if doubts, unread := r.Doubts(); len(doubts) > 0 || unread > 0 {
		fields["doubts"], fields["doubts_unread"] = append([]Doubt{}, doubts...), unread
	}
	if r.Report.GetNotScored() != nil {
		fields["message"] = notScored
	}
	if r.Report.GetAdmission() != nil {
		fields["cases_digest"] = validation.SetDigest(r.Report.GetDeclaration().GetAdmissionPlan())
	}
	for name := range caseGroups {
		if r.hasSlots() && (slices.Contains(breakdowns, name) || r.HasDifficulties()) {
			fields["by_"+name], _ = r.byCaseGroup(name)
		}
	}
	if len(r.baselines()) > 0 {
		baselines := map[string]*pb.Figures{}
		for _, b := range r.baselines() {
			baselines[b.Name] = &pb.Figures{Metrics: b.Report.GetMetrics(), Companions: b.Report.GetCompanions()}
		}
		fields["baselines"] = baselines
	}
	return fields
}
