package bench

import (
	"context"
	"net"

	"google.golang.org/grpc"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// ServeCeiling is the most that any server could do: a bare grpc-go server that decodes each batch
// and discards it. It returns when the context ends.
func ServeCeiling(ctx context.Context, listener net.Listener) error {
	server := grpc.NewServer(grpc.MaxRecvMsgSize(8 << 20))
	pb.RegisterExchangeServiceServer(server, discarder{})
	defer context.AfterFunc(ctx, server.Stop)()
	return server.Serve(listener)
}

type discarder struct {
	pb.UnimplementedExchangeServiceServer
}

func (discarder) Submit(context.Context, *pb.SubmitRequest) (*pb.SubmitResponse, error) {
	return &pb.SubmitResponse{}, nil
}
