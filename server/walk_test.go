package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

// methods returns every evidex method that the server has, by its path.
func (l lab) methods(t *testing.T) map[string]protoreflect.MethodDescriptor {
	methods := map[string]protoreflect.MethodDescriptor{}
	for name := range l.public.GetServiceInfo() {
		if !strings.HasPrefix(name, "evidex.") {
			continue
		}
		service, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
		check(t, err)
		for all, i := service.(protoreflect.ServiceDescriptor).Methods(), 0; i < all.Len(); i++ {
			methods["/"+name+"/"+string(all.Get(i).Name())] = all.Get(i)
		}
	}
	return methods
}

// holdings name what a principal has.
type holdings struct{ run, suite string }

// request returns a request in which every field that names a run or suite names this one.
func (h holdings) request(schema protoreflect.MessageDescriptor) (request proto.Message, namesOne bool) {
	suite := &pb.SuiteRef{Digest: h.suite, Owner: "alice"}
	m := dynamicpb.NewMessage(schema)
	for i := range schema.Fields().Len() {
		var value any
		switch field := schema.Fields().Get(i); {
		case field.Name() == "run_id", field.Name() == "journal_id":
			value, namesOne = h.run, true
		case field.Name() == "resource":
			value, namesOne = runResource(h.run).ProtoReflect(), true
		case field.Message() == suite.ProtoReflect().Descriptor():
			value, namesOne = suite.ProtoReflect(), true
		case field.Name() == "grant":
			value = read("carol").ProtoReflect()
		case field.Name() == "request_id", field.Name() == "principal":
			value = "carol"
		case field.Name() == "submissions":
			m.Mutable(field).List().Append(protoreflect.ValueOfMessage(plain("new", "").ProtoReflect()))
		}
		if value != nil {
			m.Set(schema.Fields().Get(i), protoreflect.ValueOf(value))
		}
	}
	return m, namesOne
}

// An outcome is the status of a call, and all else that the caller was told.
type outcome struct{ code, reason, text string }

func (l lab) overGRPC(t *testing.T, secret, path string, method protoreflect.MethodDescriptor, request proto.Message) outcome {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	stream, err := l.as(t, secret).Conn().NewStream(ctx, &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}, path)
	check(t, err)
	_, _ = stream.SendMsg(request), stream.CloseSend() // The stream's status says what went wrong.
	for text := ""; ; {
		response := dynamicpb.NewMessage(method.Output())
		if err := stream.RecvMsg(response); errors.Is(err, io.EOF) {
			return outcome{"OK", "", text}
		} else if err != nil {
			return outcome{code.Code(status.Code(err)).String(), client.ReasonOf(err), text + err.Error()}
		}
		text += fmt.Sprint(response)
	}
}

func (s site) overHTTP(t *testing.T, secret, path string, _ protoreflect.MethodDescriptor, request proto.Message) outcome {
	var headers []string
	if secret != "" {
		headers = token(secret)
	}
	r := s.post(t, path, protojson.Format(request), headers...)
	if r.status == http.StatusOK {
		return outcome{"OK", "", r.body}
	}
	var failed struct{ Error struct{ Code, Reason string } }
	check(t, json.Unmarshal([]byte(r.body), &failed, json.MatchCaseInsensitiveNames(true)))
	return outcome{failed.Error.Code, failed.Error.Reason, r.body}
}

// The methods come from the descriptors, so a new one is tested from the day that it is served.
func TestEveryMethodGuardsAPrincipalsData(t *testing.T) {
	l := startLab(t, Config{})
	alice := l.as(t, "alice")
	suite, err := alice.UploadSuite(t.Context(), []byte(suitetest.Document))
	check(t, err)
	hers := holdings{openWith(t, alice, plain("a", "")), suite.GetRef().GetDigest()}
	nobodys := holdings{strings.Repeat("A", len(hers.run)), strings.Repeat("a", len(hers.suite))}
	asHers := strings.NewReplacer(nobodys.run, hers.run, nobodys.suite, hers.suite)
	issued, revoked, err := l.store.CreateToken(t.Context(), "alice", time.Time{})
	check(t, err)
	check(t, l.store.RevokeToken(t.Context(), issued.ID))

	s := l.startSite(t)
	for path, method := range l.methods(t) {
		t.Run(string(method.Name()), func(t *testing.T) {
			request, namesOne := hers.request(method.Input())
			missing, _ := nobodys.request(method.Input())
			var told []outcome
			for _, call := range []func(*testing.T, string, string, protoreflect.MethodDescriptor, proto.Message) outcome{l.overGRPC, s.overHTTP} {
				for _, secret := range []string{"", revoked} {
					if got := call(t, secret, path, method, request); got.code != "UNAUTHENTICATED" || got.reason != got.code {
						t.Errorf("with the token %q: %v", secret, got)
					}
				}
				got := call(t, "bob", path, method, request)
				if namesOne {
					want := call(t, "bob", path, method, missing)
					if want.text = asHers.Replace(want.text); got != want || got.code != "NOT_FOUND" && got.code != "INVALID_ARGUMENT" {
						t.Errorf("of another's, bob is told %v; of what does not exist, %v", got, want)
					}
				} else if strings.Contains(got.text, hers.run) || strings.Contains(got.text, hers.suite) {
					t.Errorf("bob is told %v", got)
				}
				told = append(told, outcome{code: got.code, reason: got.reason})
			}
			if told[0] != told[1] {
				t.Errorf("gRPC says %v, and HTTP %v", told[0], told[1])
			}
			t.Log(told[0])
		})
	}
	run, err := alice.Run(t.Context(), hers.run)
	check(t, err)
	grants, err := alice.Grants(t.Context(), runResource(hers.run))
	if check(t, err); run.GetSize() != 2 || len(grants) != 0 {
		t.Errorf("alice's run has become %v, with the grants %v", run, grants)
	}
}

func TestTheOpenAPIDocumentHasEveryMethod(t *testing.T) {
	l := startLab(t, Config{})
	var document struct {
		Paths map[string]any `json:"paths"`
	}
	check(t, json.Unmarshal([]byte(l.startSite(t).post(t, "/openapi.json", "", "Method", "GET").body), &document))
	methods := l.methods(t)
	for path := range methods {
		if document.Paths[path] == nil {
			t.Errorf("%s is missing", path)
		}
	}
	if len(document.Paths) != len(methods) || len(methods) == 0 {
		t.Errorf("there are %d paths for %d methods", len(document.Paths), len(methods))
	}
}

func TestTheOpenAPIDocumentLetsResponsesAndEnumsGrow(t *testing.T) {
	var document struct {
		Components struct {
			Schemas map[string]map[string]any `json:"schemas"`
		} `json:"components"`
	}
	check(t, json.Unmarshal([]byte(startLab(t, Config{}).startSite(t).post(t, "/openapi.json", "", "Method", "GET").body), &document))
	schemas := document.Components.Schemas
	for name, schema := range schemas {
		if schema["enum"] != nil || schema["additionalProperties"] != nil && strings.HasSuffix(name, "Response") {
			t.Errorf("%s is closed", name)
		}
	}
	for name, closed := range map[string]bool{"Report": false, "Observation": false, "SubmitRequest": true} {
		if schemas[name] == nil || (schemas[name]["additionalProperties"] != nil) != closed {
			t.Errorf("%s should have closed = %t: %v", name, closed, schemas[name])
		}
	}
	if schemas["Verdict"]["x-extensible-enum"] == nil {
		t.Error("the known verdicts are not listed")
	}
}
