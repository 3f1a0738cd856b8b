package extractor

import "bytes"

var reasoningTags = []string{"think>", "thinking>", "thought>", "reasoning>"}

// scan returns the spans of text, outside reasoning blocks, that may be observations. It reports
// false if the text ends inside such a span or block.
func scan(text []byte) (candidates [][]byte, complete bool) {
	for {
		i := bytes.IndexAny(text, "<{")
		if i < 0 {
			return candidates, true
		}
		text = text[i:]
		switch opened := tagAt(text, "<"); {
		case opened != "":
			if text = afterClosing(text, opened); text == nil {
				return nil, false
			}
		case tagAt(text, "</") != "":
			candidates, text = nil, text[1:]
		case text[0] == '{' && bytes.HasPrefix(bytes.TrimLeft(text[1:], " \t\r\n"), []byte(`"`)):
			n, ended := spanLength(text)
			if bytes.Contains(text[:n], []byte(`"invariants"`)) {
				if !ended {
					return nil, false
				}
				candidates = append(candidates, text[:n])
			}
			text = text[n:]
		default:
			text = text[1:]
		}
	}
}

// tagAt returns the reasoning tag that follows the prefix at the start of text, or "".
func tagAt(text []byte, prefix string) string {
	rest, ok := bytes.CutPrefix(text, []byte(prefix))
	if !ok {
		return ""
	}
	for _, tag := range reasoningTags {
		// Equal lengths keep the folding to ASCII: the Kelvin sign is longer than a k.
		if len(rest) >= len(tag) && bytes.EqualFold(rest[:len(tag)], []byte(tag)) {
			return tag
		}
	}
	return ""
}

// afterClosing returns what follows the first closing of tag, or nil if it is never closed.
func afterClosing(text []byte, tag string) []byte {
	for {
		i := bytes.Index(text, []byte("</"))
		if i < 0 {
			return nil
		}
		if tagAt(text[i:], "</") == tag {
			return text[i+len("</")+len(tag):]
		}
		text = text[i+1:]
	}
}

// spanLength measures the object that starts text. It stops early at a byte that JSON cannot hold
// there, so that a broken draft does not swallow the answer after it.
func spanLength(text []byte) (n int, ended bool) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString && c == '\n', !inString && (c == '`' || c == '<'):
			return i, true
		case !inString && c == '{':
			depth++
		case !inString && c == '}':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}
