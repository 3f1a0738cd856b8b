package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// Grace is how long an attempt that is under way, and so will be paid for, may outlive Ask's context.
const Grace = 30 * time.Second

// maxResponseBytes is far more than the largest answer that a run takes, however it is escaped.
const maxResponseBytes = 32 << 20

// call sends a request until it gets a reply, meets a fault that will not pass, or has no retry left.
// Between attempts it waits as long as the server asks, or else for a time that doubles.
func (m *Model) call(ctx context.Context, request chat.Request, t *pb.Trial) (chat.Reply, error) {
	body, err := request.Body(t)
	if err != nil {
		return chat.Reply{}, &chat.Fault{Kind: chat.Invalid, Message: err.Error()}
	}
	underWay, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(Grace, cancel) })()

	var unreachable bool
	reply, err := backoff.Retry(ctx, func() (chat.Reply, error) {
		if err := m.limiter.Wait(ctx); err != nil {
			return chat.Reply{}, backoff.Permanent(err)
		}
		result := m.post(underWay, body)
		if unreachable = result.unreachable; result.fault == nil {
			return result.reply, nil
		}
		result.fault.Message = m.withoutKey(result.fault.Message)
		switch {
		case result.fault.Kind != chat.Passing:
			return chat.Reply{}, backoff.Permanent(result.fault)
		case result.wait > 0:
			return chat.Reply{}, backoff.RetryAfter(result.wait, result.fault)
		}
		return chat.Reply{}, result.fault
	},
		backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: time.Second / 2, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: 30 * time.Second}),
		backoff.WithMaxTries(uint(m.endpoint.Retries)+1), backoff.WithMaxElapsedTime(0), backoff.WithNotify(m.announce))
	if err == nil {
		return reply, nil
	}
	fault, failed := errors.AsType[*chat.Fault](err)
	if ctx.Err() != nil || !failed {
		return reply, errors.Join(ctx.Err(), backoff.LastError(err))
	}
	if unreachable {
		fault.Kind = chat.Misdirected
	}
	return reply, fault
}

func (m *Model) announce(err error, wait time.Duration) {
	if asked, ok := errors.AsType[*backoff.RetryAfterError](err); ok && wait >= time.Second {
		m.endpoint.Notify(fmt.Sprintf("waiting %s, as the server asks (Retry-After): %v", wait.Round(time.Second), asked.Unwrap()))
	}
}

func (m *Model) withoutKey(message string) string {
	if m.endpoint.Key != "" {
		message = strings.ReplaceAll(message, m.endpoint.Key, "[key]")
	}
	return chat.Safe(message)
}

// attempt is the outcome of one POST.
type attempt struct {
	reply chat.Reply
	fault *chat.Fault
	// wait is how long the server asks to be left alone.
	wait time.Duration
	// unreachable means that no connection was made.
	unreachable bool
}

func (m *Model) post(ctx context.Context, body []byte) attempt {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url.String(), bytes.NewReader(body))
	if err != nil {
		return m.lost(err)
	}
	m.setHeaders(request.Header)
	response, err := m.client.Do(request)
	if err != nil {
		return m.lost(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	switch {
	case err != nil:
		return m.lost(fmt.Errorf("the response broke off: %w", err))
	case len(data) > maxResponseBytes:
		return attempt{fault: &chat.Fault{Kind: chat.Invalid, Message: fmt.Sprintf("the response has more than %d bytes; lower --max-tokens", maxResponseBytes)}}
	}
	reply, fault := chat.Decode(response.StatusCode, data)
	if fault != nil {
		return attempt{fault: fault, wait: askedWait(response.Header, data, time.Now())}
	}
	return attempt{reply: reply}
}

func (m *Model) setHeaders(h http.Header) {
	h.Set("Content-Type", "application/json")
	h.Set("Accept", "application/json")
	h.Set("User-Agent", "evidex")
	if m.request.API == chat.Anthropic {
		h.Set("Anthropic-Version", "2023-06-01")
	}
	switch key := m.endpoint.Key; {
	case key == "":
	case m.request.API == chat.Anthropic:
		h.Set("X-Api-Key", key)
	default:
		h.Set("Authorization", "Bearer "+key)
		if isToken := strings.HasPrefix(key, "eyJ"); isAzure(m.url) && !isToken { // Azure documents Bearer for Entra's tokens only.
			h.Set("Api-Key", key)
		}
	}
}

// lost explains an attempt that got no whole response.
func (m *Model) lost(err error) attempt {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The URL may hold a secret.
	}
	network, _ := errors.AsType[*net.OpError](err)
	result := attempt{fault: &chat.Fault{Kind: chat.Passing, Message: err.Error()}, unreachable: network != nil && network.Op == "dial"}
	if errors.Is(err, context.DeadlineExceeded) && !result.unreachable {
		result.fault.Message = fmt.Sprintf("no answer within %s", m.endpoint.Timeout)
	}
	return result
}

// retryDelay is where Gemini, which sends no header, says how long to wait.
var retryDelay = regexp.MustCompile(`"retryDelay": *"([\d.]+s)"`)

// askedWait returns how long a response asks the client to wait, or zero.
func askedWait(h http.Header, body []byte, now time.Time) time.Duration {
	spellings := []string{h.Get("Retry-After-Ms") + "ms", h.Get("Retry-After") + "s"}
	if match := retryDelay.FindSubmatch(body); match != nil {
		spellings = append(spellings, string(match[1]))
	}
	for _, spelling := range spellings {
		if wait, err := time.ParseDuration(spelling); err == nil {
			return max(wait, time.Millisecond)
		}
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(date.Sub(now), time.Millisecond)
	}
	return 0
}
