package system

import (
	"context"
	"crypto/rand"

	"google.golang.org/grpc"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Remote returns the system that serves AdmissionService on conn, which sets each call's deadline.
func Remote(conn grpc.ClientConnInterface) System {
	return remote{pb.NewAdmissionServiceClient(conn)}
}

type remote struct {
	client pb.AdmissionServiceClient
}

func (r remote) Declare(ctx context.Context) (*pb.AdmissionSystem, error) {
	resp, err := r.client.DeclareSystem(ctx, &pb.DeclareSystemRequest{})
	return resp.GetSystem(), err
}

func (r remote) Load(ctx context.Context, world *pb.AdmissionWorld) (Session, error) {
	id := rand.Text()
	if _, err := r.client.LoadState(ctx, &pb.LoadStateRequest{SessionId: id, World: world}); err != nil {
		return nil, err
	}
	return remoteSession{r.client, id}, nil
}

type remoteSession struct {
	client pb.AdmissionServiceClient
	id     string
}

func (s remoteSession) Submit(ctx context.Context, step *pb.AdmissionStep) ([]*pb.AdmissionDecision, error) {
	resp, err := s.client.SubmitCandidates(ctx, &pb.SubmitCandidatesRequest{SessionId: s.id, Step: step})
	return resp.GetDecisions(), err
}

func (s remoteSession) Read(ctx context.Context, query *pb.StateQuery) (*pb.StateProjection, error) {
	resp, err := s.client.ReadState(ctx, &pb.ReadStateRequest{SessionId: s.id, Query: query})
	return resp.GetProjection(), err
}

func (s remoteSession) Export(ctx context.Context) ([]*pb.StateRecord, error) {
	resp, err := s.client.ExportState(ctx, &pb.ExportStateRequest{SessionId: s.id})
	return resp.GetRecords(), err
}

func (s remoteSession) Close(ctx context.Context) {
	_, _ = s.client.DropState(ctx, &pb.DropStateRequest{SessionId: s.id}) // DropState is optional.
}
