package benchmarks

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// endpointFlags holds the flags that say where and how a model is called.
type endpointFlags struct {
	provider          command.Optional[string]
	baseURL           command.Optional[string]
	apiKeyEnv         command.Optional[string]
	rate              float64
	retries           int
	timeout           time.Duration
	ignoreTokenCounts bool
}

func (o *endpointFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&o.provider, "provider", "the `API`: openai or anthropic (default: anthropic for a claude model without --base-url)")
	flags.Var(&o.baseURL, "base-url", "the `URL` of the API (default: $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, or else the provider's own)")
	flags.Var(&o.apiKeyEnv, "api-key-env", "send the key in this environment `variable`, whatever the address")
	flags.Float64Var(&o.rate, "rate", 0, "the most `requests` a minute, retries included (default: no limit)")
	flags.IntVar(&o.retries, "retries", 4, "the `number` of further attempts at a call that times out, is throttled or meets a server error")
	flags.DurationVar(&o.timeout, "timeout", 10*time.Minute, "the limit on each attempt")
	flags.BoolVar(&o.ignoreTokenCounts, "ignore-token-counts", false, "do not take a low count of input tokens for a cut prompt, for a server that counts only part of one")
}

func (o *endpointFlags) api(model string) chat.API {
	if named := o.provider.Value; named != "" {
		return chat.API(strings.ToLower(named))
	}
	if strings.HasPrefix(model, "claude") && !o.baseURL.Given {
		return chat.Anthropic
	}
	return chat.OpenAI
}

var hostedURLs = map[chat.API]string{chat.OpenAI: "https://api.openai.com/v1", chat.Anthropic: "https://api.anthropic.com"}

func variable(api chat.API, ending string) string { return strings.ToUpper(string(api)) + ending }

func (o *endpointFlags) address(api chat.API) string {
	if o.baseURL.Given {
		return o.baseURL.Value
	}
	return cmp.Or(os.Getenv(variable(api, "_BASE_URL")), hostedURLs[api])
}

// ownsKey reports whether an address may have the key in the provider's own variable: it is the
// provider's, in any region, or on the server that the provider's variable for an address names.
func ownsKey(api chat.API, address string) bool {
	server := func(address string) (scheme, host string) {
		u, err := url.Parse(address)
		if err != nil {
			return "", ""
		}
		return u.Scheme, strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	scheme, host := server(address)
	_, hosted := server(hostedURLs[api])
	namedScheme, named := server(os.Getenv(variable(api, "_BASE_URL")))
	return scheme == "https" && strings.HasSuffix("."+host, "."+hosted) || host != "" && scheme == namedScheme && host == named
}

// key returns the key to send, if any, and the variable of one that is set but not for this address.
func (o *endpointFlags) key(api chat.API) (key, withheld string) {
	name := cmp.Or(o.apiKeyEnv.Value, variable(api, "_API_KEY"))
	if key = strings.TrimSpace(os.Getenv(name)); key != "" && o.apiKeyEnv.Value == "" && !ownsKey(api, o.address(api)) {
		return "", name
	}
	return key, ""
}

// model turns to a provider's own address only for a user who has a key.
func (o *endpointFlags) model(r chat.Request, notify func(string)) (*provider.Model, error) {
	e := provider.Endpoint{
		BaseURL: o.address(r.API), PerMinute: o.rate, Retries: o.retries, Timeout: o.timeout,
		IgnoreTokenCounts: o.ignoreTokenCounts, Notify: notify,
	}
	switch e.Key, _ = o.key(r.API); {
	case !(e.PerMinute >= 0) || e.Retries < 0 || e.Timeout <= 0:
		return nil, errors.New("--rate and --retries must be 0 or more, and --timeout above 0")
	case e.Key == "" && o.apiKeyEnv.Given:
		return nil, errors.New("the variable that --api-key-env names is not set; give its name, not the key")
	case e.Key == "" && e.BaseURL == hostedURLs[r.API]:
		return nil, fmt.Errorf("set %s to use the hosted API, or give --base-url to use another server", variable(r.API, "_API_KEY"))
	}
	return provider.New(r, e)
}

// advice says what to check when no request can succeed.
func (o *endpointFlags) advice(api chat.API) string {
	if _, withheld := o.key(api); withheld != "" {
		return fmt.Sprintf("no key was sent, since %[1]s goes only to its provider; if this server needs one, name its variable, as in --api-key-env %[1]s. "+
			"Check --model and --base-url (which often ends in /v1)", withheld)
	}
	return "check the key, --model and --base-url (which often ends in /v1)"
}
