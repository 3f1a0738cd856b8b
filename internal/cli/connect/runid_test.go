package connect

import (
	"context"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
)

// listing is a store whose list of runs is made up, since real ids are random.
type listing struct {
	grpc.ClientConnInterface
	ids []string
}

func (l listing) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	page, ok := response.(*pb.ListRunsResponse)
	if !ok {
		return l.ClientConnInterface.Invoke(ctx, method, request, response, options...)
	}
	for _, id := range l.ids {
		proto.Merge(page, &pb.ListRunsResponse{Runs: []*pb.Run{{Declaration: &pb.RunDeclaration{RunId: id}}}})
	}
	return nil
}

func TestAPrefixOfTwoRunsNamesNeither(t *testing.T) {
	s := Store{Folder: Folder{Data: command.Optional[string]{Value: t.TempDir(), Given: true}}, As: "local", Missing: Create}
	c, closeStore, err := s.Open(t.Context(), &command.Env{})
	if err != nil {
		t.Fatal(err)
	}
	defer closeStore()
	_, err = RunID(t.Context(), client.New(listing{c.Conn(), []string{"abcd1", "abcd2"}}, client.Options{}), "abcd")
	if err == nil || !strings.Contains(err.Error(), "both abcd1 and abcd2") {
		t.Errorf("got %v", err)
	}
}
