package extractor

import (
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// FinishReason maps the words that providers and harnesses use for the end of an answer.
func FinishReason(word string) pb.FinishReason {
	switch strings.ToLower(word) {
	case "", "unspecified", "unknown":
		return pb.FinishReason_FINISH_REASON_UNSPECIFIED
	case "stop", "end_turn", "stop_sequence":
		return pb.FinishReason_FINISH_REASON_STOP
	case "length", "max_tokens", "model_length", "model_context_window_exceeded":
		return pb.FinishReason_FINISH_REASON_LENGTH
	case "refusal", "content_filter":
		return pb.FinishReason_FINISH_REASON_REFUSAL
	case "tool_call", "tool_calls", "tool_use", "function_call":
		return pb.FinishReason_FINISH_REASON_TOOL_CALL
	}
	return pb.FinishReason_FINISH_REASON_OTHER
}
