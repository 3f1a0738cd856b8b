package evidence

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Opening holds the flags that declare a new run.
type Opening struct {
	Suite, Model, ModelVersion, Profile command.Optional[string]
	Settings                            Settings
	Repetitions                         command.Optional[uint32]
}

// OpeningFlags names the flags of an Opening.
var OpeningFlags = []string{"suite", "model", "model-version", "setting", "repetitions", "profile"}

// AddFlags adds the flags.
func (o *Opening) AddFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&o.Suite, "suite", "the `suite` to answer: a file, or the digest of one that the store has")
	flags.Var(&o.Model, "model", "the `name` of the model or tool that the evidence is about")
	flags.Var(&o.ModelVersion, "model-version", "its `version` or snapshot")
	flags.StringArrayVar((*[]string)(&o.Settings), "setting", nil, "a `key=value` that shapes its answers; may be repeated")
	flags.Var(&o.Repetitions, "repetitions", "answers to each trial (default 1)")
	flags.Var(&o.Profile, "profile", "declare the thresholds of this profile `file` in advance")
}

// OpenOnce opens a run under its request id, or finds the one that an earlier command opened. One
// that a restore has frozen can never be completed, so it gets a successor, which is found likewise.
func OpenOnce(ctx context.Context, c *client.Client, request *pb.OpenRunRequest) (*pb.Run, error) {
	request = proto.CloneOf(request)
	for first := request.GetRequestId(); ; {
		run, err := c.OpenRun(ctx, request)
		if err != nil || !run.GetFrozen() {
			return run, err
		}
		request.RequestId = first + "-after-" + run.GetDeclaration().GetRunId()
	}
}

// Open opens the run that the flags describe.
func (o *Opening) Open(ctx context.Context, c *client.Client) (*pb.Run, error) {
	request, err := o.Request(ctx, c)
	if err != nil {
		return nil, err
	}
	return c.OpenRun(ctx, request)
}

// Request describes the run, and uploads its suite if that is a file which the store lacks.
func (o *Opening) Request(ctx context.Context, c *client.Client) (*pb.OpenRunRequest, error) {
	settings, err := o.Settings.Map()
	if err != nil {
		return nil, err
	}
	system := &pb.System{Model: o.Model.Value, Version: o.ModelVersion.Value, Settings: settings}
	request := &pb.OpenRunRequest{System: system, Repetitions: o.Repetitions.Value}
	if !o.Suite.Given {
		if o.Repetitions.Given || o.Profile.Given {
			return nil, errors.New("--repetitions and --profile apply to a run that is scored; give --suite too")
		}
		return request, nil
	}
	if request.Suite, err = ResolveSuite(ctx, c, o.Suite.Value); err != nil {
		return nil, err
	}
	// The owner of a held-out suite has fixed them. Any other fault is for opening the run to report.
	if info, err := c.Suite(ctx, request.GetSuite()); err == nil && request.GetRepetitions() == 0 {
		request.Repetitions = info.GetRepetitions()
	}
	request.Thresholds, err = DeclaredThresholds(o.Profile, request.GetSuite().GetDigest())
	return request, err
}

// Settings are the values of --setting.
type Settings []string

// Map splits each into its key and value.
func (s Settings) Map() (map[string]string, error) {
	settings := map[string]string{}
	for _, setting := range s {
		key, value, ok := strings.Cut(setting, "=")
		if _, twice := settings[key]; !ok || twice {
			return nil, fmt.Errorf("--setting %q: give each setting once, as key=value", key)
		}
		settings[key] = value
	}
	return settings, nil
}

// RunFields is a run as --json prints it, with its id at the top for scripts.
func RunFields(run *pb.Run) map[string]any {
	fields := plainjson.Fields(run)
	fields["run_id"] = run.GetDeclaration().GetRunId()
	return fields
}

// Seal closes a run. It explains open slots itself, and then returns command.ErrIncomplete.
func Seal(ctx context.Context, env *command.Env, c *client.Client, runID string, abandon bool) (*pb.Run, error) {
	run, err := c.Seal(ctx, runID, abandon)
	if client.ReasonOf(err) == reason.SlotsOpen {
		env.Notef("not sealed: %v\nsubmit the missing answers, or run 'evidex seal --abandon-open-slots %s'\n", err, runID)
		return nil, command.ErrIncomplete
	}
	return run, err
}
