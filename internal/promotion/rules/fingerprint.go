package rules

import (
	"crypto/sha256"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// firstFields gives the highest field number that each part of a request had in the first release,
// whose stored fingerprints cover those fields even where they are unset. It never changes.
var firstFields = map[protoreflect.Name]protoreflect.FieldNumber{
	"SetPolicyRequest": 3, "CiteEvidenceRequest": 4, "RunWitness": 2, "OutsideWitness": 4,
	"QualifyRequest": 7, "AuthorizeRequest": 7, "StartExecutionRequest": 4, "FinishExecutionRequest": 5,
}

// fingerprintOf tells a repeated request from another with the same id. A field that a later release
// adds counts only where it is set, so a retry across an upgrade is still the same request.
func fingerprintOf(request proto.Message) ([]byte, error) {
	m := request.ProtoReflect()
	text, err := plainjson.Marshal([]any{m.Descriptor().Name(), countedFields(m)})
	sum := sha256.Sum256(text)
	return sum[:], err
}

func countedFields(m protoreflect.Message) map[string]any {
	counted, fields := plainjson.Fields(m.Interface()), m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		switch name := string(field.Name()); {
		case !m.Has(field):
			if field.Number() > firstFields[m.Descriptor().Name()] {
				delete(counted, name)
			}
		case field.IsMap() || field.Message() == nil || field.Message().ParentFile().Package() == "google.protobuf":
		case field.IsList():
			list := m.Get(field).List()
			items := make([]any, list.Len())
			for j := range items {
				items[j] = countedFields(list.Get(j).Message())
			}
			counted[name] = items
		default:
			counted[name] = countedFields(m.Get(field).Message())
		}
	}
	return counted
}
