// Package inspect reads the logs of Inspect AI, and writes trials as its samples.
package inspect

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// archive is an open .eval log.
type archive struct {
	header  *zip.File
	samples []*zip.File
	latest  map[string]*zip.File
}

// superseded reports whether a later member has the name of f, as when a sample was queued again.
func (a *archive) superseded(f *zip.File) bool { return a.latest[f.Name] != f }

// withArchive opens an .eval log: in place if source is a file, and otherwise from a copy of whole.
func withArchive(source, whole io.Reader, use func(*archive) error) error {
	file, _ := source.(*os.File)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		if file, err = os.CreateTemp("", "evidex-log-"); err != nil {
			return err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		if _, err := io.Copy(file, whole); err != nil {
			return err
		}
		if info, err = file.Stat(); err != nil {
			return err
		}
	}
	members, err := zip.NewReader(file, info.Size())
	if err != nil {
		return fmt.Errorf("the archive is broken or still being written (%w); wait for Inspect, or try 'inspect log recover'", err)
	}
	members.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	a := &archive{latest: map[string]*zip.File{}}
	for _, f := range members.File {
		if a.latest[f.Name] = f; !strings.HasPrefix(f.Name, "samples/") || !strings.HasSuffix(f.Name, ".json") {
			continue
		}
		if a.samples = append(a.samples, f); path.Base(f.Name) == "sample.json" {
			return errors.New("this log stores its samples in chunks, which evidex does not read; give the log that it was converted from")
		}
	}
	// An unfinished log has only the second.
	if a.header = cmp.Or(a.latest["header.json"], a.latest["_journal/start.json"]); a.header == nil {
		return errors.New("this archive is not an Inspect log; unpack it, and give the files of answers")
	}
	return use(a)
}
