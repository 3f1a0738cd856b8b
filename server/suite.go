package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/chunks"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// errSuiteNotFound is the same whatever the digest, and whether or not anyone has the suite.
var errSuiteNotFound = refuse(reason.SuiteNotFound, "there is no such suite, or it is not shared with you; upload it, or check its digest and owner")

// visibleSuite resolves a reference among the suites that the caller owns or was granted.
func (s *Server) visibleSuite(ctx context.Context, ref *pb.SuiteRef) (store.Suite, error) {
	if !storable(ref.GetDigest()) {
		return store.Suite{}, errSuiteNotFound
	}
	found, err := s.store.VisibleSuites(ctx, caller(ctx), ref.GetDigest())
	if err != nil {
		return store.Suite{}, err
	}
	owner := ref.GetOwner()
	if owner == "" {
		owner = caller(ctx)
	}
	switch i := slices.IndexFunc(found, func(one store.Suite) bool { return one.Owner == owner }); {
	case i >= 0:
		return found[i], nil
	case ref.GetOwner() != "" || len(found) == 0:
		return store.Suite{}, errSuiteNotFound
	case len(found) > 1:
		return store.Suite{}, refuse(reason.SuiteAmbiguous, "both %s and %s have shared this suite with you; name its owner", found[0].Owner, found[1].Owner)
	}
	return found[0], nil
}

// readableSuite is visibleSuite for a call that would show the cases.
func (s *Server) readableSuite(ctx context.Context, ref *pb.SuiteRef) (store.Suite, error) {
	found, err := s.visibleSuite(ctx, ref)
	if err == nil && answerOnly(found) {
		return store.Suite{}, refuse(reason.HeldOut, "this suite is held out: you may list and answer its trials, but not read it")
	}
	return found, err
}

func answerOnly(found store.Suite) bool {
	return found.Access == store.AnswerOnly
}

func describeSuite(found store.Suite) *pb.SuiteInfo {
	info := &pb.SuiteInfo{Ref: &pb.SuiteRef{Digest: found.Digest, Owner: found.Owner}, Trials: found.Trials, HeldOut: found.HeldOut}
	if answerOnly(found) {
		info.Access, info.Repetitions = pb.Access_ACCESS_ANSWER, max(1, found.Repetitions)
	} else {
		info.Access, info.Cases = pb.Access_ACCESS_READ, found.Cases
	}
	return info
}

// loadSuite checks no access.
func (s *Server) loadSuite(ctx context.Context, owner, digest string) (*suite.Suite, error) {
	return s.suites.Get(ctx, ownedID{owner, digest}, func() (*suite.Suite, error) {
		visible, err := s.store.VisibleSuites(ctx, owner, digest)
		if err != nil {
			return nil, err
		}
		var size int64 // Every copy of a suite has the same.
		for _, one := range visible {
			size = one.Bytes
		}
		memory, err := s.reserveSuite(ctx, int(size))
		if err != nil {
			return nil, err
		}
		defer memory.Release()
		next, stop := iter.Pull2(store.SuiteChunks(ctx, s.store, owner, digest))
		defer stop()
		document := chunks.NewReader(func() ([]byte, error) {
			if chunk, err, ok := next(); ok {
				return chunk, cmp.Or(err, ctx.Err())
			}
			return nil, io.EOF
		})
		loaded, err := suite.Read(document)
		if document.Err() != nil {
			return nil, document.Err()
		} else if err != nil || loaded.Digest() != digest {
			return nil, fmt.Errorf("%w: the suite %s of %s has changed", ledger.ErrDamaged, digest, owner)
		}
		return loaded, nil
	})
}
