package system

import (
	"context"
	"crypto/rand"

	"google.golang.org/grpc"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Remote returns the system that serves AdmissionService on conn, which sets each call's deadline.
func Remote(conn grpc.ClientConnInterface) System {
	return remote{evidexv1.NewAdmissionServiceClient(conn)}
}

type remote struct {
	client evidexv1.AdmissionServiceClient
}

func (r remote) Declare(ctx context.Context) (*evidexv1.AdmissionSystem, error) {
	resp, err := r.client.DeclareSystem(ctx, &evidexv1.DeclareSystemRequest{})
	return resp.GetSystem(), err
}

func (r remote) Load(ctx context.Context, world *evidexv1.AdmissionWorld) (Session, error) {
	id := rand.Text()
	if _, err := r.client.LoadState(ctx, &evidexv1.LoadStateRequest{SessionId: id, World: world}); err != nil {
		return nil, err
	}
	return remoteSession{r.client, id}, nil
}

type remoteSession struct {
	client evidexv1.AdmissionServiceClient
	id     string
}

func (s remoteSession) Submit(ctx context.Context, step *evidexv1.AdmissionStep) ([]*evidexv1.AdmissionDecision, error) {
	resp, err := s.client.SubmitCandidates(ctx, &evidexv1.SubmitCandidatesRequest{SessionId: s.id, Step: step})
	return resp.GetDecisions(), err
}

func (s remoteSession) Read(ctx context.Context, query *evidexv1.StateQuery) (*evidexv1.StateProjection, error) {
	resp, err := s.client.ReadState(ctx, &evidexv1.ReadStateRequest{SessionId: s.id, Query: query})
	return resp.GetProjection(), err
}

func (s remoteSession) Export(ctx context.Context) ([]*evidexv1.StateRecord, error) {
	resp, err := s.client.ExportState(ctx, &evidexv1.ExportStateRequest{SessionId: s.id})
	return resp.GetRecords(), err
}

func (s remoteSession) Close(ctx context.Context) {
	_, _ = s.client.DropState(ctx, &evidexv1.DropStateRequest{SessionId: s.id}) // DropState is optional.
}
