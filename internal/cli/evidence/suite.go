package evidence

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"regexp"
	"strings"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/spool"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

var suiteName = regexp.MustCompile(`^(?:([A-Za-z0-9][\w.@-]*)/)?(?:sha256:)?([0-9a-fA-F]{64})$`)

// ParseSuiteRef reads DIGEST or OWNER/DIGEST, and returns nil for anything else.
func ParseSuiteRef(name string) *pb.SuiteRef {
	match := suiteName.FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	return &pb.SuiteRef{Owner: match[1], Digest: strings.ToLower(match[2])}
}

// ResolveSuite turns a digest or a file into a suite of the store's, uploading a file that it lacks.
func ResolveSuite(ctx context.Context, c *client.Client, name string) (*pb.SuiteRef, error) {
	if ref := ParseSuiteRef(name); ref != nil {
		return ref, nil
	}
	s, err := ReadSuiteFile(name)
	if err != nil {
		return nil, err
	}
	if info, err := c.Suite(ctx, &pb.SuiteRef{Digest: s.Digest()}); err == nil {
		return info.GetRef(), nil
	}
	info, err := UploadSuite(ctx, c, s)
	return info.GetRef(), err
}

// UploadSuite sends a suite by way of a file. A caller that is done with the suite thereby frees it
// before a server in this process parses its own.
func UploadSuite(ctx context.Context, c *client.Client, s *suite.Suite) (*pb.SuiteInfo, error) {
	if s.Size() > suite.MaxBytes {
		return nil, suite.ErrTooLarge
	}
	file, err := spool.New("", 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := s.WriteTo(file); err != nil {
		return nil, err
	}
	return c.UploadSuiteFrom(ctx, file.Open)
}

// ReadSuiteFile reads a suite, and says how to make one if the file is missing.
func ReadSuiteFile(path string) (*suite.Suite, error) {
	s, err := casefile.ReadSuite(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the suite %q is neither a file nor a digest; make one with 'evidex suite build'", path)
	}
	return s, err
}

// loadSuite reads a suite from a file or, given a digest, from the store.
func loadSuite(ctx context.Context, env *command.Env, from *connect.Store, name string) (*suite.Suite, error) {
	ref := ParseSuiteRef(name)
	if ref == nil {
		return ReadSuiteFile(name)
	}
	c, closeStore, err := from.Open(ctx, env)
	if err != nil {
		return nil, err
	}
	defer closeStore()
	return downloadSuite(ctx, c, ref)
}

func downloadSuite(ctx context.Context, c *client.Client, ref *pb.SuiteRef) (*suite.Suite, error) {
	document, err := c.DownloadSuite(ctx, ref)
	if err != nil {
		return nil, err
	}
	return suite.Parse(document)
}

// LoadTrials returns the trials of a suite file, or of a suite of the store's, which is called only
// once they are drawn. Unlike loadSuite, it works for a principal that may only answer.
func LoadTrials(ctx context.Context, c *client.Client, name string) (iter.Seq2[*pb.Trial, error], *pb.SuiteRef, error) {
	if ref := ParseSuiteRef(name); ref != nil {
		return c.Trials(ctx, ref), ref, nil
	}
	s, err := ReadSuiteFile(name)
	if err != nil {
		return nil, nil, err
	}
	return func(yield func(*pb.Trial, error) bool) {
		for _, t := range s.Trials() {
			if !yield(t.Proto(), nil) {
				return
			}
		}
	}, &pb.SuiteRef{Digest: s.Digest()}, nil
}
