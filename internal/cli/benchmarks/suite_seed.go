package benchmarks

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/preservation/synthetic"
)

const (
	seedVariable = "EVIDEX_SEED"
	maxSeedBytes = 64 << 10
	// shortSeed is the length under which a seed is surely no secret. A longer one may be none either.
	shortSeed = 16
)

// seedFlags are the ways to give the seed of generated cases. No message repeats it.
type seedFlags struct {
	text, file command.Optional[string]
}

// read returns the seed of a flag, or else of the environment, or else a random one.
func (f *seedFlags) read(env *command.Env) (seed synthetic.Seed, err error) {
	text, given := os.LookupEnv(seedVariable)
	from := seedVariable
	switch {
	case f.text.Given:
		text, from = f.text.Value, "--seed"
	case f.file.Given:
		if text, err = readSeedFile(env, f.file.Value); err != nil {
			return seed, fmt.Errorf("--seed-file: %w", err)
		}
		from = f.file.Value
	case !given:
		env.Noteln("note: the seed is random and is not kept; to be able to make the same suite again, give --seed-file or " + seedVariable)
		text = rand.Text()
	}
	// How an editor or a shell ends lines must not change a suite.
	switch text = strings.Join(strings.Fields(text), " "); {
	case text == "":
		return seed, fmt.Errorf("%s: the seed is empty; give some text, such as the output of `openssl rand -hex 16`", from)
	case len(text) < shortSeed:
		env.Noteln("note: a seed this short can be guessed; for a private suite, use one such as `openssl rand -hex 16` gives")
	}
	return synthetic.NewSeed(text)
}

func readSeedFile(env *command.Env, path string) (string, error) {
	file, err := env.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(jsonfile.Text(file), maxSeedBytes+1))
	if len(text) > maxSeedBytes {
		return "", fmt.Errorf("%s has more than %d KiB; name a file that holds only the seed", path, maxSeedBytes>>10)
	}
	return string(text), err
}

func (f *seedFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().Var(&f.text, "seed", "vary order, wording and canaries by this `word` or number (default 0); with --generate, any text, which fixes the cases too")
	cmd.Flags().Var(&f.file, "seed-file", "with --generate, read the seed from this `file` (default: "+seedVariable+", or else a random seed)")
	cmd.MarkFlagsMutuallyExclusive("seed", "seed-file")
}
