package provider

import (
	"context"
	"errors"
	"time"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
)

func (r Request) anthropicParams(t *pb.Trial) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{Model: r.Model, MaxTokens: r.MaxTokens}
	messages, tools := r.conversation(t)
	for _, m := range messages {
		var blocks []anthropic.ContentBlockParamUnion
		if m.GetContent() != "" {
			blocks = append(blocks, anthropic.NewTextBlock(m.GetContent()))
		}
		switch call := m.GetToolCall(); m.GetRole() {
		case "system":
			params.System = append(params.System, anthropic.TextBlockParam{Text: m.GetContent()})
		case "tool":
			params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewToolResultBlock(call.GetId(), m.GetContent(), false)))
		case "assistant":
			if call != nil {
				blocks = append(blocks, anthropic.NewToolUseBlock(call.GetId(), object(call.GetArgumentsJson()), call.GetName()))
			}
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(blocks...))
		default:
			params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...))
		}
	}
	for _, tool := range tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.GetName(), Description: anthropic.String(tool.GetDescription()),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](object(tool.GetParametersJson())),
		}})
		params.ToolChoice.OfNone = &anthropic.ToolChoiceNoneParam{} // The one call has been made.
	}
	if r.Structured {
		params.OutputConfig.Format = param.Override[anthropic.JSONOutputFormatParam](map[string]any{"type": "json_schema", "schema": jsontext.Value(answerSchema)})
	}
	params.SetExtraFields(r.extraFields())
	return params
}

func (m *Model) askAnthropic(ctx context.Context, t *pb.Trial, attempt middleware) (*pb.Answer, error) {
	service := anthropic.NewMessageService(
		option.WithBaseURL(m.endpoint.BaseURL), option.WithAPIKey(m.endpoint.Key), option.WithHTTPClient(m.client),
		option.WithMaxRetries(m.endpoint.Retries), option.WithMiddleware(attempt),
		// Without a limit of its own, the SDK refuses to wait for a long answer. The HTTP client's comes first.
		option.WithRequestTimeout(m.endpoint.Timeout+24*time.Hour))
	message, err := service.New(ctx, m.request.anthropicParams(t))
	if err != nil {
		return nil, err
	}
	if message == nil || !message.JSON.Content.Valid() {
		return nil, errors.New("the response holds no content")
	}
	var text []byte
	for _, block := range message.Content {
		if block.Type == "text" {
			text = append(text, block.Text...)
		}
	}
	usage := message.Usage
	return &pb.Answer{Text: text, Generation: &pb.Generation{
		FinishReason: extractor.FinishReason(string(message.StopReason)),
		InputTokens:  tokens(usage.InputTokens+usage.CacheReadInputTokens+usage.CacheCreationInputTokens, usage.JSON.InputTokens.Valid()),
		OutputTokens: tokens(usage.OutputTokens, usage.JSON.OutputTokens.Valid()),
	}}, nil
}

// anthropicFault returns what the server said of a refused request, or "".
func anthropicFault(err error) string {
	if refused, ok := errors.AsType[*anthropic.Error](err); ok {
		return refused.RawJSON()
	}
	return ""
}
