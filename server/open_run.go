package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/answer"
	"github.com/evidex-protocol/evidex/internal/ledger"
	"github.com/evidex-protocol/evidex/internal/observation"
	"github.com/evidex-protocol/evidex/internal/oracle"
	"github.com/evidex-protocol/evidex/internal/reason"
	"github.com/evidex-protocol/evidex/internal/score"
	"github.com/evidex-protocol/evidex/internal/store"
	"github.com/evidex-protocol/evidex/internal/textrule"
)

// The protocol's limits on a declaration.
const (
	maxOpenRunBytes = 1 << 20
	maxNameBytes    = 1 << 10
	maxSettings     = 64
	maxSettingBytes = 64 << 10
	maxThresholds   = 64
)

func currentVersions() *evidexv1.Versions {
	return &evidexv1.Versions{TextRule: textrule.Version, Extractor: answer.Version, Oracle: oracle.Version, Scorer: score.Version}
}

func (s exchangeService) OpenRun(ctx context.Context, request *evidexv1.OpenRunRequest) (*evidexv1.OpenRunResponse, error) {
	if request.GetKind() == evidexv1.RunKind_RUN_KIND_ADMISSIONS {
		return nil, status.Error(codes.Unimplemented, "this server keeps no admission runs")
	}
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
	return &evidexv1.OpenRunResponse{Run: described}, err
}

func (s *Server) openRun(ctx context.Context, request *evidexv1.OpenRunRequest) (ledger.Log, error) {
	// Numbered fields in order, and sorted maps, encode alike in every release.
	fields, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	if err != nil {
		return ledger.Log{}, err
	}
	digest := sha256.Sum256(fields)
	log := store.Log{Kind: runLogs, Owner: caller(ctx), RequestID: request.GetRequestId(), RequestDigest: digest[:]}
	log.ID, log.Origin = s.ledger.NewID()
	declaration := &evidexv1.RunDeclaration{
		RunId: log.ID, Origin: log.Origin, Owner: log.Owner, Kind: evidexv1.RunKind_RUN_KIND_OBSERVATIONS,
		System: request.GetSystem(), Thresholds: request.GetThresholds(), Versions: &evidexv1.Versions{TextRule: textrule.Version},
	}
	var refusal error
	if request.GetSuite() != nil {
		refusal = s.declareSuite(ctx, request, declaration)
	}
	// A repeated request gets its run even if the grant has since ended, or that run used it up. It is
	// looked for last, since it may have been opened while the runs were being counted.
	if earlier, err := s.openedBy(ctx, log); !errors.Is(err, store.ErrNotFound) {
		return earlier, err
	}
	if refusal != nil {
		return ledger.Log{}, refusal
	}
	log.SuiteOwner, log.SuiteDigest = declaration.GetSuite().GetOwner(), declaration.GetSuite().GetDigest()
	log.Ordinal, log.HeldOut = declaration.GetOrdinal(), declaration.GetHeldOut()
	return s.ledger.Create(ctx, log, &evidexv1.Entry{Body: &evidexv1.Entry_Declaration{Declaration: declaration}})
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
func (s *Server) declareSuite(ctx context.Context, request *evidexv1.OpenRunRequest, d *evidexv1.RunDeclaration) error {
	found, err := s.visibleSuite(ctx, request.GetSuite())
	if err != nil {
		return err
	}
	d.Suite, d.Versions = describeSuite(found).GetRef(), currentVersions()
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

func checkOpenRun(request *evidexv1.OpenRunRequest) error {
	switch kind := request.GetKind(); {
	case proto.Size(request) > maxOpenRunBytes:
		return fmt.Errorf("the request has %d bytes; shorten the settings to keep to %d or fewer", proto.Size(request), maxOpenRunBytes)
	case !observation.IsIdentifier(request.GetRequestId()):
		return errors.New("request_id: give 1 to 512 bytes without spaces, such as a random word")
	case kind != evidexv1.RunKind_RUN_KIND_UNSPECIFIED && kind != evidexv1.RunKind_RUN_KIND_OBSERVATIONS:
		return fmt.Errorf("kind: this call cannot open a run of the kind %s; leave it unset", kind)
	case request.GetAdmissionPlan() != nil:
		return errors.New("admission_plan: only an admission run has one; leave it out")
	case request.GetSuite() == nil && (request.GetRepetitions() > 0 || len(request.GetThresholds()) > 0):
		return errors.New("repetitions and thresholds need a suite; name one, or leave them out")
	case len(request.GetThresholds()) > maxThresholds:
		return fmt.Errorf("thresholds: there are %d; keep to %d or fewer", len(request.GetThresholds()), maxThresholds)
	}
	for i, threshold := range request.GetThresholds() {
		if err := checkThreshold(threshold); err != nil {
			return fmt.Errorf("thresholds[%d]: %w", i, err)
		}
	}
	return checkSystem(request.GetSystem())
}

func checkThreshold(t *evidexv1.Threshold) error {
	if _, ok := score.Lookup(t.GetMetric()); !ok {
		return fmt.Errorf("%s is no metric or companion; use a name as reports have it, such as ipr", reason.Quote(t.GetMetric()))
	}
	if evidexv1.Statistic_name[int32(t.GetStatistic())] == "" {
		return fmt.Errorf("%d is no statistic; leave it unset to bound the rate", t.GetStatistic())
	}
	if bound := t.GetAtLeast() + t.GetAtMost(); t.GetBound() == nil || !(bound >= 0 && bound <= 1) {
		return errors.New("give at_least or at_most, from 0 to 1")
	}
	return nil
}

func checkSystem(system *evidexv1.System) error {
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
