package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
)

// requestFlags holds what shapes a request to a model, besides --model and --setting.
type requestFlags struct {
	maxTokens  command.Optional[int64]
	structured command.Optional[bool]
	transcript command.Optional[bool]
}

func (o *requestFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	o.maxTokens.Value = 8192
	flags.Var(&o.maxTokens, "max-tokens", "the `limit` on an answer, reasoning included; one that hits it is malformed")
	flags.VarPF(&o.structured, "structured", "", "have the provider enforce the answer's JSON Schema").NoOptDefVal = "true"
	flags.VarPF(&o.transcript, "transcript", "", "send each trial as one user message, for a model without tools or a system role").NoOptDefVal = "true"
}

// endpointFlags holds the flags that say where and how a model is called.
type endpointFlags struct {
	provider  command.Optional[string]
	baseURL   command.Optional[string]
	apiKeyEnv command.Optional[string]
	rate      float64
	retries   int
	timeout   time.Duration
}

func (o *endpointFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&o.provider, "provider", "the `API`: openai or anthropic (default: anthropic for a claude model without --base-url)")
	flags.Var(&o.baseURL, "base-url", "the `URL` of the API (default: $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, or else the provider's own)")
	flags.Var(&o.apiKeyEnv, "api-key-env", "read the key from this environment `variable`")
	flags.Float64Var(&o.rate, "rate", 0, "the most `requests` a minute, retries included (default: no limit)")
	flags.IntVar(&o.retries, "retries", 4, "the `number` of further attempts at a call that times out, is throttled or meets a server error")
	flags.DurationVar(&o.timeout, "timeout", 10*time.Minute, "the limit on each attempt")
}

func (o *endpointFlags) api(model string) provider.API {
	if named := o.provider.Value; named != "" {
		return provider.API(strings.ToLower(named))
	}
	if strings.HasPrefix(model, "claude") && !o.baseURL.Given {
		return provider.Anthropic
	}
	return provider.OpenAI
}

// The settings under which a run records the members of a provider.Request.
const (
	settingAPI        = "evidex.provider"
	settingStructured = "evidex.structured"
	settingTranscript = "evidex.transcript"
	settingMaxTokens  = "max_tokens"
)

func (o *requestFlags) fromFlags(api provider.API, model string, given evidence.Settings) (provider.Request, error) {
	settings, err := given.Map()
	if err != nil {
		return provider.Request{}, err
	}
	return o.request(api, model, settings)
}

// request lets settings take the place of flags.
func (o *requestFlags) request(api provider.API, model string, settings map[string]string) (r provider.Request, err error) {
	r = provider.Request{Model: model, Settings: maps.Clone(settings)}
	take := func(setting, fallback string) string {
		delete(r.Settings, setting)
		return cmp.Or(settings[setting], fallback)
	}
	r.API = provider.API(take(settingAPI, string(api)))
	r.Structured = take(settingStructured, o.structured.String()) == "true"
	r.Transcript = take(settingTranscript, o.transcript.String()) == "true"
	if r.MaxTokens, err = strconv.ParseInt(take(settingMaxTokens, o.maxTokens.String()), 10, 32); err != nil {
		return r, errors.New("max_tokens must be a whole number, of at most nine digits")
	}
	return r, r.Check()
}

func recordedSettings(r provider.Request) map[string]string {
	settings := map[string]string{settingAPI: string(r.API), settingMaxTokens: strconv.FormatInt(r.MaxTokens, 10)}
	for setting, on := range map[string]bool{settingStructured: r.Structured, settingTranscript: r.Transcript} {
		if on {
			settings[setting] = "true"
		}
	}
	maps.Copy(settings, r.Settings)
	return settings
}

// declaredRequest returns the request of a run that exists. Flags may repeat its declaration, but not differ from it.
func (o *runOptions) declaredRequest(ctx context.Context, d *pb.RunDeclaration) (provider.Request, error) {
	system := d.GetSystem()
	if d.GetSuite() == nil || system.GetModel() == "" {
		return provider.Request{}, fmt.Errorf("run %s declares no suite or no model; leave out --run to start one that does", d.GetRunId())
	}
	r, err := o.request.request(o.endpoint.api(system.GetModel()), system.GetModel(), system.GetSettings())
	if err != nil {
		return r, err
	}
	declared := recordedSettings(r)
	differs := func(what string) error {
		return fmt.Errorf("run %s was declared with another %s; leave that out, or leave out --run", d.GetRunId(), what)
	}
	for flag, same := range map[string]bool{
		"model": agrees(o.opening.Model, r.Model), "model-version": agrees(o.opening.ModelVersion, system.GetVersion()),
		"repetitions": agrees(o.opening.Repetitions, d.GetRepetitions()), "provider": agrees(o.endpoint.provider, string(r.API)),
		"max-tokens": agrees(o.request.maxTokens, r.MaxTokens),
		"structured": agrees(o.request.structured, system.GetSettings()[settingStructured] == "true"),
		"transcript": agrees(o.request.transcript, system.GetSettings()[settingTranscript] == "true"),
	} {
		if !same {
			return r, differs("--" + flag)
		}
	}
	settings, err := o.opening.Settings.Map()
	for key, value := range settings {
		if declared[key] != value {
			return r, differs("--setting " + key)
		}
	}
	if name := o.opening.Suite.Value; err == nil && name != "" {
		var ref *pb.SuiteRef
		if _, ref, err = evidence.LoadTrials(ctx, nil, name); err == nil && ref.GetDigest() != d.GetSuite().GetDigest() {
			return r, differs("--suite")
		}
	}
	return r, err
}

// agrees reports whether a flag was left out, or has the value.
func agrees[T string | bool | uint32 | int64](flag command.Optional[T], want T) bool {
	return !flag.Given || flag.Value == want
}

var hostedURLs = map[provider.API]string{provider.OpenAI: "https://api.openai.com/v1", provider.Anthropic: "https://api.anthropic.com"}

// model turns to a provider's own address only for a user who has a key.
func (o *endpointFlags) model(r provider.Request) (*provider.Model, error) {
	prefix := strings.ToUpper(string(r.API))
	variable := cmp.Or(o.apiKeyEnv.Value, prefix+"_API_KEY")
	e := provider.Endpoint{BaseURL: o.baseURL.Value, Key: strings.TrimSpace(os.Getenv(variable))}
	e.PerMinute = o.rate
	e.Retries = o.retries
	e.Timeout = o.timeout
	switch {
	case !(e.PerMinute >= 0) || e.Retries < 0 || e.Timeout <= 0:
		return nil, errors.New("--rate and --retries must be 0 or more, and --timeout above 0")
	case e.Key == "" && o.apiKeyEnv.Given:
		return nil, errors.New("the variable that --api-key-env names is not set; give its name, not the key")
	case o.baseURL.Given:
	case os.Getenv(prefix+"_BASE_URL") != "":
		e.BaseURL = os.Getenv(prefix + "_BASE_URL")
	case e.Key == "":
		return nil, fmt.Errorf("set %s to use the hosted API, or give --base-url to use another server", variable)
	default:
		e.BaseURL = hostedURLs[r.API]
	}
	return provider.New(r, e)
}
