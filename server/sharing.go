package server

import (
	"context"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/principal"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

func (s ledgerService) Share(ctx context.Context, request *pb.ShareRequest) (*pb.ShareResponse, error) {
	resource, r, err := s.ownedResource(ctx, request.GetResource())
	if err != nil {
		return nil, err
	}
	grant := request.GetGrant()
	if err := principal.Check(grant.GetPrincipal()); err != nil {
		return nil, refuse(reason.InvalidRequest, "grant.principal: %v", err)
	}
	switch answer := grant.GetAccess() == pb.Access_ACCESS_ANSWER; {
	case r != nil && r.HeldOut:
		return nil, refuse(reason.HeldOut, "this run answers a held-out suite, so it cannot be shared; the suite's owner can read it already")
	case grant.GetPrincipal() == caller(ctx):
		return nil, refuse(reason.InvalidRequest, "grant.principal: you own this already; name another principal")
	case !answer && grant.GetAccess() != pb.Access_ACCESS_READ:
		return nil, refuse(reason.InvalidRequest, "grant.access: give READ or, for a suite, ANSWER")
	case answer && r != nil:
		return nil, refuse(reason.InvalidRequest, "grant.access: only a suite can be answered; share a run for reading")
	case !answer && (grant.GetMaxRuns() > 0 || grant.GetRepetitions() > 0):
		return nil, refuse(reason.InvalidRequest, "grant: only a grant to answer has max_runs or repetitions; leave them out")
	}
	return &pb.ShareResponse{}, s.store.PutGrant(ctx, resource, store.Grant{
		Principal: grant.GetPrincipal(), Access: int32(grant.GetAccess()), MaxRuns: grant.GetMaxRuns(), Repetitions: grant.GetRepetitions(),
	})
}

func (s ledgerService) Unshare(ctx context.Context, request *pb.UnshareRequest) (*pb.UnshareResponse, error) {
	resource, _, err := s.ownedResource(ctx, request.GetResource())
	if err == nil && storable(request.GetPrincipal()) {
		err = s.store.DeleteGrant(ctx, resource, request.GetPrincipal())
	}
	return &pb.UnshareResponse{}, err
}

func (s ledgerService) ListGrants(ctx context.Context, request *pb.ListGrantsRequest) (*pb.ListGrantsResponse, error) {
	resource, _, err := s.ownedResource(ctx, request.GetResource())
	if err != nil {
		return nil, err
	}
	grants, err := s.store.Grants(ctx, resource)
	response := new(pb.ListGrantsResponse)
	for _, grant := range grants {
		response.Grants = append(response.Grants, &pb.Grant{Principal: grant.Principal, Access: pb.Access(grant.Access), MaxRuns: grant.MaxRuns, Repetitions: grant.Repetitions})
	}
	return response, err
}

// ownedResource resolves a run or suite of the caller's. It also returns the run, if it is one.
func (s *Server) ownedResource(ctx context.Context, resource *pb.Resource) (store.Resource, *run, error) {
	switch kind := resource.GetKind().(type) {
	case *pb.Resource_RunId:
		r, err := s.ownedRun(ctx, kind.RunId)
		if err != nil {
			return store.Resource{}, nil, err
		}
		return store.LogResource(r.Owner, r.ID), r, nil
	case *pb.Resource_Suite:
		found, err := s.visibleSuite(ctx, kind.Suite)
		if err == nil && found.Owner != caller(ctx) {
			err = refuse(reason.NotOwner, "only the suite's owner, %s, decides who has access to it", found.Owner)
		}
		return store.SuiteResource(found.Owner, found.Digest), nil, err
	}
	return store.Resource{}, nil, refuse(reason.InvalidRequest, "resource: name a run or a suite")
}
