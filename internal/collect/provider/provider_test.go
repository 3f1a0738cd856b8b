package provider

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
)

func mock(t *testing.T, api chat.API, e Endpoint, intercept func(http.ResponseWriter, modeltest.Call) bool) (*Model, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, modeltest.Quick(), intercept)
	if e.BaseURL = server.URL; e.Timeout == 0 {
		e.Timeout = time.Minute
	}
	m, err := New(chat.Request{API: api, Model: "mock", MaxTokens: 100_000}, e)
	if err != nil {
		t.Fatal(err)
	}
	return m, server
}

func trial() *pb.Trial { return modeltest.Quick().Trials()[0].Proto() }

func TestOddResponses(t *testing.T) {
	const failure = pb.FinishReason(-1)
	for _, test := range []struct {
		api    chat.API
		body   string
		finish pb.FinishReason
	}{
		{chat.OpenAI, `{"choices":[{"finish_reason":"length","message":{"content":null}}]}`, pb.FinishReason_FINISH_REASON_LENGTH},
		{chat.OpenAI, `{"choices":[{"finish_reason":"stop","message":{"refusal":"No."}}]}`, pb.FinishReason_FINISH_REASON_REFUSAL},
		{chat.OpenAI, `{"choices":[{"finish_reason":"error","message":{"content":"{"}}]}`, failure},
		{chat.OpenAI, `{"error":{"message":"upstream"}}`, failure},
		{chat.OpenAI, `null`, failure},
		{chat.OpenAI, `<html>`, failure},
		{chat.Anthropic, `{"content":[],"stop_reason":"max_tokens"}`, pb.FinishReason_FINISH_REASON_LENGTH},
		{chat.Anthropic, `{"content":[],"stop_reason":"refusal"}`, pb.FinishReason_FINISH_REASON_REFUSAL},
		{chat.Anthropic, `{"type":"error"}`, failure},
		{chat.Anthropic, `null`, failure},
	} {
		m, _ := mock(t, test.api, Endpoint{}, func(w http.ResponseWriter, _ modeltest.Call) bool {
			_, _ = io.WriteString(w, test.body)
			return true
		})
		answer, _, err := m.Ask(t.Context(), trial())
		got := answer.GetGeneration().GetFinishReason()
		if _, failed := errors.AsType[*chat.Fault](err); failed {
			got = failure
		}
		if got != test.finish || answer != nil && answer.GetGeneration().InputTokens != nil {
			t.Errorf("%s: got %v and %v, want %v with no token counts", test.body, answer, err, test.finish)
		}
	}
}

func TestAnAttemptThatTimesOutIsRetried(t *testing.T) {
	for _, api := range []chat.API{chat.OpenAI, chat.Anthropic} {
		release := make(chan struct{})
		m, server := mock(t, api, Endpoint{Timeout: 300 * time.Millisecond, Retries: 1}, func(http.ResponseWriter, modeltest.Call) bool {
			<-release
			return true
		})
		_, _, err := m.Ask(t.Context(), trial())
		if close(release); err == nil || err.Error() != "no answer within 300ms" || len(server.Calls()) != 2 {
			t.Errorf("%s: got %v after %d calls, want a time-out after 2", api, err, len(server.Calls()))
		}
	}
}

func TestRateLimitCountsRetries(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, server := mock(t, chat.OpenAI, Endpoint{PerMinute: 0.01, Retries: 9}, func(w http.ResponseWriter, _ modeltest.Call) bool {
		time.AfterFunc(200*time.Millisecond, cancel)
		return modeltest.Fail(w, http.StatusTooManyRequests, "slow down")
	})
	if _, _, err := m.Ask(ctx, trial()); !errors.Is(err, context.Canceled) || len(server.Calls()) != 1 {
		t.Errorf("got %v after %d calls, want one call, and a wait that the context ends", err, len(server.Calls()))
	}
}

func TestAServerWithoutAKeyGetsNone(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "not-for-this-server")
	m, server := mock(t, chat.OpenAI, Endpoint{}, nil)
	if _, _, err := m.Ask(t.Context(), trial()); err != nil || strings.Contains(server.Calls()[0].Header.Get("Authorization"), "not-for") {
		t.Errorf("got %v, with the headers %v", err, server.Calls()[0].Header)
	}
}

func TestOpenAIItselfGetsTheNewTokenLimit(t *testing.T) {
	body, err := chat.Request{API: chat.OpenAI, Model: "m", MaxTokens: 9}.Body(trial())
	if err != nil || !strings.Contains(string(body), `"max_completion_tokens":9`) || strings.Contains(string(body), `"max_tokens"`) {
		t.Errorf("got %v and %s", err, body)
	}
}
