package observation

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

func TestTheWireFormIsTheLibrarys(t *testing.T) {
	forAll(t, func(d dice, o *pb.Observation) error {
		if d.IntN(4) == 0 { // Lengths of one, two and three bytes.
			o.Invariants[0].ContraryClaims = []*pb.Claim{{Source: "s", Value: String(strings.Repeat("a", 1<<d.IntN(15)))}}
		}
		want, _ := proto.MarshalOptions{Deterministic: true}.Marshal(o)
		if got := AppendWire([]byte("kept"), o); string(got) != "kept"+string(want) {
			return fmt.Errorf("wrote %x, want %x", got[4:], want)
		}
		if sizeBound(o) < len(want) {
			return errors.New("the bound is less than the size")
		}
		return nil
	})
}

func TestTheWireFormKnowsEveryField(t *testing.T) {
	for m, known := range map[proto.Message]int{&pb.Observation{}: 7, &pb.Invariant{}: 6, &pb.Claim{}: 2, &pb.Value{}: 3} {
		if d := m.ProtoReflect().Descriptor(); d.Fields().Len() != known {
			t.Errorf("%s has another field; add it to AppendWire and sizeBound", d.Name())
		}
	}
}
