package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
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
)

// currentVersions are those of a run on a suite, which has them all.
func currentVersions() *pb.Versions {
	return runkind.Versions(&pb.RunDeclaration{Kind: pb.RunKind_RUN_KIND_OBSERVATIONS, Suite: &pb.SuiteRef{}})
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
	declaration, err := runkind.Declare(request)
	if err != nil {
		return ledger.Log{}, refuse(reason.InvalidRequest, "%v", err)
	}
	// Numbered fields in order, and sorted maps, encode alike in every release.
	fields, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	if err != nil {
		return ledger.Log{}, err
	}
	digest := sha256.Sum256(fields)
	log := store.Log{Kind: runLogs, Owner: caller(ctx), RequestID: request.GetRequestId(), RequestDigest: digest[:]}
	log.ID, log.Origin = s.ledger.NewID()
	declaration.RunId, declaration.Origin, declaration.Owner = log.ID, log.Origin, log.Owner
	refusal := s.number(ctx, declaration)
	if refusal == nil && declaration.GetOrdinal() > 0 {
		refusal = s.numberForSystem(ctx, declaration)
	}
	// A repeated request gets its run even if the grant has since ended, or that run used it up. It is
	// looked for last, since it may have been opened while the runs were being counted.
	if earlier, err := s.openedBy(ctx, log); !errors.Is(err, store.ErrNotFound) {
		return earlier, err
	}
	if refusal != nil {
		return ledger.Log{}, refusal
	}
	if err := s.checkReachable(ctx, declaration); err != nil {
		return ledger.Log{}, err
	}
	log.SuiteOwner, log.SuiteDigest = declaration.GetSuite().GetOwner(), runkind.Digest(declaration)
	log.Ordinal, log.HeldOut = declaration.GetOrdinal(), declaration.GetHeldOut()
	return s.ledger.Create(ctx, log, &pb.Entry{Body: &pb.Entry_Declaration{Declaration: declaration}})
}

// checkReachable reads the suite only if there are thresholds to hold against it.
func (s *Server) checkReachable(ctx context.Context, d *pb.RunDeclaration) (err error) {
	if len(d.GetThresholds()) == 0 {
		return nil
	}
	var answered *suite.Suite
	if ref := d.GetSuite(); ref != nil {
		if answered, err = s.loadSuite(ctx, ref.GetOwner(), ref.GetDigest()); err != nil {
			return err
		}
	}
	if err := runkind.CheckReachable(d, answered); err != nil {
		return refuse(reason.InvalidRequest, "%v", err)
	}
	return nil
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

// number gives a run its place among its owner's runs on the same suite or cases, if it has either.
func (s *Server) number(ctx context.Context, d *pb.RunDeclaration) error {
	if d.GetSuite() != nil {
		return s.declareSuite(ctx, d)
	}
	digest := runkind.Digest(d)
	if digest == "" {
		return nil
	}
	last, _, err := s.store.CountRuns(ctx, d.GetOwner(), "", digest)
	d.Ordinal = last + 1
	return err
}

// numberForSystem gives a run that has its ordinal its place among the runs of the same model and version.
// A run opened in between takes that ordinal, so this one is then numbered again.
func (s *Server) numberForSystem(ctx context.Context, d *pb.RunDeclaration) error {
	query := store.LogQuery{Kind: runLogs, Owner: d.GetOwner(), SuiteDigest: runkind.Digest(d), Limit: 256}
	for d.SystemOrdinal = 1; ; {
		page, err := s.store.ListLogs(ctx, query)
		if err != nil {
			return err
		}
		for _, listed := range page {
			var first pb.Entry
			if err := proto.Unmarshal(listed.Log.FirstLeaf, &first); err != nil {
				return fmt.Errorf("%w: entry 0 of %s: %w", ledger.ErrDamaged, listed.Log.ID, err)
			}
			system := first.GetDeclaration().GetSystem()
			if listed.Log.Ordinal > 0 && system.GetModel() == d.GetSystem().GetModel() && system.GetVersion() == d.GetSystem().GetVersion() {
				d.SystemOrdinal++
			}
			query.AfterID = listed.Log.ID
		}
		if len(page) < query.Limit {
			return nil
		}
	}
}

// declareSuite fills in what a run on a suite declares.
func (s *Server) declareSuite(ctx context.Context, d *pb.RunDeclaration) error {
	found, err := s.visibleSuite(ctx, d.GetSuite())
	if err != nil {
		return err
	}
	d.Suite = describeSuite(found).GetRef()
	d.HeldOut = answerOnly(found)
	if fixed := describeSuite(found).GetRepetitions(); d.GetHeldOut() && d.GetRepetitions() != fixed {
		return refuse(reason.HeldOut, "%s has fixed the repetitions of your runs on this suite at %d, not %d; use that number", found.Owner, fixed, d.GetRepetitions())
	}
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

func checkOpenRun(request *pb.OpenRunRequest) error {
	switch {
	case proto.Size(request) > maxOpenRunBytes:
		return fmt.Errorf("the request has %d bytes; shorten the settings to keep to %d or fewer", proto.Size(request), maxOpenRunBytes)
	case !observation.IsIdentifier(request.GetRequestId()):
		return errors.New("request_id: give 1 to 512 bytes without spaces, such as a random word")
	}
	return checkSystem(request.GetSystem())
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
