package english

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	written = time.Date(2027, time.March, 10, 0, 0, 0, 0, time.UTC)
	english = NewLexicon(map[string][]string{
		"hedge": {"hope", "may"}, "negation": {"no", "not"}, "plain": {"no later than"},
		"condition": {"provided", "if"}, "abbreviation": {"approx ."},
	})
)

func TestFigures(t *testing.T) {
	for want, spellings := range map[string][]string{
		"32000":                  {"32,000", "32 000", "32\u202f000", "32k", "thirty-two thousand", "３２０００"},
		"1240":                   {"1 240", "one thousand two hundred and forty", "1.24 thousand"},
		"3 71.5":                 {"Kite-3 71.5", "3 7\u200b1.5"},
		"3 350":                  {"Kite-3 350", "3, 350"},
		"2027-04-30":             {"30 April 2027", "April 30th, 2027", "30/04/2027", "4/30/2027", "30.4.2027", "2027-04-30", "30-Apr-2027", "the thirtieth of April", "end of April", "the end of next month", "April's end"},
		"2027-03-21":             {"the twenty-first of March", "Mar. 21"},
		"2027-03-12":             {"the twelfth of March"},
		"2026-12-01":             {"1 December"},
		"2027-03-11":             {"tomorrow"},
		"2027-02-01..2027-02-28": {"February", "Feb 2027", "02/2027", "2027-02", "last month", "between 1 and 28 February", "1–28 Feb"},
		"":                       {"we may", "the one that counts"},
	} {
		for _, text := range spellings {
			var got []string
			for _, token := range english.Read(text, written).Tokens {
				if token.Kind == Period {
					got = append(got, token.From+".."+token.To)
				} else if token.Kind != Word && token.Kind != Mark {
					got = append(got, token.Stem)
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

func TestTags(t *testing.T) {
	for text, want := range map[string]string{
		"We are HOPING so": "hedge", "We won’t": "negation", "We cannot": "negation", "No later than noon": "plain",
		"Provided it runs": "condition", "We provide it": "", "A note": "", "By 3 May": "",
	} {
		var got []string
		for _, token := range english.Read(text, written).Tokens {
			got = append(got, token.Tags...)
		}
		if strings.Join(slices.Compact(got), " ") != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func TestTheFormsOfAWordShareAStem(t *testing.T) {
	for _, forms := range []string{"hope hopes hoped hoping", "cancel cancels cancelled canceled", "rating ratings", "ship shipped shipping"} {
		if stems := slices.CompactFunc(Terms(forms), func(a, b Token) bool { return a.Stem == b.Stem }); len(stems) != 1 {
			t.Errorf("%s have the stems %v", forms, stems)
		}
	}
}

func TestAQuoteReachesItsWholeSentences(t *testing.T) {
	text := english.Read("Hello\r\n\r\nIt scores approx. 71.5 if the\nrun holds. Thanks!", written)
	sentences := text.Tokens.Sentences()
	if len(sentences) != 3 || text.Words(sentences[1]) != "It scores approx. 71.5 if the run holds." || len(sentences[1].Clauses()) != 2 {
		t.Fatalf("the sentences are %v", sentences)
	}
	if got := text.Quoting("the run"); len(got) != 1 || !got[1] {
		t.Errorf("the quote is in %v", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("We can't run 1 240 trials by the twenty-first of Sept. 2027, provided… end of 02/2027.\n\nNo.", "run")
	f.Fuzz(func(t *testing.T, message, quote string) {
		text := english.Read(message, written)
		sentences := text.Tokens.Sentences()
		for i, sentence := range sentences {
			if text.Words(sentence); sentence[0].Sentence != i {
				t.Errorf("sentence %d is numbered %d", i, sentence[0].Sentence)
			}
		}
		for n := range text.Quoting(quote) {
			if n >= len(sentences) {
				t.Errorf("the quote is in sentence %d of %d", n, len(sentences))
			}
		}
		for _, token := range text.Tokens {
			if dated := token.Kind == Date || token.Kind == Period; dated != (token.From != "") || token.From > token.To {
				t.Errorf("%+v", token)
			}
		}
	})
}
