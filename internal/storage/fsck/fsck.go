// Package fsck checks everything in a store against the hashes and signatures that cover it.
package fsck

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Result counts what was checked, and says what is wrong with it.
type Result struct {
	Format      int64    `json:"format"`
	Logs        int      `json:"logs"`
	Entries     uint64   `json:"entries"`
	Checkpoints int      `json:"checkpoints"`
	Suites      int      `json:"suites"`
	Problems    []string `json:"problems"`
}

// Check reads the whole store, which may be in use, and changes nothing. It goes on after a problem.
func Check(ctx context.Context, db *store.DB) (r Result, err error) {
	if r.Format, err = db.Format(ctx); err != nil {
		return r, err
	}
	if r.Problems, err = db.CheckFile(ctx); err != nil {
		r.Problems = []string{fmt.Sprint("the database file: ", err)}
	}
	if _, err := db.Identity(ctx); errors.Is(err, store.ErrNotFound) {
		if hasTokens, err := db.HasTokens(ctx); err == nil && !hasTokens {
			r.Problems = append(r.Problems, "the store has no key and no token: it was never used, or it is a backup that did not finish")
		}
	}
	suites, err := r.checkSuites(ctx, db)
	if err != nil {
		return r, err
	}
	for after := ""; ; {
		logs, err := db.ListLogs(ctx, store.LogQuery{AfterID: after, Limit: 32})
		if err != nil || len(logs) == 0 {
			return r, err
		}
		// The keys are read after the heads, so that none which signed one is missed.
		identity, err := db.Identity(ctx)
		if err != nil {
			return r, err
		}
		for _, listed := range logs {
			log := ledger.Log{Log: listed.Log, Head: listed.Head}
			if err := r.checkLog(ctx, db, log, identity.PublicKeys, suites); err != nil {
				return r, err
			}
			after = log.ID
		}
	}
}

func (r *Result) checkLog(ctx context.Context, db *store.DB, log ledger.Log, keys []string, suites map[store.Resource]bool) error {
	checkpoints, err := ledger.Check(ctx, db, log, keys)
	r.Logs, r.Entries, r.Checkpoints = r.Logs+1, r.Entries+log.Size, r.Checkpoints+checkpoints
	if errors.Is(err, ledger.ErrDamaged) {
		r.Problems, err = append(r.Problems, fmt.Sprintf("run %s of %s: %v", log.Origin, log.Owner, err)), nil
	}
	if log.SuiteOwner != "" && !suites[store.SuiteResource(log.SuiteOwner, log.SuiteDigest)] {
		if _, err := db.SuiteChunk(ctx, log.SuiteOwner, log.SuiteDigest, 0); errors.Is(err, store.ErrNotFound) { // It may be newer than the list.
			r.Problems = append(r.Problems, fmt.Sprintf("run %s of %s: its suite %s is missing", log.Origin, log.Owner, log.SuiteDigest))
		}
	}
	return err
}

// checkSuites returns the suites that it has checked.
func (r *Result) checkSuites(ctx context.Context, db *store.DB) (map[store.Resource]bool, error) {
	suites, err := db.AllSuites(ctx)
	checked := map[store.Resource]bool{}
	for _, s := range suites {
		digest := sha256.New()
		for chunk, err := range store.SuiteChunks(ctx, db, s.Owner, s.Digest) {
			if err != nil {
				return nil, err
			}
			digest.Write(chunk)
		}
		if hex.EncodeToString(digest.Sum(nil)) != s.Digest {
			r.Problems = append(r.Problems, fmt.Sprintf("suite %s of %s: its document does not have that digest", s.Digest, s.Owner))
		}
		checked[store.SuiteResource(s.Owner, s.Digest)] = true
	}
	r.Suites = len(suites)
	return checked, err
}
