package gateway

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
)

const (
	jsonType  = "application/json"
	linesType = "application/x-ndjson"
)

// A Call is one HTTP exchange, as a stream of messages in each direction.
type Call struct {
	ctx      context.Context
	w        http.ResponseWriter
	control  *http.ResponseController
	body     *body
	patience time.Duration

	manyRequests, manyResponses bool
	begun                       bool
}

func newCall(w http.ResponseWriter, r *http.Request, config *Config) *Call {
	c := &Call{ctx: callContext(r), w: w, control: http.NewResponseController(w), patience: config.Patience}
	c.body = &body{source: jsonfile.Text(r.Body), length: r.ContentLength, maxBytes: config.MaxBytes, maxMessages: config.MaxMessages}
	c.expectBody() // net/http drains the body of a call that is refused unread.
	return c
}

func (c *Call) expectBody() { _ = c.control.SetReadDeadline(time.Now().Add(c.patience)) }

// Context has the caller's address, certificates and token where gRPC would put them.
func (c *Call) Context() context.Context { return c.ctx }

// Receive decodes the next request, or returns io.EOF.
func (c *Call) Receive(m proto.Message, meter wiresize.Meter) error {
	read := c.body.only
	if c.manyRequests {
		read = c.body.next
	}
	c.body.meter = offTheClock{c, meter}
	c.expectBody()
	err := read(m)
	if err == nil && !c.manyRequests || err == io.EOF { //nolint:errorlint // The end of a stream is not wrapped.
		_ = c.control.SetReadDeadline(time.Time{})
	}
	return err
}

// offTheClock keeps the time that a message waits for room from counting against its sender.
type offTheClock struct {
	call  *Call
	meter wiresize.Meter
}

func (m offTheClock) Arriving(bytes int) error { return m.wait(m.meter.Arriving, bytes) }
func (m offTheClock) Decoding(cost int) error  { return m.wait(m.meter.Decoding, cost) }

func (m offTheClock) wait(ask func(int) error, amount int) error {
	_ = m.call.control.SetReadDeadline(time.Time{})
	defer m.call.expectBody()
	return ask(amount)
}

// Send writes a response, and calls written before it returns, whether or not that succeeded.
func (c *Call) Send(m proto.Message, written func()) error {
	defer written()
	data, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(m)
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
	return c.write(line)
}

func (c *Call) write(line []byte) error {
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

func (c *Call) begin(code int) {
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
func (c *Call) finish(err error) {
	if err == nil {
		c.begin(http.StatusOK)
	} else {
		code, line := describe(err, c.w.Header())
		c.begin(code)
		_ = c.write(line)
	}
	_ = c.control.SetWriteDeadline(time.Now().Add(c.patience))
}
