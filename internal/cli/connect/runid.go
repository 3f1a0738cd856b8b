package connect

import (
	"context"
	"fmt"
	"strings"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

const (
	latest = "latest"
	// minPrefix keeps a stray letter from naming a run.
	minPrefix = 4
)

// FindRun returns the run that a user's name for it means: its id, the start of its id, or "latest".
// The latest is the caller's newest, opened or imported, so that nobody can change what the word means
// by sharing a run. Only for a caller that has none is it the newest that was shared.
func FindRun(ctx context.Context, c *client.Client, name string) (*pb.Run, error) {
	return find(ctx, c, name, false)
}

// RunID is FindRun for a caller that needs only the id.
func RunID(ctx context.Context, c *client.Client, name string) (string, error) {
	run, err := FindRun(ctx, c, name)
	return run.GetDeclaration().GetRunId(), err
}

// JournalID is RunID with "latest" meaning a journal.
func JournalID(ctx context.Context, c *client.Client, name string) (string, error) {
	run, err := find(ctx, c, name, true)
	return run.GetDeclaration().GetRunId(), err
}

func find(ctx context.Context, c *client.Client, name string, journal bool) (*pb.Run, error) {
	if name == latest {
		return findLatest(ctx, c, journal)
	}
	run, missing := c.Run(ctx, name)
	if client.ReasonOf(missing) != reason.RunNotFound || len(name) < minPrefix {
		return run, missing
	}
	found := ""
	for run, err := range c.Runs(ctx) {
		if err != nil {
			return nil, err
		}
		switch id := run.GetDeclaration().GetRunId(); {
		case !strings.HasPrefix(id, name):
		case found != "" && found != id:
			return nil, fmt.Errorf("both %s and %s start with %s; give more of the id", found, id, name)
		default:
			found = id
		}
	}
	if found == "" {
		return nil, missing
	}
	return c.Run(ctx, found) // Of several copies of one run, the server picks.
}

func findLatest(ctx context.Context, c *client.Client, journal bool) (*pb.Run, error) {
	capabilities, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	var own, shared *pb.Run
	for run, err := range c.Runs(ctx) {
		switch {
		case err != nil:
			return nil, err
		case runkind.IsJournal(run.GetDeclaration()) != journal:
		case Holder(run) == capabilities.GetPrincipal():
			own = run
		default:
			shared = run
		}
	}
	switch {
	case own != nil:
		return own, nil
	case shared != nil:
		return shared, nil
	}
	return nil, fmt.Errorf("nothing is the latest, since %s can see none yet; see 'evidex runs'", capabilities.GetPrincipal())
}

// Holder returns the principal of this store that a run belongs to: for a copy, whoever imported it.
func Holder(run *pb.Run) string {
	if run.GetImported() != nil {
		return run.GetImported().GetImporter()
	}
	return run.GetDeclaration().GetOwner()
}
