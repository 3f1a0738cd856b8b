package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// The protocol's limits on a declaration.
const (
	maxOpenRunBytes = 1 << 20
	maxNameBytes    = 1 << 10
	maxSettings     = 64
	maxSettingBytes = 64 << 10
	maxThresholds   = 64
)

func currentVersions() *pb.Versions {
	return &pb.Versions{TextRule: textrule.Version, Extractor: extractor.Version, Oracle: oracle.Version, Scorer: score.Version}
}

func (s exchangeService) OpenRun(ctx context.Context, request *pb.OpenRunRequest) (*pb.OpenRunResponse, error) {
	if err := checkOpenRun(request); err != nil {
		return nil, refuse(reason.InvalidRequest, "%v", err)
	}
	log, err := s.openRun(ctx, request)
	for errors.Is(err, store.ErrConflict) { // Another call took the request id or the ordinal.
		log, err = s.openRun(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	described, err := s.describeLog(log)
	return &pb.OpenRunResponse{Run: described}, err
}

func (s *Server) openRun(ctx context.Context, request *pb.OpenRunRequest) (ledger.Log, error) {
	// Numbered fields in order, and sorted maps, encode alike in every release.
	fields, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	if err != nil {
		return ledger.Log{}, err
	}
	digest := sha256.Sum256(fields)
	log := store.Log{Kind: runLogs, Owner: caller(ctx), RequestID: request.GetRequestId(), RequestDigest: digest[:]}
	log.ID, log.Origin = s.ledger.NewID()
	declaration := &pb.RunDeclaration{
		RunId: log.ID, Origin: log.Origin, Owner: log.Owner, Kind: pb.RunKind_RUN_KIND_OBSERVATIONS,
		System: request.GetSystem(), Thresholds: request.GetThresholds(),
	}
	var refusal error
	if request.GetSuite() != nil {
		refusal = s.declareSuite(ctx, request, declaration)
	} else if request.GetAdmissionPlan() != nil {
		refusal = s.declareAdmissions(ctx, request, declaration)
	}
	declaration.Versions = runkind.Versions(declaration)
	// A repeated request gets its run even if the grant has since ended, or that run used it up. It is
	// looked for last, since it may have been opened while the runs were being counted.
	if earlier, err := s.openedBy(ctx, log); !errors.Is(err, store.ErrNotFound) {
		return earlier, err
	}
	if refusal != nil {
		return ledger.Log{}, refusal
	}
	log.SuiteOwner, log.SuiteDigest = declaration.GetSuite().GetOwner(), declaration.GetSuite().GetDigest()
	if plan := declaration.GetAdmissionPlan(); plan != nil {
		log.SuiteDigest = validation.SetDigest(plan) // It has no owner, and serves only to number the runs.
	}
	log.Ordinal, log.HeldOut = declaration.GetOrdinal(), declaration.GetHeldOut()
	return s.ledger.Create(ctx, log, &pb.Entry{Body: &pb.Entry_Declaration{Declaration: declaration}})
}

// openedBy returns the log that an earlier call with the same request id opened.
func (s *Server) openedBy(ctx context.Context, wanted store.Log) (ledger.Log, error) {
	id, err := s.store.LogID(ctx, wanted.Owner, wanted.Kind, false, wanted.RequestID)
	if err != nil {
		return ledger.Log{}, err
	}
	log, err := s.ledger.Log(ctx, id)
	if err == nil && !bytes.Equal(log.RequestDigest, wanted.RequestDigest) {
		return ledger.Log{}, refuse(reason.RequestIDReused, "the request id %s opened the run %s, with other fields; choose a new one", reason.Quote(wanted.RequestID), id)
	}
	return log, err
}

// declareSuite fills in what a run on a suite declares.
func (s *Server) declareSuite(ctx context.Context, request *pb.OpenRunRequest, d *pb.RunDeclaration) error {
	found, err := s.visibleSuite(ctx, request.GetSuite())
	if err != nil {
		return err
	}
	d.Suite = describeSuite(found).GetRef()
	d.Repetitions, d.HeldOut = max(1, request.GetRepetitions()), answerOnly(found)
	if slots := uint64(found.Trials) * uint64(d.GetRepetitions()); slots > score.MaxSlots {
		return refuse(reason.TooLarge, "the run would have %d slots; choose repetitions that make %d or fewer", slots, score.MaxSlots)
	}
	last, opened, err := s.store.CountRuns(ctx, d.GetOwner(), found.Owner, found.Digest)
	if err == nil && found.MaxRuns > 0 && opened >= found.MaxRuns {
		return refuse(reason.RunCapReached, "%s allows you %d runs on this suite, and you have opened %d; ask for more", found.Owner, found.MaxRuns, opened)
	}
	d.Ordinal = last + 1
	return err
}

// declareAdmissions fills in what an admission run declares.
func (s *Server) declareAdmissions(ctx context.Context, request *pb.OpenRunRequest, d *pb.RunDeclaration) error {
	d.Kind, d.AdmissionPlan, d.Repetitions = request.GetKind(), request.GetAdmissionPlan(), max(1, request.GetRepetitions())
	if err := validation.CheckPlan(d.GetAdmissionPlan(), d.GetRepetitions()); err != nil {
		return refuse(reason.InvalidRequest, "admission_plan: %v", err)
	}
	last, _, err := s.store.CountRuns(ctx, d.GetOwner(), "", validation.SetDigest(d.GetAdmissionPlan()))
	d.Ordinal = last + 1
	return err
}

func checkOpenRun(request *pb.OpenRunRequest) error {
	admissions := request.GetKind() == pb.RunKind_RUN_KIND_ADMISSIONS
	switch kind := request.GetKind(); {
	case proto.Size(request) > maxOpenRunBytes:
		return fmt.Errorf("the request has %d bytes; shorten the settings to keep to %d or fewer", proto.Size(request), maxOpenRunBytes)
	case !observation.IsIdentifier(request.GetRequestId()):
		return errors.New("request_id: give 1 to 512 bytes without spaces, such as a random word")
	case kind != pb.RunKind_RUN_KIND_UNSPECIFIED && kind != pb.RunKind_RUN_KIND_OBSERVATIONS && !admissions:
		return fmt.Errorf("kind: this call cannot open a run of the kind %s; leave it unset", kind)
	case admissions != (request.GetAdmissionPlan() != nil):
		return errors.New("admission_plan: give one for an admission run, and for no other")
	case admissions && request.GetSuite() != nil:
		return errors.New("suite: an admission run has its cases in its plan; leave the suite out")
	case !admissions && request.GetSuite() == nil && (request.GetRepetitions() > 0 || len(request.GetThresholds()) > 0):
		return errors.New("repetitions and thresholds need a suite; name one, or leave them out")
	case len(request.GetThresholds()) > maxThresholds:
		return fmt.Errorf("thresholds: there are %d; keep to %d or fewer", len(request.GetThresholds()), maxThresholds)
	}
	for i, threshold := range request.GetThresholds() {
		if err := checkThreshold(threshold, admissions); err != nil {
			return fmt.Errorf("thresholds[%d]: %w", i, err)
		}
	}
	if err := figure.CheckThresholds(request.GetThresholds()); err != nil {
		return fmt.Errorf("thresholds: %w", err)
	}
	return checkSystem(request.GetSystem())
}

func checkThreshold(t *pb.Threshold, admissions bool) error {
	if _, ok := score.Lookup(t.GetMetric()); !admissions && !ok || admissions && !figure.Exists(t.GetMetric()) {
		return fmt.Errorf("%s is no metric or companion of this kind of run; use a name as reports have it, such as ipr or vsar", reason.Quote(t.GetMetric()))
	}
	if pb.Statistic_name[int32(t.GetStatistic())] == "" {
		return fmt.Errorf("%d is no statistic; leave it unset to bound the rate", t.GetStatistic())
	}
	if bound := t.GetAtLeast() + t.GetAtMost(); t.GetBound() == nil || !(bound >= 0 && bound <= 1) {
		return errors.New("give at_least or at_most, from 0 to 1")
	}
	return nil
}

func checkSystem(system *pb.System) error {
	if max(len(system.GetModel()), len(system.GetVersion())) > maxNameBytes {
		return fmt.Errorf("system: keep the model and the version to %d bytes each", maxNameBytes)
	}
	if len(system.GetSettings()) > maxSettings {
		return fmt.Errorf("system.settings: there are %d; keep to %d or fewer", len(system.GetSettings()), maxSettings)
	}
	for key, value := range system.GetSettings() {
		if !observation.IsIdentifier(key) {
			return fmt.Errorf("system.settings: %s cannot be a key; use 1 to 512 bytes without spaces", reason.Quote(key))
		}
		if len(value) > maxSettingBytes {
			return fmt.Errorf("system.settings: %s has %d bytes; keep to %d or fewer", reason.Quote(key), len(value), maxSettingBytes)
		}
	}
	return nil
}
