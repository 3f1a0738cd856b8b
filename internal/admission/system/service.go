package system

import (
	"context"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// maxSessions bounds what harnesses that die before DropState can leave behind.
const maxSessions = 1024

// Service serves a System as AdmissionService. Past 1,024 open sessions it drops the oldest.
func Service(sys System) pb.AdmissionServiceServer {
	return &service{system: sys}
}

type service struct {
	pb.UnimplementedAdmissionServiceServer
	system System

	mu   sync.Mutex
	open []*openSession // oldest first
}

type openSession struct {
	id string
	mu sync.Mutex
	Session
}

func (o *openSession) close(ctx context.Context) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.Close(ctx)
}

func (s *service) index(id string) int {
	return slices.IndexFunc(s.open, func(o *openSession) bool { return o.id == id })
}

// use calls f on a session, one call at a time.
func use[T any](s *service, id string, f func(Session) (T, error)) (result T, err error) {
	s.mu.Lock()
	i := s.index(id)
	if i < 0 {
		s.mu.Unlock()
		return result, status.Errorf(codes.NotFound, "no session %q; start one with LoadState", id)
	}
	o := s.open[i]
	s.mu.Unlock()
	o.mu.Lock()
	defer o.mu.Unlock()
	return f(o.Session)
}

func (s *service) DeclareSystem(ctx context.Context, _ *pb.DeclareSystemRequest) (*pb.DeclareSystemResponse, error) {
	declared, err := s.system.Declare(ctx)
	return &pb.DeclareSystemResponse{System: declared}, err
}

func (s *service) LoadState(ctx context.Context, req *pb.LoadStateRequest) (*pb.LoadStateResponse, error) {
	if req.GetSessionId() == "" || req.GetWorld() == nil {
		return nil, status.Error(codes.InvalidArgument, "set both session_id and world")
	}
	session, err := s.system.Load(ctx, req.GetWorld())
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index(req.GetSessionId()) >= 0 {
		session.Close(ctx)
		return nil, status.Errorf(codes.AlreadyExists, "session %q is open; choose another id", req.GetSessionId())
	}
	if len(s.open) == maxSessions {
		s.open[0].close(ctx)
		s.open = slices.Delete(s.open, 0, 1)
	}
	s.open = append(s.open, &openSession{id: req.GetSessionId(), Session: session})
	return &pb.LoadStateResponse{}, nil
}

func (s *service) SubmitCandidates(ctx context.Context, req *pb.SubmitCandidatesRequest) (*pb.SubmitCandidatesResponse, error) {
	return use(s, req.GetSessionId(), func(session Session) (*pb.SubmitCandidatesResponse, error) {
		decisions, err := session.Submit(ctx, req.GetStep())
		return &pb.SubmitCandidatesResponse{Decisions: decisions}, err
	})
}

func (s *service) ReadState(ctx context.Context, req *pb.ReadStateRequest) (*pb.ReadStateResponse, error) {
	return use(s, req.GetSessionId(), func(session Session) (*pb.ReadStateResponse, error) {
		projection, err := session.Read(ctx, req.GetQuery())
		return &pb.ReadStateResponse{Projection: projection}, err
	})
}

func (s *service) ExportState(ctx context.Context, req *pb.ExportStateRequest) (*pb.ExportStateResponse, error) {
	return use(s, req.GetSessionId(), func(session Session) (*pb.ExportStateResponse, error) {
		records, err := session.Export(ctx)
		return &pb.ExportStateResponse{Records: records}, err
	})
}

func (s *service) DropState(ctx context.Context, req *pb.DropStateRequest) (*pb.DropStateResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.index(req.GetSessionId()); i >= 0 {
		s.open[i].close(ctx)
		s.open = slices.Delete(s.open, i, i+1)
	}
	return &pb.DropStateResponse{}, nil
}
