package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/preservation/synthetic"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

type suiteBuildOptions struct {
	plan   command.Optional[string]
	output command.Output
	quick  bool
	seed   seedFlags

	generate     command.Optional[uint32]
	difficulties []string
	trials       command.Optional[uint32]
}

func suiteBuildCommand(env *command.Env) *cobra.Command {
	o := suiteBuildOptions{trials: command.Optional[uint32]{Value: 4}}
	cmd := &cobra.Command{
		Use:   "build [CASES...] -o SUITE",
		Short: "Freeze cases and their trials as a suite",
		Long: `Freeze cases and their trials as a suite.

CASES are JSON or YAML files, or folders of them; with none, the built-in cases are used. With --plan,
the trials are those of a UNISON-StateBench plan, and have no prompts. The file written is the suite's
canonical form, so its SHA-256 is the suite's digest.

With --generate, the cases are fresh ones, each with a counterfactual and a few trials. The suite is as
private as its seed, which it does not hold.`,
		Example: "  evidex suite build --quick -o quick.json\n  evidex suite build --generate 500 --difficulty hard --seed-file seed.txt -o private.json\n  evidex suite build cases/ --seed 7 -o suite.json\n  evidex suite build cases/ --plan plan.json -o suite.json",
		RunE:    env.Run(o.run),
	}
	flags := cmd.Flags()
	flags.Var(&o.plan, "plan", "take the trials from this UNISON-StateBench plan `file`")
	flags.VarP(&o.output, "output", "o", "write the suite to this `file`")
	flags.BoolVar(&o.quick, "quick", false, "keep at most 100 trials, spread over all perturbations and representations")
	flags.Var(&o.generate, "generate", "make this `number` of fresh cases")
	flags.StringSliceVar(&o.difficulties, "difficulty", nil, "with --generate, these `levels` in turn: easy, medium, hard, extreme (default: all)")
	flags.Var(&o.trials, "trials-per-case", "with --generate, an even `number` up to 22, the counterfactual's trial among them")
	o.seed.addFlags(cmd)
	command.Require(cmd, "output")
	cmd.MarkFlagsMutuallyExclusive("plan", "quick", "generate")
	cmd.MarkFlagsMutuallyExclusive("plan", "seed")
	return cmd
}

func (o *suiteBuildOptions) run(_ context.Context, env *command.Env, paths []string) error {
	s, err := o.build(env, paths)
	if err != nil {
		return err
	} else if s.Size() > suite.MaxBytes {
		return suite.ErrTooLarge
	}
	path := string(o.output)
	err = env.WriteExactFile(path, func(w io.Writer) error {
		_, err := s.WriteTo(w)
		return err
	})
	if err != nil || path == "-" {
		return err
	}
	cases, trials := len(s.Cases()), len(s.Trials())
	return env.Print(map[string]any{"digest": s.Digest(), "cases": cases, "trials": trials},
		"%s: %d cases, %d trials, digest %s", path, cases, trials, s.Digest())
}

func (o *suiteBuildOptions) build(env *command.Env, paths []string) (*suite.Suite, error) {
	switch {
	case o.generate.Given && len(paths) > 0:
		return nil, fmt.Errorf("--generate makes its own cases; leave out %s, or --generate", paths[0])
	case o.generate.Given:
		return o.synthesize(env)
	case o.difficulties != nil || o.trials.Given || o.seed.file.Given:
		return nil, errors.New("--difficulty, --trials-per-case and --seed-file are for generated cases; add --generate N")
	}
	var cases []*suite.Case
	if len(paths) > 0 {
		set, err := casefile.Read(paths...)
		if err != nil {
			return nil, err
		}
		for _, warning := range set.Warnings {
			env.Noteln("warning:", warning)
		}
		if cases = set.Cases; !o.plan.Given {
			warnUnderivable(env, set)
		}
	}
	switch {
	case !o.plan.Given:
		return o.render(cases)
	case cases == nil:
		return nil, errors.New("a plan holds no cases; name the files or the folder that it was made from")
	}
	return casefile.ReadPlan(o.plan.Value, cases)
}

// synthesize makes a suite of fresh cases.
func (o *suiteBuildOptions) synthesize(env *command.Env) (s *suite.Suite, err error) {
	options := synthetic.Options{Cases: int(o.generate.Value), Trials: int(o.trials.Value)}
	for _, name := range o.difficulties {
		level, err := synthetic.DifficultyNamed(name)
		if err != nil {
			return nil, fmt.Errorf("--difficulty: %w", err)
		}
		options.Difficulties = append(options.Difficulties, level)
	}
	if err = options.Check(); err != nil {
		return nil, err
	}
	if options.Seed, err = o.seed.read(env); err != nil {
		return nil, err
	}
	return synthetic.Suite(options)
}

// render makes trials from cases or, if there are none, from the built-in ones.
func (o *suiteBuildOptions) render(cases []*suite.Case) (s *suite.Suite, err error) {
	options := generator.Options{Seed: "0", Quick: o.quick}
	if o.seed.text.Given {
		options.Seed = o.seed.text.Value
	}
	if !observation.IsIdentifier(options.Seed) {
		return nil, fmt.Errorf("--seed %q: give a word or a number, with no spaces", options.Seed)
	}
	if cases == nil {
		if cases, err = corpus.Cases(); err != nil {
			return nil, err
		}
	}
	return generator.Build(cases, options)
}

// warnUnderivable names the invariants whose expected state no prompt could lead to.
func warnUnderivable(env *command.Env, set *casefile.Set) {
	for _, c := range set.Cases {
		for _, fault := range generator.Check(c) {
			env.Notef("warning: %s: case %s: %v\n", set.File(c), c.ScenarioID, fault)
		}
	}
}
