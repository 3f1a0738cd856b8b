package answer

import (
	"strings"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// FinishReason maps the words that providers and harnesses use for the end of an answer.
func FinishReason(word string) evidexv1.FinishReason {
	switch strings.ToLower(word) {
	case "", "unspecified", "unknown":
		return evidexv1.FinishReason_FINISH_REASON_UNSPECIFIED
	case "stop", "end_turn", "stop_sequence":
		return evidexv1.FinishReason_FINISH_REASON_STOP
	case "length", "max_tokens", "model_length", "model_context_window_exceeded":
		return evidexv1.FinishReason_FINISH_REASON_LENGTH
	case "refusal", "content_filter":
		return evidexv1.FinishReason_FINISH_REASON_REFUSAL
	}
	return evidexv1.FinishReason_FINISH_REASON_OTHER
}
