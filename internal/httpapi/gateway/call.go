package gateway

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const (
	jsonType  = "application/json"
	linesType = "application/x-ndjson"
)

// A call is one HTTP exchange, as a grpc.ServerStream.
type call struct {
	ctx      context.Context
	w        http.ResponseWriter
	control  *http.ResponseController
	body     *body
	patience time.Duration

	manyRequests, manyResponses bool

	// An interceptor may give up on a message that is under way. The lock, which a deadline frees, keeps
	// that message from outliving the exchange.
	mu             sync.Mutex
	begun, settled bool
}

func newCall(ctx context.Context, w http.ResponseWriter, r io.Reader, config *Config) *call {
	c := &call{ctx: ctx, w: w, control: http.NewResponseController(w), body: newBody(r, config.MaxBytes, config.MaxMessages), patience: config.Patience}
	// net/http drains the body of a call that is refused unread.
	_ = c.control.SetReadDeadline(time.Now().Add(c.patience))
	return c
}

func (c *call) Context() context.Context   { return c.ctx }
func (*call) SetHeader(metadata.MD) error  { return nil }
func (*call) SendHeader(metadata.MD) error { return nil }
func (*call) SetTrailer(metadata.MD)       {}

func (c *call) RecvMsg(m any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.settled {
		return context.Canceled
	}
	read := c.body.only
	if c.manyRequests {
		read = c.body.next
	}
	_ = c.control.SetReadDeadline(time.Now().Add(c.patience))
	err := read(m.(proto.Message))
	if err == nil && !c.manyRequests || err == io.EOF { //nolint:errorlint // The end of a stream is not wrapped.
		_ = c.control.SetReadDeadline(time.Time{})
	}
	return err
}

func (c *call) SendMsg(m any) error {
	data, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(m.(proto.Message))
	if err != nil {
		return err
	}
	if c.manyResponses {
		data = append(append([]byte(`{"result":`), data...), '}')
	}
	// protojson varies its spaces on purpose.
	line := jsontext.Value(data)
	if err := line.Compact(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.settled {
		return context.Canceled
	}
	return c.write(line)
}

func (c *call) write(line []byte) error {
	c.begin(http.StatusOK)
	_ = c.control.SetWriteDeadline(time.Now().Add(c.patience))
	_, err := c.w.Write(line)
	if err == nil {
		_, err = io.WriteString(c.w, "\n")
	}
	if err == nil && c.manyResponses {
		err = c.control.Flush()
	}
	if err != nil {
		return context.Canceled // The caller has gone, which is no fault of the server's.
	}
	// In HTTP/2 a deadline would end the stream even while it has nothing to say.
	_ = c.control.SetWriteDeadline(time.Time{})
	return nil
}

func (c *call) begin(code int) {
	if c.begun {
		return
	}
	c.begun = true
	c.w.Header().Set("Content-Type", jsonType)
	if c.manyResponses && code == http.StatusOK {
		c.w.Header().Set("Content-Type", linesType)
	}
	c.w.WriteHeader(code)
}

// finish ends the exchange. An error is the whole response, or the last line of a stream that has begun.
func (c *call) finish(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settled = true
	if err == nil {
		c.begin(http.StatusOK)
	} else {
		code, line := describe(err, c.w.Header())
		c.begin(code)
		_ = c.write(line)
	}
	_ = c.control.SetWriteDeadline(time.Now().Add(c.patience))
}
