package table

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

var (
	// noValue has what pandas, R, databases and spreadsheets write where there is no value.
	noValue = map[string]results.Cause{
		"": results.Blank, "null": results.Blank, "na": results.Blank, "n/a": results.Blank, "#n/a": results.Blank, "<na>": results.Blank,
		"nan": results.Unscored,
	}
	// booleans has how spreadsheets save them, in several languages.
	booleans = map[string]bool{
		"true": true, "false": false, "wahr": true, "falsch": false, "vrai": true, "faux": false, "verdadero": true, "falso": false,
	}
	// opposites are the labels that need no --scale: the one for 1, and the one for 0.
	opposites = [][2]string{{"pass", "fail"}, {"passed", "failed"}, {"yes", "no"}, {"correct", "incorrect"}}
	// grades are Inspect's. They need no --scale if a score has no other label.
	grades = map[string]float64{"C": 1, "P": 0.5, "I": 0, "N": 0}
)

// A vocabulary reads the cells of one score.
type vocabulary struct {
	scale        map[string]float64
	unknown      []string
	decimalComma bool
	// spellings has, for each folded label, the first way in which the table spelt it.
	spellings map[string]string
	// read spares reading the same few cells over and over.
	read map[string]results.Verdict
}

const maxRemembered = 4096

func (v *vocabulary) verdict(cell string) (results.Verdict, error) {
	verdict, ok := v.read[cell]
	if ok {
		return verdict, nil
	}
	verdict, err := v.parse(strings.TrimSpace(cell))
	if err == nil && len(v.read) < maxRemembered && len(cell) < 1<<8 {
		v.read[cell] = verdict
	}
	return verdict, err
}

func (v *vocabulary) parse(cell string) (results.Verdict, error) {
	folded := fold(cell)
	number, isNumber, ambiguous := v.number(cell)
	means := func(word string) bool {
		n, ok := plainNumber(word)
		return fold(word) == folded || ok && isNumber && n == number
	}
	if slices.ContainsFunc(v.unknown, means) {
		return results.Verdict{Cause: results.Abstained}, nil
	}
	var labels []string
	for label := range v.scale {
		if means(label) {
			labels = append(labels, label)
		}
	}
	switch truth, isBool := booleans[folded]; {
	case len(labels) == 1 && (!isNumber || v.scale[labels[0]] != number):
		return results.Verdict{Value: results.Label(labels[0])}, nil
	case len(labels) > 1: // The scale tells them apart, so the case counts.
		return results.Verdict{Value: results.Label(cell)}, nil
	case ambiguous:
		return results.Verdict{}, fmt.Errorf("the comma in %s may part thousands or decimals; write the number with a decimal point and nothing else", reason.Quote(cell))
	case isNumber:
		return results.Verdict{Value: results.Number(number)}, nil
	case isBool:
		return results.Verdict{Value: results.Bool(truth)}, nil
	case noValue[folded] != "":
		return results.Verdict{Cause: noValue[folded]}, nil
	}
	if first, ok := v.spellings[folded]; ok {
		cell = first
	} else if len(v.spellings) < maxRemembered {
		v.spellings[folded] = cell
	}
	return results.Verdict{Value: results.Label(cell)}, nil
}

var (
	decimal       = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	groupedComma  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedPeriod = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+$`)
)

func plainNumber(text string) (float64, bool) {
	if !decimal.MatchString(text) {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && math.Abs(n) <= 1e100
}

// number reads a number as a spreadsheet shows it: with a decimal comma, in groups, or as a percentage.
func (v *vocabulary) number(cell string) (n float64, ok, ambiguous bool) {
	text, percent := strings.CutSuffix(strings.Replace(width.Fold.String(cell), "−", "-", 1), "%")
	text = strings.TrimSpace(text)
	oneMark := strings.Count(text, ",")+strings.Count(text, ".") == 1
	switch {
	case groupedComma.MatchString(text) && !oneMark:
		text = strings.ReplaceAll(text, ",", "")
	case groupedComma.MatchString(text) && !v.decimalComma:
		return 0, false, true
	case groupedPeriod.MatchString(text):
		text = strings.ReplaceAll(text, ".", "")
	}
	if text = strings.Replace(text, ",", ".", 1); percent {
		text += "e-2"
	}
	n, ok = plainNumber(text)
	return n, ok, false
}

// scaleOf returns a score's scale, or nil if none of its values has a number.
func (v *vocabulary) scaleOf(seen *results.Survey) *pb.Scale {
	labels := maps.Clone(v.scale)
	if len(labels) == 0 {
		labels = usualLabels(seen.Labels)
	}
	numbers := slices.Sorted(maps.Values(labels))
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		if spelt, ok := v.spellings[fold(label)]; ok {
			labels[spelt] = labels[label]
		}
	}
	switch {
	case len(labels) == 0 && !seen.Numeric && seen.Values > 0:
		return nil
	case len(v.scale) == 0 || numbers[0] == numbers[len(numbers)-1]:
		return seen.Scale(labels, false)
	}
	return &pb.Scale{Labels: labels, Bounds: &pb.Bounds{Lower: numbers[0], Upper: numbers[len(numbers)-1]}}
}

func usualLabels(seen map[string]bool) map[string]float64 {
	labels, onlyGrades := map[string]float64{}, seen["C"] || seen["I"]
	for label := range seen {
		_, isGrade := grades[label]
		onlyGrades = onlyGrades && isGrade
		for _, pair := range opposites {
			if slices.Contains(pair[:], fold(label)) {
				labels[pair[0]], labels[pair[1]] = 1, 0
			}
		}
	}
	if onlyGrades {
		return maps.Clone(grades)
	}
	return labels
}
