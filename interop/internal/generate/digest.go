package generate

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/evidex-protocol/evidex/interop/cases"
)

//go:embed *.go *.yaml
var source embed.FS

// Digest names the suite: it is the SHA-256, in hex, of the case files and of this package's source.
// The source stands for the generated cases, which take seconds to write out.
func Digest() string {
	digest := sha256.New()
	for _, files := range []fs.FS{cases.Files, source} {
		check(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
				return err
			}
			data, err := fs.ReadFile(files, name)
			fmt.Fprintf(digest, "%x  %s\n", sha256.Sum256(data), name)
			return err
		}))
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
