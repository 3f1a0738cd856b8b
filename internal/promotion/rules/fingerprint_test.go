package rules

import (
	"bytes"
	"encoding/hex"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

func TestANewFieldChangesAFingerprintOnlyWhereItIsSet(t *testing.T) {
	request := &pb.CiteEvidenceRequest{JournalId: "j", RequestId: "r", Witness: &pb.CiteEvidenceRequest_Run{Run: &pb.RunWitness{RunId: "x"}}}
	fingerprint := func(m proto.Message) []byte {
		sum, err := fingerprintOf(m)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	// The SHA-256 of what the first release hashed:
	// ["CiteEvidenceRequest",{"journal_id":"j","request_id":"r","run":{"checkpoint":"","run_id":"x"}}]
	const released = "90d56eb08724dd4fc5c7ef6cabde255794e986400ec77574de5cbf2dff5dbbea"
	if got := hex.EncodeToString(fingerprint(request)); got != released {
		t.Errorf("the fingerprint is %s, and the first release stored %s", got, released)
	}

	schema := protodesc.ToFileDescriptorProto(request.ProtoReflect().Descriptor().ParentFile())
	for _, message := range schema.GetMessageType() {
		message.Field = append(message.Field, &descriptorpb.FieldDescriptorProto{
			Name: new("later"), Number: new(int32(99)), Type: descriptorpb.FieldDescriptorProto_TYPE_STRING.Enum(),
		})
	}
	file, err := protodesc.NewFile(schema, protoregistry.GlobalFiles)
	if err != nil {
		t.Fatal(err)
	}
	grown := dynamicpb.NewMessage(file.Messages().ByName("CiteEvidenceRequest"))
	if data, err := proto.Marshal(request); err != nil || proto.Unmarshal(data, grown) != nil {
		t.Fatal("the request does not decode under the grown schema")
	}
	if !bytes.Equal(fingerprint(grown), fingerprint(request)) {
		t.Error("unset new fields changed the fingerprint")
	}
	witness := grown.Mutable(grown.Descriptor().Fields().ByName("run")).Message()
	witness.Set(witness.Descriptor().Fields().ByName("later"), protoreflect.ValueOfString("set"))
	if bytes.Equal(fingerprint(grown), fingerprint(request)) {
		t.Error("a new field that is set left the fingerprint as it was")
	}
}
