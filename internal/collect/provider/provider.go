// Package provider puts trials to a model, through the official SDKs of the OpenAI and Anthropic APIs.
// It reads no environment and knows no default address: the caller names both endpoint and key.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/credential"
)

// Endpoint says where and how hard to call.
type Endpoint struct {
	BaseURL string
	// Key may be empty, for a server that needs none.
	Key string
	// Timeout bounds each attempt.
	Timeout time.Duration
	// Retries is the number of further attempts after a lost connection, a 408, 409, 429 or 5xx. The
	// SDKs back off between them, and obey Retry-After.
	Retries int
	// PerMinute bounds attempts, retries included. Zero is no bound.
	PerMinute float64
}

// Model is a model at an endpoint. It is safe for concurrent use.
type Model struct {
	request  Request
	endpoint Endpoint
	limiter  *rate.Limiter
	client   *http.Client
}

// New checks a request and an endpoint, and calls nothing.
func New(request Request, endpoint Endpoint) (*Model, error) {
	base, err := url.Parse(endpoint.BaseURL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, errors.New("the base URL must be like http://localhost:8000/v1")
	}
	if err := request.Check(); err != nil {
		return nil, err
	}
	if request.API == Anthropic { // Its SDK adds the version, which users of the other API are used to typing.
		endpoint.BaseURL = strings.TrimSuffix(strings.TrimSuffix(endpoint.BaseURL, "/"), "/v1")
	}
	request.compatible = !strings.HasSuffix(base.Hostname(), ".openai.com") && !strings.HasSuffix(base.Hostname(), ".azure.com")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &Model{
		request: request, endpoint: endpoint,
		limiter: rate.NewLimiter(cmp.Or(rate.Limit(endpoint.PerMinute/60), rate.Inf), 1),
		client: &http.Client{
			Transport: transport,
			// The SDKs' own limits would count the wait for the rate limit, and OpenAI's is never retried.
			Timeout: endpoint.Timeout,
			// A redirect would carry the key and the prompt to a host that the user never named.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Error is a call that gave no answer. Its text holds no key.
type Error struct {
	Message string
	// Hopeless means that no other trial would fare better: the key, the model or the address is wrong.
	Hopeless bool
}

func (e *Error) Error() string { return e.Message }

// Grace is how long an attempt that is under way, and so will be paid for, may outlive Ask's context.
const Grace = 30 * time.Second

// Ask returns the model's answer, an *Error or, if it gave up because ctx ended, that context's error.
func (m *Model) Ask(ctx context.Context, t *pb.Trial) (*pb.Answer, error) {
	call, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(Grace, cancel) })()

	var last *http.Response
	disarm := context.AfterFunc(ctx, cancel) // Armed whenever nothing is under way.
	defer func() { disarm() }()
	attempt := func(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
		if err := m.limiter.Wait(ctx); err != nil || !disarm() {
			cancel()
			return nil, context.Canceled
		}
		response, err := next(request)
		if last = response; err != nil || response.StatusCode >= http.StatusMultipleChoices {
			disarm = context.AfterFunc(ctx, cancel)
		} else {
			disarm = func() bool { return true }
		}
		return response, err
	}

	ask := m.askOpenAI
	if m.request.API == Anthropic {
		ask = m.askAnthropic
	}
	answer, err := ask(call, t, attempt)
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, m.explain(err, last)
}

type middleware = func(*http.Request, func(*http.Request) (*http.Response, error)) (*http.Response, error)

const maxMessageBytes = 1000

func (m *Model) explain(err error, last *http.Response) *Error {
	e := &Error{Message: err.Error()}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		e.Message = failed.Err.Error() // The URL may hold a secret.
	}
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		e.Message = fmt.Sprintf("no answer within %s", m.endpoint.Timeout)
	case last == nil:
		e.Hopeless = network != nil && network.Op == "dial"
	case last.StatusCode >= http.StatusMultipleChoices:
		e.Message = strings.TrimSuffix(last.Status+": "+cmp.Or(openAIFault(err), anthropicFault(err)), ": ")
		e.Hopeless = last.StatusCode < http.StatusBadRequest ||
			slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, last.StatusCode)
	}
	if m.endpoint.Key != "" {
		e.Message = strings.ReplaceAll(e.Message, m.endpoint.Key, "[key]")
	}
	e.Message = credential.Mask(e.Message)
	e.Message = strings.ToValidUTF8(e.Message[:min(len(e.Message), maxMessageBytes)], "")
	return e
}

func tokens(n int64, reported bool) *uint32 {
	if !reported {
		return nil
	}
	return new(uint32(n))
}
