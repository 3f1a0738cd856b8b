package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// requestFlags holds what shapes a request to a model, besides --model and --setting.
type requestFlags struct {
	maxTokens  command.Optional[int64]
	limitName  command.Optional[string]
	structured command.Optional[bool]
	transcript command.Optional[bool]
}

func (o *requestFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	o.maxTokens.Value = 8192
	flags.Var(&o.maxTokens, "max-tokens", "the `limit` on an answer, reasoning included; one that hits it is malformed")
	flags.Var(&o.limitName, "max-tokens-as", "send the limit under this `name`: max_tokens or max_completion_tokens (default: the one that the server takes)")
	flags.VarPF(&o.structured, "structured", "", "have the provider enforce the answer's JSON Schema").NoOptDefVal = "true"
	flags.VarPF(&o.transcript, "transcript", "", "send each trial as one user message, for a model without tools or a system role").NoOptDefVal = "true"
}

// The settings under which a run records the members of a chat.Request.
const (
	settingAPI        = "evidex.provider"
	settingStructured = "evidex.structured"
	settingTranscript = "evidex.transcript"
	settingLimitName  = "evidex.max_tokens_as"
	settingMaxTokens  = chat.MaxTokens
)

func (o *requestFlags) fromFlags(api chat.API, model string, given evidence.Settings) (chat.Request, error) {
	settings, err := given.Map()
	if err != nil {
		return chat.Request{}, err
	}
	return o.request(api, model, settings)
}

// request lets settings take the place of flags.
func (o *requestFlags) request(api chat.API, model string, settings map[string]string) (r chat.Request, err error) {
	r = chat.Request{Model: model, Settings: maps.Clone(settings)}
	take := func(setting, fallback string) string {
		delete(r.Settings, setting)
		return cmp.Or(settings[setting], fallback)
	}
	r.API = chat.API(take(settingAPI, string(api)))
	r.Structured = take(settingStructured, o.structured.String()) == "true"
	r.Transcript = take(settingTranscript, o.transcript.String()) == "true"
	r.LimitName = take(settingLimitName, o.limitName.Value)
	limit := take(settingMaxTokens, o.maxTokens.String())
	if settings[chat.MaxCompletionTokens] != "" { // Sent beside max_tokens, it would be refused or ignored.
		r.LimitName, limit = chat.MaxCompletionTokens, take(chat.MaxCompletionTokens, "")
	}
	if r.MaxTokens, err = strconv.ParseInt(limit, 10, 32); err != nil {
		return r, errors.New("max_tokens must be a whole number, of at most nine digits")
	}
	return r, r.Check()
}

func recordedSettings(r chat.Request) map[string]string {
	settings := map[string]string{settingAPI: string(r.API), settingMaxTokens: strconv.FormatInt(r.MaxTokens, 10)}
	for setting, on := range map[string]bool{settingStructured: r.Structured, settingTranscript: r.Transcript} {
		if on {
			settings[setting] = "true"
		}
	}
	if r.LimitName != "" {
		settings[settingLimitName] = r.LimitName
	}
	maps.Copy(settings, r.Settings)
	return settings
}

// declaredRequest returns the request of a run that exists. Flags may repeat its declaration, but not differ from it.
func (o *runOptions) declaredRequest(ctx context.Context, d *pb.RunDeclaration) (chat.Request, error) {
	system := d.GetSystem()
	if d.GetSuite() == nil || system.GetModel() == "" {
		return chat.Request{}, fmt.Errorf("run %s declares no suite or no model; leave out --run to start one that does", d.GetRunId())
	}
	r, err := o.request.request(o.endpoint.api(system.GetModel()), system.GetModel(), system.GetSettings())
	if err != nil {
		return r, err
	}
	declared := recordedSettings(r)
	if r.LimitName == chat.MaxCompletionTokens {
		declared[r.LimitName] = declared[settingMaxTokens]
	}
	differs := func(what string) error {
		return fmt.Errorf("run %s was declared with another %s; leave that out, or leave out --run", d.GetRunId(), what)
	}
	for flag, same := range map[string]bool{
		"model": agrees(o.opening.Model, r.Model), "model-version": agrees(o.opening.ModelVersion, system.GetVersion()),
		"repetitions": agrees(o.opening.Repetitions, d.GetRepetitions()), "provider": agrees(o.endpoint.provider, string(r.API)),
		"max-tokens": agrees(o.request.maxTokens, r.MaxTokens), "max-tokens-as": agrees(o.request.limitName, r.LimitName),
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
