package chat

import (
	"fmt"
	"unicode"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// FewestTokens returns a lower bound on the tokens of a trial's messages. Tokenizers split a text into
// words, numbers and runs of punctuation before they look anything up, so each of those is at least one
// token, except a single mark that joins the word after it.
func FewestTokens(t *pb.Trial) int {
	pieces, size := 0, 0
	for _, m := range t.GetMessages() {
		pieces, size = pieces+countPieces(m.GetContent()), size+len(m.GetContent())
	}
	return min(pieces, size/4) // The second keeps a margin for JSON, whose punctuation some tokenizers merge further.
}

func countPieces(text string) (pieces int) {
	const space, word, number, mark = 0, 1, 2, 3
	last, length := space, 0
	for _, r := range text {
		class := mark
		switch {
		case unicode.IsSpace(r):
			class = space
		case unicode.IsLetter(r) || unicode.IsMark(r):
			class = word
		case unicode.IsNumber(r):
			class = number
		}
		if class != last {
			if joined := last == mark && length == 1 && class == word; class != space && !joined {
				pieces++
			}
			last, length = class, 0
		}
		length++
	}
	return pieces
}

// CutPrompt returns a fault if the count of input tokens shows that the server dropped part of a prompt
// of at least fewest tokens, as Ollama does without saying so. Some servers give a placeholder for a
// count, so a small one is believed only if it is the size of a context.
func CutPrompt(fewest int, a *pb.Answer) *Fault {
	read := int(a.GetGeneration().GetInputTokens())
	const slack = 4 // A server keeps a few tokens more or fewer than its context.
	near := func(context int) bool { return context-slack <= read && read <= context+slack }
	if read >= fewest || read < 1024-slack && !near(256) && !near(512) {
		return nil
	}
	return ContextExceeded(fmt.Sprintf("the server cut the prompt: it read %d tokens, of at least %d", read, fewest))
}
