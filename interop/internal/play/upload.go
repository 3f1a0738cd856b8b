package play

import (
	"context"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

func init() { checks["upload"] = checkUpload }

// checkUpload uploads a `document` with spaces after it up to `bytes`, and yields the response or the
// status. The chunks of spaces share their memory, so it can pass a limit that no message could.
func checkUpload(ctx context.Context, p *Player, with tree.Map) (any, []string, error) {
	const chunkBytes, maxBytes = 1 << 20, 1 << 30
	size, _ := with["bytes"].(float64)
	if size > maxBytes {
		return nil, nil, tree.ErrTooLarge
	}
	method, err := wire.Method("UploadSuite")
	if err != nil {
		return nil, nil, err
	}
	document := asString(with["document"])
	spaces := max(0, int(size)-len(document))
	call := proxy.Call{Method: method, Token: p.token()}
	for i, chunk := range []string{document + strings.Repeat(" ", spaces%chunkBytes), strings.Repeat(" ", chunkBytes)} {
		request, err := wire.Encode(method.Input(), tree.Map{"chunk": chunk})
		if err != nil {
			return nil, nil, err
		}
		for range []int{1, spaces / chunkBytes}[i] {
			call.Requests = append(call.Requests, request)
		}
	}
	var result any
	if err := p.target.Server(ctx, call, func(response proto.Message) error { result = wire.Decode(response); return nil }); err != nil {
		result = wire.DecodeStatus(err)
	}
	return result, nil, nil
}
