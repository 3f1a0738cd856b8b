package schema

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// OpenAPI returns the OpenAPI 3.1 document of the named services, as package gateway serves them.
func OpenAPI(services []string) ([]byte, error) {
	comments, err := loadComments()
	if err != nil {
		return nil, err
	}
	text := object{"type": "string"}
	a := api{comments: comments, schemas: object{
		"PlainObservation": plainObservation(false),
		"CallError": object{"type": "object", "required": []string{"code", "reason", "message"}, "properties": members{
			{name: "code", description: "The name of the gRPC status, such as NOT_FOUND.", schema: text},
			{name: "reason", description: "The protocol's code for the cause, such as RUN_NOT_FOUND, or empty.", schema: text},
			{name: "message", description: "What is wrong and what to do, for people.", schema: text},
		}},
	}}
	paths := object{}
	var tags []object
	var methods []protoreflect.MethodDescriptor
	for _, name := range services {
		found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
		service, ok := found.(protoreflect.ServiceDescriptor)
		if !ok {
			return nil, fmt.Errorf("no service is named %s", name)
		}
		tags = append(tags, object{"name": service.Name(), "description": a.of(service)})
		for i := range service.Methods().Len() {
			methods = append(methods, service.Methods().Get(i))
			a.message(service.Methods().Get(i).Output())
		}
	}
	a.closed = true // Every message that a response can hold has its schema by now.
	for _, method := range methods {
		paths[fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())] = object{"post": a.operation(method)}
	}
	return marshal(object{
		"openapi":    "3.1.0",
		"info":       object{"title": "evidex", "version": "1", "description": "The evidex protocol as HTTP/JSON. Messages are in ProtoJSON."},
		"tags":       tags,
		"paths":      paths,
		"security":   []object{{"token": []string{}}, {}},
		"components": object{"schemas": a.schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	})
}

// api gathers the schemas that operations refer to.
type api struct {
	comments
	schemas object
	// closed makes new schemas refuse unknown members, as the server does in a request. Responses may
	// gain members in any release.
	closed bool
}

func ref(name string) object { return object{"$ref": "#/components/schemas/" + name} }

func (a api) operation(method protoreflect.MethodDescriptor) object {
	content := func(description, kind string, schema object) object {
		return object{"description": description, "content": object{kind: object{"schema": schema}}}
	}
	request := content(a.of(method.Input()), "application/json", a.message(method.Input()))
	if method.IsStreamingClient() {
		request["description"] = "Any number of these objects, one after another."
	}
	request["required"] = true
	response := content(a.of(method.Output()), "application/json", a.message(method.Output()))
	if method.IsStreamingServer() {
		line := object{"type": "object", "properties": object{"result": a.message(method.Output()), "error": ref("CallError")}}
		response = content("One object on each line. Each has a result, but for the last of a stream that fails.", "application/x-ndjson", line)
	}
	failure := object{"type": "object", "required": []string{"error"}, "properties": object{"error": ref("CallError")}}
	return object{
		"operationId": method.Name(),
		"tags":        []protoreflect.Name{method.Parent().Name()},
		"description": a.of(method),
		"requestBody": request,
		"responses":   object{"200": response, "default": content("The call failed.", "application/json", failure)},
	}
}

func (a api) message(message protoreflect.MessageDescriptor) object {
	switch message.FullName() {
	case "google.protobuf.Timestamp":
		return object{"type": "string", "format": "date-time"}
	case "google.protobuf.Duration":
		return object{"type": "string"}
	case "google.protobuf.Struct":
		return object{"type": "object"}
	case "google.protobuf.ListValue":
		return object{"type": "array"}
	case "google.protobuf.Value":
		return object{}
	}
	name := localName(message)
	if a.schemas[name] != nil {
		return ref(name)
	}
	schema := object{"type": "object", "description": a.of(message)}
	if a.closed {
		schema["additionalProperties"] = false
	}
	a.schemas[name] = schema // before its fields, which may refer to it
	var properties members
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		description := a.of(field)
		if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
			description += fmt.Sprintf(" At most one member of the group `%s` is set.", oneof.Name())
		}
		properties = append(properties, member{name: string(field.Name()), description: description, schema: a.field(field)})
	}
	schema["properties"] = properties
	return ref(name)
}

func (a api) field(field protoreflect.FieldDescriptor) object {
	switch {
	case field.IsMap():
		return object{"type": "object", "additionalProperties": a.single(field.MapValue())}
	case field.IsList():
		return object{"type": "array", "items": a.single(field)}
	case field.Name() == "observation_json":
		return object{"anyOf": []object{ref("PlainObservation"), a.single(field)}}
	}
	return a.single(field)
}

func (a api) single(field protoreflect.FieldDescriptor) object {
	switch field.Kind() {
	case protoreflect.MessageKind, protoreflect.GroupKind:
		return a.message(field.Message())
	case protoreflect.EnumKind:
		return a.enum(field.Enum())
	case protoreflect.BoolKind:
		return object{"type": "boolean"}
	case protoreflect.StringKind:
		return object{"type": "string"}
	case protoreflect.BytesKind:
		return object{"type": "string", "contentEncoding": "base64"}
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return object{"type": "number"}
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return object{"type": "integer", "minimum": 0, "maximum": uint32(1<<32 - 1)}
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return object{"type": "integer", "format": "int32"}
	}
	// ProtoJSON writes 64 bits as a string, and reads either.
	return object{"type": []string{"string", "integer"}, "format": field.Kind().String()}
}

func (a api) enum(enum protoreflect.EnumDescriptor) object {
	var names []protoreflect.Name
	description := a.of(enum) + "\n"
	for i := range enum.Values().Len() {
		value := enum.Values().Get(i)
		names = append(names, value.Name())
		description += fmt.Sprintf("\n- `%s`: %s", value.Name(), a.of(value))
	}
	// The keyword enum would close the set. ProtoJSON writes a value that has no name here as its number.
	description += "\n\nLater releases may add values."
	a.schemas[localName(enum)] = object{"type": []string{"string", "integer"}, "examples": names, "x-extensible-enum": names, "description": description}
	return ref(localName(enum))
}

func localName(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), "evidex.v1.")
}
