package command

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// Optional is the value of a flag for which being left out differs from being given as empty or zero.
type Optional[T string | bool | uint32 | int64 | time.Duration] struct {
	Value T
	Given bool
}

// Set implements pflag.Value.
func (o *Optional[T]) Set(text string) (err error) {
	o.Given = true
	switch value := any(&o.Value).(type) {
	case *string:
		*value = text
	case *bool:
		*value, err = strconv.ParseBool(text)
	case *uint32:
		var wide uint64
		wide, err = strconv.ParseUint(text, 0, 32)
		*value = uint32(wide)
	case *int64:
		*value, err = strconv.ParseInt(text, 0, 64)
	case *time.Duration:
		*value, err = time.ParseDuration(text)
	}
	return err
}

// String is empty for a zero that was not given, so that the help shows no default for it.
func (o *Optional[T]) String() string {
	var zero T
	if !o.Given && o.Value == zero {
		return ""
	}
	return fmt.Sprint(o.Value)
}

// Type returns pflag's name for T.
func (o *Optional[T]) Type() string {
	return strings.Replace(fmt.Sprintf("%T", o.Value), "time.Duration", "duration", 1)
}

// Output is the value of a flag that names a file or a folder to write.
type Output string

// Set implements pflag.Value.
func (o *Output) Set(path string) error {
	*o = Output(path)
	return nil
}

func (o *Output) String() string { return string(*o) }

// Type implements pflag.Value.
func (o *Output) Type() string { return "string" }

// Require makes flags required. Like cobra's groups of flags, it panics on a name that cmd lacks.
func Require(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		if err := cmd.MarkFlagRequired(name); err != nil {
			panic(err)
		}
	}
}
