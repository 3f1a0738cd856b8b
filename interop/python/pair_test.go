package python_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/interop"
)

// A pair is the two servers, which get the same calls from the same principals. Tests know a run by
// the id that the reference server gave it.
type pair struct {
	reference, second *grpc.ClientConn
	principals        []string
	tokens            map[string]string
	// secondIDs and referenceIDs translate run ids to the second server's, and back.
	secondIDs, referenceIDs map[string]string
	// seen counts the verdicts, reasons and statuses that were compared.
	seen map[string]int
}

func startPair(t *testing.T) *pair {
	t.Helper()
	serve := exec.CommandContext(t.Context(), command(t))
	target, stop, err := interop.StartReference(t.Context())
	must(t, err)
	t.Cleanup(stop)
	p := &pair{
		reference: dial(t, target.Address), seen: map[string]int{},
		tokens: map[string]string{}, secondIDs: map[string]string{}, referenceIDs: map[string]string{},
	}
	var tokens []string
	for _, token := range target.Tokens {
		capabilities, err := pb.NewExchangeServiceClient(p.reference).GetCapabilities(bearer(t.Context(), token), nil)
		must(t, err)
		name := capabilities.GetPrincipal()
		p.principals, p.tokens[name], tokens = append(p.principals, name), token, append(tokens, name+"="+token)
	}

	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	serve.Env = append(os.Environ(),
		"EVIDEX_CONFORMANCE_ADDR="+free.Addr().String(), "EVIDEX_CONFORMANCE_TOKENS="+strings.Join(tokens, ","))
	serve.Stderr = os.Stderr
	must(t, serve.Start())
	t.Cleanup(func() { _ = serve.Wait() }) // The end of the test's context kills it.
	p.second = dial(t, free.Addr().String())
	ctx, cancel := context.WithTimeout(bearer(t.Context(), target.Tokens[0]), interop.DefaultStartTimeout)
	defer cancel()
	_, err = pb.NewExchangeServiceClient(p.second).GetCapabilities(ctx, nil, grpc.WaitForReady(true))
	must(t, err)
	return p
}

func dial(t *testing.T, address string) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func bearer(ctx context.Context, token string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An outcome is a call's response, with every page or part of a stream, or else its status and reason.
type outcome struct {
	Response proto.Message
	Failure  string
}

// both makes a call on each server, and leaves out of the outcomes what the protocol lets them choose.
func (p *pair) both(t *testing.T, principal string, request proto.Message) (reference, second outcome) {
	t.Helper()
	ctx, cancel := context.WithTimeout(bearer(t.Context(), p.tokens[principal]), time.Minute)
	defer cancel()
	translated := proto.Clone(request)
	renameRuns(translated, p.secondIDs)
	var wait sync.WaitGroup
	wait.Go(func() { second = call(ctx, p.second, translated) })
	reference = call(ctx, p.reference, proto.Clone(request))
	wait.Wait()

	if a, ok := reference.Response.(*pb.OpenRunResponse); ok {
		if b, ok := second.Response.(*pb.OpenRunResponse); ok {
			id, secondID := a.GetRun().GetDeclaration().GetRunId(), b.GetRun().GetDeclaration().GetRunId()
			if p.secondIDs[id] == "" && p.referenceIDs[secondID] == "" {
				p.secondIDs[id], p.referenceIDs[secondID] = secondID, id
			}
		}
	}
	if reference.Response != nil {
		scrub(t, reference.Response, nil)
		p.count(reference.Response)
	}
	if second.Response != nil {
		scrub(t, second.Response, p.referenceIDs)
	}
	p.seen[reference.Failure]++
	return reference, second
}

// agree ends the test unless the servers agree on a call. It returns the response, if there is one.
func (p *pair) agree(t *testing.T, principal string, request proto.Message) proto.Message {
	t.Helper()
	reference, second := p.both(t, principal, request)
	if !same(t, request, reference, second) {
		t.FailNow()
	}
	return reference.Response
}

// same reports a difference between what the two servers made of the input. Intervals may differ by 1e-9.
func same(t *testing.T, input proto.Message, reference, second outcome) bool {
	t.Helper()
	if reference.Failure == second.Failure && proto.Equal(reference.Response, second.Response) {
		return true
	}
	diff := cmp.Diff(reference, second, protocmp.Transform(), cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateNaNs())
	if diff != "" {
		t.Errorf("%s {%.3000s}\n-reference +second:\n%.3000s", proto.MessageName(input), prototext.MarshalOptions{}.Format(input), diff)
	}
	return diff == ""
}

// call finds the method that takes the request, and follows its stream or pages to the end.
func call(ctx context.Context, conn *grpc.ClientConn, request proto.Message) outcome {
	in := request.ProtoReflect()
	service := in.Descriptor().ParentFile().Services().Get(0)
	method := service.Methods().ByName(protoreflect.Name(strings.TrimSuffix(string(in.Descriptor().Name()), "Request")))
	kind, err := protoregistry.GlobalTypes.FindMessageByName(method.Output().FullName())
	if err != nil {
		return failed(err)
	}
	whole := kind.New()
	for {
		stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true},
			fmt.Sprintf("/%s/%s", service.FullName(), method.Name()))
		if err != nil {
			return failed(err)
		}
		_, _ = stream.SendMsg(request), stream.CloseSend() // RecvMsg reports what went wrong.
		for {
			part := kind.New().Interface()
			if err := stream.RecvMsg(part); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return failed(err)
			}
			if download, ok := part.(*pb.DownloadSuiteResponse); ok {
				download.Chunk = append(whole.Interface().(*pb.DownloadSuiteResponse).GetChunk(), download.GetChunk()...)
			}
			proto.Merge(whole.Interface(), part)
		}
		next := whole.Descriptor().Fields().ByName("next_page_token")
		if next == nil || !whole.Has(next) {
			return outcome{Response: whole.Interface()}
		}
		in.Set(in.Descriptor().Fields().ByName("page_token"), whole.Get(next))
		whole.Clear(next)
	}
}

func failed(err error) outcome {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return outcome{Failure: status.Code(err).String() + " " + info.GetReason()}
		}
	}
	return outcome{Failure: err.Error()}
}

// messages returns m and every message within it, in an order that is the same each time.
func messages(m protoreflect.Message) []protoreflect.Message {
	all := []protoreflect.Message{m}
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		switch field := fields.Get(i); {
		case field.Message() == nil || field.IsMap() || !m.Has(field):
		case field.IsList():
			for j := range m.Get(field).List().Len() {
				all = append(all, messages(m.Get(field).List().Get(j).Message())...)
			}
		default:
			all = append(all, messages(m.Get(field).Message())...)
		}
	}
	return all
}

func renameRuns(root proto.Message, ids map[string]string) {
	for _, m := range messages(root.ProtoReflect()) {
		if field := m.Descriptor().Fields().ByName("run_id"); field != nil && ids[m.Get(field).String()] != "" {
			m.Set(field, protoreflect.ValueOfString(ids[m.Get(field).String()]))
		}
	}
}

// scrub clears wording, times and whatever depends on random bytes, and serializes leaves and texts
// again, so that equal messages have equal bytes.
func scrub(t *testing.T, root proto.Message, ids map[string]string) {
	t.Helper()
	again := func(data []byte, m proto.Message) []byte {
		must(t, proto.Unmarshal(data, m))
		scrub(t, m, ids)
		return []byte(prototext.MarshalOptions{EmitUnknown: true, Multiline: true}.Format(m))
	}
	renameRuns(root, ids)
	for _, m := range messages(root.ProtoReflect()) {
		for _, name := range []protoreflect.Name{"checkpoint", "origin", "opened_at", "recorded_at", "text_digest", "sha256"} {
			if field := m.Descriptor().Fields().ByName(name); field != nil {
				m.Clear(field)
			}
		}
		switch m := m.Interface().(type) {
		case *pb.Rejection:
			m.Message = ""
			if m.GetReason() == "INVALID_JSON" || m.GetReason() == "DUPLICATE_KEY" {
				m.Reason, m.Field = "INVALID_JSON", "" // Where both apply, either may be given.
			}
		case *pb.SubmissionRecord:
			m.Reason = strings.Replace(m.GetReason(), "DUPLICATE_KEY", "INVALID_JSON", 1)
			m.Cause = strings.Replace(m.GetCause(), "duplicate_key", "invalid_json", 1)
		case *pb.SlotCounts:
			if n := m.GetMalformed()["duplicate_key"]; n > 0 {
				m.Malformed["invalid_json"] += n
				delete(m.Malformed, "duplicate_key")
			}
		case *pb.LogEntry:
			m.Leaf, m.Text, m.Salt = again(m.GetLeaf(), new(pb.Entry)), again(m.GetText(), new(pb.EntryText)), make([]byte, len(m.GetSalt()))
		case *pb.EntryText:
			if rejected, ok := m.GetContent().(*pb.EntryText_Rejected); ok {
				rejected.Rejected = again(rejected.Rejected, new(pb.Submission))
			}
		}
	}
}

func (p *pair) count(response proto.Message) {
	note := func(outcome string, rejection *pb.Rejection) {
		p.seen[strings.TrimSpace(outcome+" "+rejection.GetReason())]++
	}
	switch response := response.(type) {
	case *pb.ValidateResponse:
		for _, result := range response.GetResults() {
			note(string(result.ProtoReflect().WhichOneof(result.ProtoReflect().Descriptor().Oneofs().Get(0)).Name()), result.GetRejection())
		}
	case *pb.SubmitResponse:
		for _, result := range response.GetResults() {
			if result.GetDuplicate() {
				note("duplicate", nil)
			} else {
				note(strings.TrimPrefix(result.GetVerdict().String(), "VERDICT_"), result.GetRejection())
			}
		}
	default:
		note(string(proto.MessageName(response).Name()), nil)
	}
}
