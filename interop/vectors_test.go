package interop

import (
	"errors"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The vectors are used here as a third party would use them, with none of the runner.
func TestVectorsStandAlone(t *testing.T) {
	vectors, err := Vectors()
	if err != nil || len(vectors) == 0 {
		t.Fatalf("%d vectors: %v", len(vectors), err)
	}
	for _, v := range vectors {
		check := func(o *pb.Observation, err error) {
			var digest string
			if err == nil {
				digest, err = client.Validate(o)
			}
			got := map[string]any{"scoring_digest": digest}
			if rejected, ok := errors.AsType[*client.RejectionError](err); ok {
				got = map[string]any{"reason": rejected.Rejection.GetReason()}
			}
			if got["scoring_digest"] != v.Want["scoring_digest"] || got["reason"] != v.Want["reason"] {
				t.Errorf("%s: got %v, want %.200v", v.Name, got, v.Want)
			}
		}
		if v.JSON == nil && v.Binary == nil {
			t.Errorf("%s has no input", v.Name)
		}
		if v.JSON != nil {
			check(client.UnmarshalObservation(v.JSON))
		}
		if v.Binary != nil {
			o := &pb.Observation{}
			check(o, proto.Unmarshal(v.Binary, o))
		}
	}
}
