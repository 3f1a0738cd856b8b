//go:build ignore

// Pack writes the archive that package schema embeds, from the descriptor set on standard input.
//
//	buf build -o - --as-file-descriptor-set | go run pack.go PROTO_DIR > proto.zip
package main

import (
	"archive/zip"
	"io"
	"io/fs"
	"log"
	"os"
	"strings"
)

func main() {
	archive := zip.NewWriter(os.Stdout)
	// With no time stamps and no compression, the same input gives the same bytes.
	add := func(name string, data []byte, err error) {
		check(err)
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		check(err)
		_, err = w.Write(data)
		check(err)
	}
	descriptors, err := io.ReadAll(os.Stdin)
	add("evidex.binpb", descriptors, err)
	sources := os.DirFS(os.Args[1])
	check(fs.WalkDir(sources, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".proto") {
			data, err := fs.ReadFile(sources, name)
			add(name, data, err)
		}
		return err
	}))
	check(archive.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
