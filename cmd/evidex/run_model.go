package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
)

// addRequestFlags adds what requestFromFlags reads besides --model and --setting.
func addRequestFlags(cmd *cobra.Command) {
	cmd.Flags().Int64("max-tokens", 8192, "the `limit` on an answer, reasoning included; one that hits it is malformed")
	cmd.Flags().Bool("structured", false, "have the provider enforce the answer's JSON Schema")
	cmd.Flags().Bool("transcript", false, "send each trial as one user message, for a model without tools or a system role")
}

func addEndpointFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("provider", "", "the `API`: openai or anthropic (default: anthropic for a claude model without --base-url)")
	flags.String("base-url", "", "the `URL` of the API (default: $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, or else the provider's own)")
	flags.String("api-key-env", "", "read the key from this environment `variable`")
	flags.Float64("rate", 0, "the most `requests` a minute, retries included (default: no limit)")
	flags.Int("retries", 4, "the `number` of further attempts at a call that times out, is throttled or meets a server error")
	flags.Duration("timeout", 10*time.Minute, "the limit on each attempt")
}

func chooseAPI(cmd *cobra.Command, model string) provider.API {
	if named := stringFlag(cmd, "provider"); named != "" {
		return provider.API(strings.ToLower(named))
	}
	if strings.HasPrefix(model, "claude") && !cmd.Flags().Changed("base-url") {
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

func requestFromFlags(cmd *cobra.Command, api provider.API) (provider.Request, error) {
	settings, err := settingsFlag(cmd)
	if err != nil {
		return provider.Request{}, err
	}
	return newRequest(cmd, api, stringFlag(cmd, "model"), settings)
}

// newRequest lets settings take the place of flags.
func newRequest(cmd *cobra.Command, api provider.API, model string, settings map[string]string) (r provider.Request, err error) {
	r = provider.Request{Model: model, Settings: maps.Clone(settings)}
	take := func(setting, fallback string) string {
		delete(r.Settings, setting)
		return cmp.Or(settings[setting], fallback)
	}
	flag := func(name string) string { return cmd.Flags().Lookup(name).Value.String() }
	r.API = provider.API(take(settingAPI, string(api)))
	r.Structured = take(settingStructured, flag("structured")) == "true"
	r.Transcript = take(settingTranscript, flag("transcript")) == "true"
	if r.MaxTokens, err = strconv.ParseInt(take(settingMaxTokens, flag("max-tokens")), 10, 32); err != nil {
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
func declaredRequest(cmd *cobra.Command, d *pb.RunDeclaration) (provider.Request, error) {
	system := d.GetSystem()
	if d.GetSuite() == nil || system.GetModel() == "" {
		return provider.Request{}, fmt.Errorf("run %s declares no suite or no model; leave out --run to start one that does", d.GetRunId())
	}
	r, err := newRequest(cmd, chooseAPI(cmd, system.GetModel()), system.GetModel(), system.GetSettings())
	if err != nil {
		return r, err
	}
	declared := recordedSettings(r)
	differs := func(what string) error {
		return fmt.Errorf("run %s was declared with another %s; leave that out, or leave out --run", d.GetRunId(), what)
	}
	for flag, want := range map[string]string{
		"model": r.Model, "model-version": system.GetVersion(), "repetitions": fmt.Sprint(d.GetRepetitions()), "provider": string(r.API),
		"max-tokens": declared[settingMaxTokens], "structured": cmp.Or(system.GetSettings()[settingStructured], "false"),
		"transcript": cmp.Or(system.GetSettings()[settingTranscript], "false"),
	} {
		if given := cmd.Flags().Lookup(flag); given.Changed && given.Value.String() != want {
			return r, differs("--" + flag)
		}
	}
	settings, err := settingsFlag(cmd)
	for key, value := range settings {
		if declared[key] != value {
			return r, differs("--setting " + key)
		}
	}
	if name := stringFlag(cmd, "suite"); err == nil && name != "" {
		var ref *pb.SuiteRef
		if _, ref, err = loadTrials(cmd, nil, name); err == nil && ref.GetDigest() != d.GetSuite().GetDigest() {
			return r, differs("--suite")
		}
	}
	return r, err
}

var hostedURLs = map[provider.API]string{provider.OpenAI: "https://api.openai.com/v1", provider.Anthropic: "https://api.anthropic.com"}

// newModel turns to a provider's own address only for a user who has a key.
func newModel(cmd *cobra.Command, r provider.Request) (*provider.Model, error) {
	prefix := strings.ToUpper(string(r.API))
	variable := cmp.Or(stringFlag(cmd, "api-key-env"), prefix+"_API_KEY")
	e := provider.Endpoint{BaseURL: stringFlag(cmd, "base-url"), Key: strings.TrimSpace(os.Getenv(variable))}
	e.PerMinute, _ = cmd.Flags().GetFloat64("rate")
	e.Retries, _ = cmd.Flags().GetInt("retries")
	e.Timeout, _ = cmd.Flags().GetDuration("timeout")
	switch {
	case !(e.PerMinute >= 0) || e.Retries < 0 || e.Timeout <= 0:
		return nil, errors.New("--rate and --retries must be 0 or more, and --timeout above 0")
	case e.Key == "" && cmd.Flags().Changed("api-key-env"):
		return nil, errors.New("the variable that --api-key-env names is not set; give its name, not the key")
	case cmd.Flags().Changed("base-url"):
	case os.Getenv(prefix+"_BASE_URL") != "":
		e.BaseURL = os.Getenv(prefix + "_BASE_URL")
	case e.Key == "":
		return nil, fmt.Errorf("set %s to use the hosted API, or give --base-url to use another server", variable)
	default:
		e.BaseURL = hostedURLs[r.API]
	}
	return provider.New(r, e)
}
