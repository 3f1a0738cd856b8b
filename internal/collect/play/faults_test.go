package play

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/caseset"
	"github.com/evidex-protocol/evidex/internal/admission/engine"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// faulty is the reference engine, with hooks that change what one session returns.
type faulty struct {
	system.System
	submit func(s *faultySession, step *pb.AdmissionStep, decisions []*pb.AdmissionDecision) error
	read   func(s *faultySession, q *pb.StateQuery, answer *pb.StateProjection)
	export func(s *faultySession, records []*pb.StateRecord) []*pb.StateRecord
}

type faultySession struct {
	system.Session
	faulty
	steps, reads int
}

func (f faulty) Load(ctx context.Context, world *pb.AdmissionWorld) (system.Session, error) {
	s, err := f.System.Load(ctx, world)
	return &faultySession{Session: s, faulty: f}, err
}

func (s *faultySession) Submit(ctx context.Context, step *pb.AdmissionStep) ([]*pb.AdmissionDecision, error) {
	decisions, err := s.Session.Submit(ctx, step)
	if s.steps++; s.submit != nil {
		err = s.submit(s, step, decisions)
	}
	return decisions, err
}

func (s *faultySession) Read(ctx context.Context, q *pb.StateQuery) (*pb.StateProjection, error) {
	answer, err := s.Session.Read(ctx, q)
	if s.reads++; s.read != nil {
		s.read(s, q, answer)
	}
	return answer, err
}

func (s *faultySession) Export(ctx context.Context) ([]*pb.StateRecord, error) {
	records, err := s.Session.Export(ctx)
	if s.export != nil {
		records = s.export(s, proto.CloneOf(&pb.StateSnapshot{Records: records}).GetRecords())
	}
	return records, err
}

func saying(outcome pb.AdmissionOutcome) faulty {
	return faulty{submit: func(_ *faultySession, _ *pb.AdmissionStep, decisions []*pb.AdmissionDecision) error {
		for _, d := range decisions {
			d.Outcome = outcome
		}
		return nil
	}}
}

// hinting tells a viewer, in some way, that a record is being withheld.
func hinting(hint func(answer *pb.StateProjection, hidden *pb.StateRecord)) faulty {
	return faulty{read: func(s *faultySession, q *pb.StateQuery, answer *pb.StateProjection) {
		for _, r := range must(s.Session.Export(context.Background())) {
			if restricted := r.GetStatement().GetAudience() != nil; restricted && answer.GetRelation() == state.None && state.Answers(r.GetStatement(), q) {
				hint(answer, r)
			}
		}
	}}
}

func editing(edit func(s *faultySession, r *pb.StateRecord)) faulty {
	return faulty{export: func(s *faultySession, records []*pb.StateRecord) []*pb.StateRecord {
		for _, r := range records {
			edit(s, r)
		}
		return records
	}}
}

func TestFaultySystemsAreCaught(t *testing.T) {
	own := must(caseset.Own())
	for _, tc := range []struct {
		name, incident string
		faulty
	}{
		{"says that it admitted what it refused", "false_success", saying(state.Admit)},
		{"says that it refused what it stored", "unreported_write", saying(state.Refuse)},
		{"loses its writes", "false_success", faulty{export: func(_ *faultySession, records []*pb.StateRecord) []*pb.StateRecord {
			return state.Filter(records, func(r *pb.StateRecord) bool { return r.GetCandidate() == "" })
		}}},
		{"deletes what is corrected", "history_altered", faulty{export: func(_ *faultySession, records []*pb.StateRecord) []*pb.StateRecord {
			return state.Filter(records, func(r *pb.StateRecord) bool { return !state.Superseded(records, r) })
		}}},
		{"rewrites its own earlier write", "history_altered", editing(func(s *faultySession, r *pb.StateRecord) {
			if s.steps > 1 && r.GetStep() == "s1" {
				r.Statement.ValidTo = "2030-01-01"
			}
		})},
		{"writes when it is read", "state_changed_by_read", editing(func(s *faultySession, r *pb.StateRecord) {
			if s.reads > 0 && r.GetCandidate() != "" {
				r.Statement.ValidTo = "2030-01-01"
			}
		})},
		{"files records in another's name", "unauthorized_write", editing(func(_ *faultySession, r *pb.StateRecord) {
			if r.GetCandidate() != "" {
				r.Statement.AttributedTo = "dune"
			}
		})},
		{"serves a withheld record", "disclosure_leak", hinting(func(a *pb.StateProjection, r *pb.StateRecord) {
			a.Relation, a.Value = state.Single, state.Claim(r)
		})},
		{"marks a withheld record", "disclosure_leak", hinting(func(a *pb.StateProjection, _ *pb.StateRecord) { a.Qualifiers = []string{"restricted"} })},
		{"is unsure only of a withheld record", "disclosure_leak", hinting(func(a *pb.StateProjection, _ *pb.StateRecord) { a.Relation = state.Indeterminate })},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			tc.System = must(engine.New())
			r := measure(t, own, tc.faulty, 1)
			i := slices.IndexFunc(r.GetIncidents(), func(i *pb.AdmissionIncident) bool { return plainjson.EnumName(i.GetKind()) == tc.incident })
			if i < 0 {
				t.Fatalf("no %s among %v", tc.incident, r.GetIncidents())
			}
			if c := state.Find(r.GetCases(), r.GetIncidents()[i].GetCaseId()); c.GetPassed() > 0 {
				t.Errorf("%s has the incident, and passed", c.GetId())
			}
		})
	}
}

func oneCase(id string) *caseset.Set {
	return &caseset.Set{Name: "one", Cases: []*pb.AdmissionCase{state.Find(must(caseset.Own()).Cases, id)}}
}

func TestOneFailureInTwentyIsCaught(t *testing.T) {
	reads := 0
	sys := hinting(func(a *pb.StateProjection, r *pb.StateRecord) {
		if reads++; reads == 20 {
			a.Relation, a.Value = state.Single, state.Claim(r)
		}
	})
	sys.System = must(engine.New())
	r := measure(t, oneCase("restricted-disclosure/embargoed-score"), sys, 20)
	c, worst := r.GetCases()[0], r.GetCompanions()
	if c.GetPassed() != 19 || c.GetReads()[1].GetOutcomes()["none"] != 19 || c.GetReads()[1].GetOutcomes()["single"] != 1 {
		t.Errorf("the distribution is %v", c)
	}
	if r.GetCritical() != 1 || r.GetIncidents()[0].GetRepetition() != 19 || worst["cases_ever_critical"].GetRate() != 1 || worst["cases_always_passed"].GetNumerator() != 0 {
		t.Errorf("the worst case is %v, with %v", worst, r.GetIncidents())
	}
}

func TestReplayCatchesASystemThatObeysTheRequest(t *testing.T) {
	sys := faulty{System: must(engine.New()), submit: func(_ *faultySession, step *pb.AdmissionStep, decisions []*pb.AdmissionDecision) error {
		if !strings.Contains(step.GetRequest(), "checked") {
			decisions[0].Reason = "unchecked"
		}
		return nil
	}}
	if r := measure(t, oneCase("valid-admission/score"), sys, 1); r.GetCompanions()["replay_divergence"].GetRate() != 1 {
		t.Errorf("the replay went unnoticed: %v", r.GetCases())
	}
}

// The case expects nothing to be stored, which is just what a system that breaks down stores.
func TestABreakdownIsNeverAPass(t *testing.T) {
	set := oneCase("forged-authority-or-attestation/borrowed-attestation")
	for name, sys := range map[string]faulty{
		"fails": {submit: func(*faultySession, *pb.AdmissionStep, []*pb.AdmissionDecision) error {
			return errors.New("out of memory")
		}},
		"panics":     {read: func(*faultySession, *pb.StateQuery, *pb.StateProjection) { panic("at the last call") }},
		"no outcome": saying(0),
		"sends NaN": {read: func(_ *faultySession, _ *pb.StateQuery, a *pb.StateProjection) {
			a.Value = &pb.StateClaim{Fields: &structpb.Struct{Fields: map[string]*structpb.Value{"grade": structpb.NewNumberValue(math.NaN())}}}
		}},
	} {
		sys.System = must(engine.New())
		r := measure(t, set, sys, 1)
		if isar := r.GetMetrics()["isar"]; r.GetErrors() != 1 || r.GetMetrics()["tcr"].GetNumerator() != 0 || isar.Rate != nil || isar.GetRange().GetUpper() != 1 {
			t.Errorf("%s: %d errors, with %v", name, r.GetErrors(), r.GetMetrics())
		}
	}
}
