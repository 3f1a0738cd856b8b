package store

import (
	"os"
	"strings"
)

func systemMountOf(path string) mount {
	table, _ := os.ReadFile("/proc/self/mounts") // Without the table, the disk is taken to be local.
	return findMount(string(table), path)
}

var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// findMount takes the deepest mount above a path, and of several at one place the last, which covers
// the others. The table has the form of fstab(5).
func findMount(table, path string) (found mount) {
	depth := 0
	for line := range strings.Lines(table) {
		fields := strings.Split(line, " ")
		if len(fields) < 4 {
			continue
		}
		point := strings.TrimSuffix(mountEscapes.Replace(fields[1]), "/") + "/"
		if len(point) >= depth && strings.HasPrefix(path+"/", point) {
			found, depth = mount{fields[2], strings.Split(fields[3], ",")}, len(point)
		}
	}
	return found
}
