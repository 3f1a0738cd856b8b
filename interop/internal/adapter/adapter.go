// Package adapter puts the Go client behind the adapter contract of docs/conformance.md. It is also
// the model for an adapter in another language.
package adapter

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

const maxLine = 32 << 20

type object = map[string]any

type request struct {
	Op          string `json:"op"`
	Address     string `json:"address"`
	Token       string `json:"token"`
	RunID       string `json:"run_id"`
	Model       string `json:"model"`
	Submissions []struct {
		Key         string         `json:"key"`
		Observation jsontext.Value `json:"observation"`
	} `json:"submissions"`
	StartIndex        uint64         `json:"start_index"`
	PublicKeys        []string       `json:"public_keys"`
	EarlierCheckpoint string         `json:"earlier_checkpoint"`
	Observation       jsontext.Value `json:"observation"`
	Data              []byte         `json:"data"`
}

// Serve answers each line of in with one on out, until in ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		reply, err := Answer(ctx, lines.Bytes())
		if err == nil {
			_, err = out.Write(append(reply, '\n'))
		}
		if err != nil {
			return err
		}
	}
	return lines.Err()
}

// Answer returns the reply to one request. What the client fails at is a reply too.
func Answer(ctx context.Context, line []byte) ([]byte, error) {
	var r request
	if err := json.Unmarshal(line, &r); err != nil {
		return nil, fmt.Errorf("the input is not a request of the conformance runner: %w", err)
	}
	reply, err := r.answer(ctx)
	if failed, ok := errors.AsType[*client.Error](err); ok {
		reply = object{"error": object{"code": code.Code(failed.Code).String(), "reason": failed.Reason, "message": failed.Message}}
	} else if err != nil {
		reply = object{"error": object{"message": err.Error()}}
	}
	return json.Marshal(reply, jsontext.AllowInvalidUTF8(true))
}

var calls = map[string]func(*request, context.Context, *client.Client) (object, error){
	"open": (*request).open, "submit": (*request).submit, "list": (*request).list,
	"watch": (*request).watch, "verify": (*request).verify,
}

func (r *request) answer(ctx context.Context) (object, error) {
	switch r.Op {
	case "hello":
		return object{"name": "evidex Go client", "versions": object{"text_rule": textrule.Version}, "features": []string{
			"calls", "retry", "batching", "watch", "verify", "digest", "validate", "validate-binary", "unknown-fields",
		}}, nil
	case "digest":
		return judge(client.UnmarshalObservation(r.Observation))
	case "validate":
		return judge(client.UnmarshalObservation(r.Data))
	case "validate-binary":
		o := &pb.Observation{}
		return judge(o, proto.Unmarshal(r.Data, o))
	}
	call := calls[r.Op]
	if call == nil {
		return nil, fmt.Errorf("no op is named %q", r.Op)
	}
	c, err := client.Dial(r.Address, client.Options{Token: r.Token, Backoff: 10 * time.Millisecond})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return call(r, ctx, c)
}

func judge(o *pb.Observation, err error) (object, error) {
	var digest string
	if err == nil {
		digest, err = client.Validate(o)
	}
	if rejected, ok := errors.AsType[*client.RejectionError](err); ok {
		r := rejected.Rejection
		return object{"reason": r.GetReason(), "field": r.GetField(), "span": object{"start": r.GetSpan().GetStart(), "end": r.GetSpan().GetEnd()}}, nil
	}
	return object{"scoring_digest": digest}, err
}

func (r *request) open(ctx context.Context, c *client.Client) (object, error) {
	run, err := c.OpenRun(ctx, &pb.OpenRunRequest{System: &pb.System{Model: r.Model}})
	return object{"run_id": run.GetDeclaration().GetRunId()}, err
}

func (r *request) submit(ctx context.Context, c *client.Client) (object, error) {
	var submissions []*pb.Submission
	for _, given := range r.Submissions {
		o, err := client.UnmarshalObservation(given.Observation)
		if err != nil {
			return nil, err
		}
		s := client.Observed(o)
		if given.Key != "" {
			s.Target = &pb.Submission_Key{Key: given.Key}
		}
		submissions = append(submissions, s)
	}
	results, err := c.Submit(ctx, r.RunID, submissions...)
	var replies []object
	for _, result := range results {
		replies = append(replies, object{
			"verdict": verdict(result), "index": result.GetIndex(), "duplicate": result.GetDuplicate(), "scoring_digest": result.GetScoringDigest(),
			"reason": result.GetRejection().GetReason(), "field": result.GetRejection().GetField(),
		})
	}
	return object{"results": replies}, err
}

func verdict(result *pb.SubmissionResult) string {
	return strings.ToLower(strings.TrimPrefix(result.GetVerdict().String(), "VERDICT_"))
}

func (r *request) list(ctx context.Context, c *client.Client) (object, error) {
	var replies []object
	for stored, err := range c.Submissions(ctx, r.RunID, 0) {
		if err != nil {
			return nil, err
		}
		reply := object{"index": stored.GetResult().GetIndex(), "key": stored.GetSubmission().GetKey(), "verdict": verdict(stored.GetResult())}
		if stored.GetResult().GetVerdict() == pb.Verdict_VERDICT_ACCEPTED {
			plain, err := client.MarshalObservation(stored.GetSubmission().GetObservation())
			if err != nil {
				return nil, err
			}
			reply["observation"] = jsontext.Value(plain)
		}
		replies = append(replies, reply)
	}
	return object{"submissions": replies}, nil
}

func (r *request) watch(ctx context.Context, c *client.Client) (object, error) {
	var indexes []uint64
	for entry, err := range c.Watch(ctx, r.RunID, r.StartIndex) {
		if err != nil {
			return nil, err
		}
		indexes = append(indexes, entry.GetIndex())
	}
	return object{"indexes": indexes}, nil
}

func (r *request) verify(ctx context.Context, c *client.Client) (object, error) {
	head, err := c.Verify(ctx, r.RunID, client.Trust{Keys: r.PublicKeys, Earlier: r.EarlierCheckpoint})
	return object{"size": head.Size}, err
}
