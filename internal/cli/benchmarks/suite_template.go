package benchmarks

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/synthetic"
)

const templateHeading = `# A case and its counterfactual. Edit them, give each a scenario_id of your own, and run
#   evidex suite build THIS-FILE -o suite.json
# Each source in a known invariant's provenance states its value; "claims" lists what the others say.
`

type suiteTemplateOptions struct {
	output     command.Output
	difficulty string
	seed       string
}

func suiteTemplateCommand(env *command.Env) *cobra.Command {
	o := suiteTemplateOptions{output: "-"}
	cmd := &cobra.Command{
		Use:     "template",
		Short:   "Write one generated case and its counterfactual as YAML, to copy",
		Example: "  evidex suite template -o case.yaml\n  evidex suite template --difficulty hard --seed 2",
		Args:    cobra.NoArgs,
		RunE:    env.Run(o.run),
	}
	flags := cmd.Flags()
	flags.VarP(&o.output, "output", "o", "write to this `file`")
	flags.StringVar(&o.difficulty, "difficulty", "easy", "the `level`: easy, medium, hard or extreme")
	flags.StringVar(&o.seed, "seed", "0", "another `word` gives another case")
	return cmd
}

func (o *suiteTemplateOptions) run(_ context.Context, env *command.Env, _ []string) error {
	level, err := synthetic.DifficultyNamed(o.difficulty)
	if err != nil {
		return fmt.Errorf("--difficulty: %w", err)
	}
	seed, err := synthetic.NewSeed(o.seed)
	if err != nil {
		return err
	}
	base, counterfactual := synthetic.Template(seed, level)
	return env.WriteFile(string(o.output), func(w io.Writer) error {
		if _, err := io.WriteString(w, templateHeading); err != nil {
			return err
		}
		return casefile.WriteYAML(w, base, counterfactual)
	})
}
