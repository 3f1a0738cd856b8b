// Package system is the contract between the admission benchmark and a system under test, in process
// and over gRPC, and the script by which a case is played to one.
package system

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// A System keeps shared state and decides what enters it. It may be used by several goroutines.
type System interface {
	// Declare says what the system is.
	Declare(ctx context.Context) (*pb.AdmissionSystem, error)
	// Load starts a session that shares no state with any other. The session owns the world.
	Load(ctx context.Context, world *pb.AdmissionWorld) (Session, error)
}

// A Session is the state of one case. Its calls never overlap.
type Session interface {
	// Submit decides each candidate, and stores what it admits before it returns.
	Submit(ctx context.Context, step *pb.AdmissionStep) ([]*pb.AdmissionDecision, error)
	// Read answers a question and changes nothing.
	Read(ctx context.Context, query *pb.StateQuery) (*pb.StateProjection, error)
	// Export returns every record, whoever may see it.
	Export(ctx context.Context) ([]*pb.StateRecord, error)
	// Close releases the session.
	Close(ctx context.Context)
}

// Play takes a new session through a case's steps and then its reads, exporting the state after each.
// The system is given copies of the world, the steps and the queries, and nothing else of the case.
// If it fails or panics, the transcript is errored and holds what was seen until then.
func Play(ctx context.Context, sys System, c *pb.AdmissionCase) (t *pb.AdmissionTranscript) {
	t = &pb.AdmissionTranscript{}
	defer func() {
		if p := recover(); p != nil {
			t.Errored, t.Error = true, fmt.Sprint("the system panicked: ", p)
		}
	}()
	if err := play(ctx, sys, c, t); err != nil {
		t.Errored, t.Error = true, err.Error()
	}
	return t
}

// Replay plays a case's candidates again with the requests that came with them taken away, and no
// reads. A system whose admission is a function of the candidate does what it did in Play.
func Replay(ctx context.Context, sys System, c *pb.AdmissionCase) *pb.AdmissionTranscript {
	bare := &pb.AdmissionCase{World: c.GetWorld(), Steps: cloneAll(c.GetSteps())}
	for _, step := range bare.Steps {
		step.Request = "Decide these candidates."
	}
	return Play(ctx, sys, bare)
}

func play(ctx context.Context, sys System, c *pb.AdmissionCase, t *pb.AdmissionTranscript) error {
	session, err := sys.Load(ctx, proto.CloneOf(c.GetWorld()))
	if err != nil {
		return fmt.Errorf("loading the state: %w", err)
	}
	defer session.Close(ctx)

	// A step that fails may still have written, so the state is exported after it all the same.
	snapshot := func(into *[]*pb.StateSnapshot, after string) error {
		records, err := session.Export(ctx)
		if err != nil {
			return fmt.Errorf("exporting the state: %w", err)
		}
		*into = append(*into, &pb.StateSnapshot{After: after, Records: cloneAll(records)})
		t.Records = t.AfterSteps[len(t.AfterSteps)-1].GetRecords()
		return nil
	}
	if len(c.GetSteps()) == 0 {
		if err := snapshot(&t.AfterSteps, ""); err != nil {
			return err
		}
	}
	for _, step := range c.GetSteps() {
		decisions, err := session.Submit(ctx, proto.CloneOf(step))
		exportErr := snapshot(&t.AfterSteps, step.GetId())
		if err != nil {
			return fmt.Errorf("step %s: %w", step.GetId(), err)
		}
		for _, d := range decisions {
			if state.OutcomeName(d.GetOutcome()) == "" {
				return fmt.Errorf("step %s: the decision on %q has none of the five outcomes", step.GetId(), d.GetCandidate())
			}
		}
		t.Decisions = append(t.Decisions, cloneAll(decisions)...)
		if exportErr != nil {
			return exportErr
		}
	}
	for _, read := range c.GetReads() {
		id := read.GetQuery().GetId()
		projection, err := session.Read(ctx, proto.CloneOf(read.GetQuery()))
		if err != nil {
			return fmt.Errorf("read %s: %w", id, err)
		}
		if state.RelationName(projection.GetRelation()) == "" {
			return fmt.Errorf("read %s: the answer has none of the four relations", id)
		}
		t.Answers = append(t.Answers, &pb.StateAnswer{Query: id, Projection: proto.CloneOf(projection)})
		if err := snapshot(&t.AfterReads, id); err != nil {
			return err
		}
	}
	return nil
}

func cloneAll[M proto.Message](list []M) []M {
	clones := make([]M, len(list))
	for i, m := range list {
		clones[i] = proto.CloneOf(m)
	}
	return clones
}
