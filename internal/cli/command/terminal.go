package command

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// An escaper keeps users' text from steering a terminal. It writes each control character, direction
// override and stray byte as \uXXXX, which inside a JSON string means the same character. It does so
// for a pipe too, since that often ends at a terminal.
type escaper struct {
	w io.Writer
	// held is the end of the last write, whose meaning depends on the next: a part of a character, or
	// a carriage return, which is harmless only before a line feed.
	held []byte
}

func (e *escaper) Write(p []byte) (int, error) {
	text := p
	if len(e.held) > 0 {
		text = append(e.held, p...)
	}
	safe, rest := escape(text, false)
	e.held = bytes.Clone(rest)
	if _, err := e.w.Write(safe); err != nil {
		return 0, err
	}
	return len(p), nil
}

// escape returns text made safe and, unless it is the last, an end that it cannot judge yet.
func escape(text []byte, last bool) (safe, rest []byte) {
	from, i := 0, 0
	for i < len(text) {
		if c := text[i]; ' ' <= c && c < 0x7f || c == '\n' || c == '\t' || bytes.HasPrefix(text[i:], []byte("\r\n")) {
			i++
			continue
		}
		if !last && (!utf8.FullRune(text[i:]) || string(text[i:]) == "\r") {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			safe, from = fmt.Appendf(append(safe, text[from:i]...), `\u%04x`, r), i+size
		}
		i += size
	}
	if safe == nil {
		return text[:i], text[i:]
	}
	return append(safe, text[from:i]...), text[i:]
}

// EscapeOut makes all that is written to Out safe for a terminal, until the returned function is called.
func (env *Env) EscapeOut() (finish func()) {
	e := &escaper{w: env.Out}
	env.Out = e
	return func() {
		if env.Out = e.w; len(e.held) > 0 {
			safe, _ := escape(e.held, true)
			_, _ = e.w.Write(safe) // The command has ended, and has said how.
		}
	}
}

// ExactOut returns standard output with nothing escaped, for bytes that are signed or another program's.
func (env *Env) ExactOut() io.Writer {
	if e, ok := env.Out.(*escaper); ok {
		return e.w
	}
	return env.Out
}

// Notef writes to standard error, with nothing that could steer a terminal.
func (env *Env) Notef(format string, args ...any) {
	safe, _ := escape(fmt.Appendf(nil, format, args...), true)
	_, _ = env.Err.Write(safe) // There is nowhere else to say so.
}

// Noteln is Notef for a line.
func (env *Env) Noteln(args ...any) { env.Notef("%s", fmt.Sprintln(args...)) }
