// Package schema describes the protocol to other tools: as .proto files, as JSON Schema and as OpenAPI.
package schema

import (
	"archive/zip"
	_ "embed" // For the archive.
	"io/fs"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// DescriptorSet names the file that holds the compiled protocol, with its imports and comments.
const DescriptorSet = "evidex.binpb"

//go:embed proto.zip
var archive string

// Files returns the .proto files, at their import paths, and [DescriptorSet].
func Files() (fs.FS, error) { return zip.NewReader(strings.NewReader(archive), int64(len(archive))) }

// comments reads the .proto files' comments from the embedded descriptor set, since generated Go omits
// them.
type comments struct{ files *protoregistry.Files }

func loadComments() (comments, error) {
	files, err := Files()
	if err != nil {
		return comments{}, err
	}
	data, err := fs.ReadFile(files, DescriptorSet)
	if err != nil {
		return comments{}, err
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil {
		return comments{}, err
	}
	registry, err := protodesc.NewFiles(&set)
	return comments{registry}, err
}

func (c comments) of(d protoreflect.Descriptor) string {
	found, err := c.files.FindDescriptorByName(d.FullName())
	if err != nil {
		return ""
	}
	return strings.Join(strings.Fields(found.ParentFile().SourceLocations().ByDescriptor(found).LeadingComments), " ")
}

type object = map[string]any

func marshal(document any) ([]byte, error) {
	return json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "))
}
