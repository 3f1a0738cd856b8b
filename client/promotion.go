package client

import (
	"context"
	"crypto/rand"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// OpenJournal returns the caller's journal of that name, and opens it if there is none.
func (c *Client) OpenJournal(ctx context.Context, name string) (*pb.OpenJournalResponse, error) {
	return c.promotion.OpenJournal(ctx, &pb.OpenJournalRequest{Name: name})
}

// FindJournal is OpenJournal for a caller that only reads: it creates no journal, and fails with
// RUN_NOT_FOUND if the caller has none of that name.
func (c *Client) FindJournal(ctx context.Context, name string) (*pb.OpenJournalResponse, error) {
	return c.promotion.OpenJournal(ctx, &pb.OpenJournalRequest{Name: name, Existing: true})
}

// SetPolicy puts a policy in force. Like each method that adds a record to a journal, it gives a
// request without a request id a random one, so that a retry cannot add a second record.
func (c *Client) SetPolicy(ctx context.Context, request *pb.SetPolicyRequest) (*pb.JournalEntry, error) {
	return record(ctx, c.promotion.SetPolicy, request)
}

// CiteEvidence makes a run, or an outside digest, evidence.
func (c *Client) CiteEvidence(ctx context.Context, request *pb.CiteEvidenceRequest) (*pb.JournalEntry, error) {
	return record(ctx, c.promotion.CiteEvidence, request)
}

// CiteRun makes a run evidence as it stands now.
func (c *Client) CiteRun(ctx context.Context, journalID, runID string) (*pb.JournalEntry, error) {
	latest, err := c.ledger.GetCheckpoint(ctx, &pb.GetCheckpointRequest{RunId: runID})
	if err != nil {
		return nil, err
	}
	witness := &pb.RunWitness{RunId: runID, Checkpoint: latest.GetCheckpoint()}
	return c.CiteEvidence(ctx, &pb.CiteEvidenceRequest{JournalId: journalID, Witness: &pb.CiteEvidenceRequest_Run{Run: witness}})
}

// Qualify holds evidence against a profile. A FAIL is a result, not an error, and a PASS permits nothing.
func (c *Client) Qualify(ctx context.Context, request *pb.QualifyRequest) (*pb.JournalEntry, error) {
	return record(ctx, c.promotion.Qualify, request)
}

// Authorize asks a journal's policy to permit an action. A denial is a result, not an error.
func (c *Client) Authorize(ctx context.Context, request *pb.AuthorizeRequest) (*pb.JournalEntry, error) {
	return record(ctx, c.promotion.Authorize, request)
}

// StartExecution uses an authorization up. Act only if it returns no error.
func (c *Client) StartExecution(ctx context.Context, request *pb.StartExecutionRequest) (*pb.JournalEntry, error) {
	return record(ctx, c.promotion.StartExecution, request)
}

// FinishExecution records how an execution ended.
func (c *Client) FinishExecution(ctx context.Context, request *pb.FinishExecutionRequest) (*pb.JournalEntry, error) {
	return record(ctx, c.promotion.FinishExecution, request)
}

// Explain returns a journal record, with the records that it depends on and those that depend on it.
func (c *Client) Explain(ctx context.Context, request *pb.ExplainRequest) (*pb.ExplainResponse, error) {
	return c.promotion.Explain(ctx, request)
}

type (
	recordRequest interface {
		proto.Message
		GetRequestId() string
	}
	recordResponse interface{ GetEntry() *pb.JournalEntry }
)

func record[Q recordRequest, A recordResponse](ctx context.Context, call func(context.Context, Q, ...grpc.CallOption) (A, error), request Q) (*pb.JournalEntry, error) {
	if m := request.ProtoReflect(); request.GetRequestId() == "" && m.IsValid() {
		request = proto.CloneOf(request)
		request.ProtoReflect().Set(m.Descriptor().Fields().ByName("request_id"), protoreflect.ValueOfString(rand.Text()))
	}
	response, err := call(ctx, request)
	return response.GetEntry(), err
}
