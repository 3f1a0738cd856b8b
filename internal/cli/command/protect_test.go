package command

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestNoOutputReplacesAnInputOrAFileOfAStore(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	files := map[string]string{
		"volume/big.sqlite": "db", "d/signing.key": "key", "d/trusted.keys": "keys", "d/old.csv": "old", "other/evidex.db": "db",
		"cases/deep/a.yaml": "case", "cases/page.html": "page", "outside.yaml": "case", "plan.json": "plan", "piped.jsonl": "answers",
		"replica.secret": "PRIVATE+KEY+lab+0+AA\n", "tls.pem": "-----BEGIN EC PRIVATE KEY-----\n", "inspect/task.py": "task",
	}
	for path, content := range files {
		must(os.MkdirAll(filepath.Dir(path), 0o700))
		must(os.WriteFile(path, []byte(content), 0o600))
	}
	for link, target := range map[string]string{
		"d/evidex.db": "../volume/big.sqlite", "to-db": "other/evidex.db", "to-folder": "other", "cases/b.yaml": "../outside.yaml", "to-plan": "plan.json",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("this system makes no links:", err)
		}
	}
	must(os.Link("d/signing.key", "hard"))
	stdin, err := os.Open("piped.jsonl")
	must(err)
	defer stdin.Close()

	const store, input, key = "a file of a data folder", "inputs", "a private key"
	for path, want := range map[string]string{
		"d/evidex.db": store, "d/../d/signing.key": store, "d/trusted.keys": store, "d/evidex.db-wal": store, "d/EVIDEX.DB": store,
		"d/database.json": store, "volume/big.sqlite": store, "volume/big.sqlite-wal": store, "hard": store,
		"other/evidex.db": store, "to-db": store, "to-folder/evidex.db": store, "replica.secret": key, "tls.pem": key,
		"cases/deep/a.yaml": input, "outside.yaml": input, "plan.json": input, "to-plan": input, "piped.jsonl": input,
		"first.csv": "outputs",
		"d/old.csv": "", "cases/page.html": "", "cases/new.json": "", "inspect/task.py": "", "volume/big.sqlite.csv": "",
	} {
		before, _ := os.ReadFile(path)
		env := &Env{In: stdin}
		write := func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return err
		}
		cmd := &cobra.Command{SilenceErrors: true, SilenceUsage: true, RunE: env.Run(func(_ context.Context, env *Env, _ []string) error {
			env.UsesStore("d")
			must(env.WriteFile("first.csv", write))
			return env.WriteFile(path, write)
		})}
		cmd.Flags().String("plan", "", "")
		cmd.Flags().String("format", "", "")
		cmd.Flags().Var(new(Output), "output", "")
		cmd.SetArgs([]string{"cases", "--plan", "plan.json", "--format", "inspect", "--output", strings.Replace(path, "first", "second", 1)})
		err := cmd.Execute()
		switch after, _ := os.ReadFile(path); {
		case want == "" && (err != nil || string(after) != "new"):
			t.Errorf("%s was not written: %v", path, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%s: got %v, want an error about %s", path, err, want)
		case want != "" && want != "outputs" && string(after) != string(before):
			t.Errorf("%s was changed", path)
		}
	}
}
