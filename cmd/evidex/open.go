package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

func init() { register(newOpenCommand) }

func newOpenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open",
		Short: "Start a run, and print its id",
		Long: `Start a run, and print its id.

A run without a suite carries observations from one tool to another. A run on a suite is scored, and
the thresholds of a profile given here count as declared in advance.`,
		Example: "  evidex open --suite suite.json --model my-model --setting temperature=0 --repetitions 3",
		Args:    cobra.NoArgs,
	}
	addOpenFlags(cmd)
	return withStore(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		run, err := openRun(cmd, c)
		if err != nil {
			return err
		}
		return printResult(cmd, runFields(run), "%s", run.GetDeclaration().GetRunId())
	})
}

// openFlags names the flags that addOpenFlags adds.
var openFlags = []string{"suite", "model", "model-version", "setting", "repetitions", "profile"}

func addOpenFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("suite", "", "the `suite` to answer: a file, or the digest of one that the store has")
	flags.String("model", "", "the `name` of the model or tool that the evidence is about")
	flags.String("model-version", "", "its `version` or snapshot")
	flags.StringArray("setting", nil, "a `key=value` that shapes its answers; may be repeated")
	flags.Uint32("repetitions", 0, "answers to each trial (default 1)")
	flags.String("profile", "", "declare the thresholds of this profile `file` in advance")
}

// openRun opens the run that the flags of addOpenFlags describe.
func openRun(cmd *cobra.Command, c *client.Client) (*pb.Run, error) {
	request, err := openRequest(cmd, c)
	if err != nil {
		return nil, err
	}
	return c.OpenRun(cmd.Context(), request)
}

func settingsFlag(cmd *cobra.Command) (map[string]string, error) {
	settings := map[string]string{}
	given, _ := cmd.Flags().GetStringArray("setting")
	for _, setting := range given {
		key, value, ok := strings.Cut(setting, "=")
		if _, twice := settings[key]; !ok || twice {
			return nil, fmt.Errorf("--setting %q: give each setting once, as key=value", key)
		}
		settings[key] = value
	}
	return settings, nil
}

func openRequest(cmd *cobra.Command, c *client.Client) (*pb.OpenRunRequest, error) {
	settings, err := settingsFlag(cmd)
	if err != nil {
		return nil, err
	}
	system := &pb.System{Model: stringFlag(cmd, "model"), Version: stringFlag(cmd, "model-version"), Settings: settings}
	request := &pb.OpenRunRequest{System: system}
	request.Repetitions, _ = cmd.Flags().GetUint32("repetitions")
	if !cmd.Flags().Changed("suite") {
		if cmd.Flags().Changed("repetitions") || cmd.Flags().Changed("profile") {
			return nil, errors.New("--repetitions and --profile apply to a run that is scored; give --suite too")
		}
		return request, nil
	}
	if request.Suite, err = resolveSuite(cmd, c, stringFlag(cmd, "suite")); err != nil {
		return nil, err
	}
	request.Thresholds, err = declaredThresholds(cmd, request.GetSuite().GetDigest())
	return request, err
}

var suiteName = regexp.MustCompile(`^(?:([A-Za-z0-9][\w.@-]*)/)?(?:sha256:)?([0-9a-fA-F]{64})$`)

// parseSuiteRef reads DIGEST or OWNER/DIGEST, and returns nil for anything else.
func parseSuiteRef(name string) *pb.SuiteRef {
	match := suiteName.FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	return &pb.SuiteRef{Owner: match[1], Digest: strings.ToLower(match[2])}
}

// resolveSuite turns a digest or a file into a suite of the store's, uploading a file that it lacks.
func resolveSuite(cmd *cobra.Command, c *client.Client, name string) (*pb.SuiteRef, error) {
	if ref := parseSuiteRef(name); ref != nil {
		return ref, nil
	}
	s, err := readSuiteFile(name)
	if err != nil {
		return nil, err
	}
	if info, err := c.Suite(cmd.Context(), &pb.SuiteRef{Digest: s.Digest()}); err == nil {
		return info.GetRef(), nil
	}
	info, err := c.UploadSuite(cmd.Context(), s.Canonical())
	return info.GetRef(), err
}

func readSuiteFile(path string) (*suite.Suite, error) {
	s, err := casefile.ReadSuite(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the suite %q is neither a file nor a digest; make one with 'evidex suite build'", path)
	}
	return s, err
}
