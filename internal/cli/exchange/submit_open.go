package exchange

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
)

// openRun returns the run for these files: the one that the same command opened before, however that
// ended, or else a new one. It names the run at once, since the command may be killed before its summary.
func (o *submitOptions) openRun(ctx context.Context, env *command.Env, c *client.Client, opening evidence.Opening, paths []string) (*pb.Run, error) {
	request, err := opening.Request(ctx, c)
	if err == nil && !o.new {
		request.RequestId, err = o.requestID(ctx, request, paths)
	}
	if err != nil {
		return nil, err
	}
	run, err := evidence.OpenOnce(ctx, c, request)
	if err == nil {
		noteRun(env, run)
	}
	return run, err
}

func noteRun(env *command.Env, run *pb.Run) {
	if id := run.GetDeclaration().GetRunId(); run.GetSize() > 1 {
		env.Notef("sending to run %s, which the same command opened before; --new opens another\n", id)
	} else {
		env.Notef("sending to run %s\n", id)
	}
}

// requestID follows from the request, the flags that change what is sent and the files' content, and
// not their names. It is empty if one of them is a pipe, which cannot be read ahead.
func (o *submitOptions) requestID(ctx context.Context, request *pb.OpenRunRequest, paths []string) (string, error) {
	fields, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	if err != nil {
		return "", err
	}
	all := sha256.New()
	all.Write(fields)
	fmt.Fprint(all, o.dropExplanation, o.strictText)
	for _, path := range paths {
		if path == answerfile.Stdin {
			return "", nil
		}
		if info, err := os.Stat(path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return "", err
		} else if info.IsDir() {
			path += string(filepath.Separator) // So that a link to a folder is walked too.
		}
		err := filepath.WalkDir(path, func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return addFile(ctx, all, path)
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("submit-%x", all.Sum(nil)), nil
}

// addFile writes the digest of a regular file, and nothing for anything else.
func addFile(ctx context.Context, to io.Writer, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || ctx.Err() != nil {
		return ctx.Err()
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	digest := sha256.New()
	if _, err = io.Copy(digest, file); err == nil {
		_, err = to.Write(digest.Sum(nil))
	}
	return err
}
