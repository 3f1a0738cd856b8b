package inspect

import (
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

type object = map[string]any

// Row returns a trial as a sample of a dataset.
func Row(t *pb.Trial) any {
	var messages, tools []object
	for _, m := range t.GetMessages() {
		message := object{"role": m.GetRole(), "content": m.GetContent()}
		if call := m.GetToolCall(); m.GetRole() == "tool" {
			message["tool_call_id"], message["function"] = call.GetId(), call.GetName()
		} else if call != nil {
			message["tool_calls"] = []object{{"id": call.GetId(), "function": call.GetName(), "arguments": jsontext.Value(call.GetArgumentsJson())}}
		}
		messages = append(messages, message)
	}
	for _, tool := range t.GetTools() {
		tools = append(tools, object{"name": tool.GetName(), "description": tool.GetDescription(), "parameters": jsontext.Value(tool.GetParametersJson())})
	}
	metadata := object{"tools": tools}
	if tools != nil {
		metadata["transcript"] = t.GetPrompt()
	}
	return object{"id": t.GetTrialId(), "input": messages, "target": "", "metadata": metadata}
}
