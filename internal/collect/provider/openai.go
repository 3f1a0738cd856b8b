package provider

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
)

func (r Request) openAIParams(t *pb.Trial) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: r.Model}
	if r.compatible { // OpenAI's reasoning models refuse the old name, and not every other server knows the new.
		params.MaxTokens = openai.Int(r.MaxTokens)
	} else {
		params.MaxCompletionTokens = openai.Int(r.MaxTokens)
	}
	messages, tools := r.conversation(t)
	for _, m := range messages {
		params.Messages = append(params.Messages, openAIMessage(m))
	}
	for _, tool := range tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.GetName(), Description: openai.String(tool.GetDescription()), Parameters: object(tool.GetParametersJson()),
		}))
		params.ToolChoice.OfAuto = openai.String("none") // The one call has been made.
	}
	if r.Structured {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{
			Name: "observation", Strict: openai.Bool(true), Schema: jsontext.Value(answerSchema),
		}}
	}
	params.SetExtraFields(r.extraFields())
	return params
}

func openAIMessage(m *pb.Message) openai.ChatCompletionMessageParamUnion {
	call := m.GetToolCall()
	switch m.GetRole() {
	case "system":
		return openai.SystemMessage(m.GetContent())
	case "tool":
		return openai.ToolMessage(m.GetContent(), call.GetId())
	case "assistant":
		message := openai.AssistantMessage(m.GetContent())
		if call != nil {
			message.OfAssistant.ToolCalls = []openai.ChatCompletionMessageToolCallUnionParam{{OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID: call.GetId(), Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.GetName(), Arguments: call.GetArgumentsJson()},
			}}}
		}
		return message
	}
	return openai.UserMessage(m.GetContent())
}

func (m *Model) askOpenAI(ctx context.Context, t *pb.Trial, attempt middleware) (*pb.Answer, error) {
	service := openai.NewChatCompletionService(
		option.WithBaseURL(m.endpoint.BaseURL), option.WithAPIKey(m.endpoint.Key), option.WithHTTPClient(m.client),
		option.WithMaxRetries(m.endpoint.Retries), option.WithMiddleware(attempt))
	completion, err := service.New(ctx, m.request.openAIParams(t))
	if err != nil {
		return nil, err
	}
	if completion == nil || len(completion.Choices) == 0 {
		return nil, errors.New("the response holds no choices")
	}
	choice, usage := completion.Choices[0], completion.Usage
	switch {
	case choice.FinishReason == "error": // A gateway's way to report a provider that failed midway.
		return nil, errors.New("the response ends in an error")
	case choice.Message.Refusal != "":
		choice.FinishReason = "refusal"
	}
	return &pb.Answer{Text: []byte(cmp.Or(choice.Message.Content, choice.Message.Refusal)), Generation: &pb.Generation{
		FinishReason: extractor.FinishReason(choice.FinishReason),
		InputTokens:  tokens(usage.PromptTokens, usage.JSON.PromptTokens.Valid()),
		OutputTokens: tokens(usage.CompletionTokens, usage.JSON.CompletionTokens.Valid()),
	}}, nil
}

// openAIFault returns what the server said of a refused request, or "".
func openAIFault(err error) string {
	refused, ok := errors.AsType[*openai.Error](err)
	if !ok {
		return ""
	}
	body, _ := io.ReadAll(refused.Response.Body) // The SDK has buffered it.
	return cmp.Or(refused.Message, string(body))
}
