package gateway

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
)

// tab is a meter that notes what it is asked, and has room for all but the most.
type tab struct {
	most  int
	asked []int
}

var errNoRoom = errors.New("no room")

func (t *tab) Arriving(bytes int) error { return t.Decoding(bytes) }

func (t *tab) Decoding(cost int) error {
	if t.asked = append(t.asked, cost); cost > t.most {
		return errNoRoom
	}
	return nil
}

func newBody(r io.Reader, maxBytes, maxMessages int) *body {
	return &body{source: jsonfile.Text(r), length: -1, meter: &tab{most: 1 << 30}, maxBytes: maxBytes, maxMessages: maxMessages}
}

func decode(text string) (*pb.SubmitRequest, error) {
	request := &pb.SubmitRequest{}
	return request, newBody(strings.NewReader(text), 400, 10).only(request)
}

func number(literal string) string {
	return `{"submissions":[{"observation":{"invariants":[{"value":{"number_value":` + literal + `}}]}}]}`
}

var refused = map[string]string{
	`{"run":"a"}`:                                                       `unknown field "run"`,
	`{"submissions":[{"kee":"a"}]}`:                                     `unknown field "kee"`,
	`{"run_id":"a","run_id":"a"}`:                                       `duplicate field "run_id"`,
	`{"run_id":"a","runId":"b"}`:                                        `duplicate field "runId"`,
	`{"submissions":[{"labels":{"a":"1","\u0061":"2"}}]}`:               `duplicate map key`,
	`{"submissions":[{"key":"a","slot":{}}]}`:                           `already set`,
	`{"submissions":[{"observation":{"contradiction_detected":true}}]}`: `plain JSON goes under observation_json`,
	`{}{}`:                       `holds more`,
	`{} x`:                       `not JSON`,
	`{"run_id":"a"`:              `not JSON`,
	`run_id=a`:                   `not JSON`,
	"{\"run_id\":\"\xff\"}":      `UTF-8`,
	`[]`:                         `no SubmitRequest`,
	number(`9007199254740993`):   `value.number_value`,
	number(`"9007199254740993"`): `value.number_value`,
	`{"submissions":[` + strings.Repeat(`{},`, 9) + `{}]}`: `more than 10 objects`,
}

func TestNothingIsDroppedOrRounded(t *testing.T) {
	for text, want := range refused {
		if _, err := decode(text); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestABodyMeansTheSameHoweverItWasSaved(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(`{"run_id":"a"}`, ""), "\x00") + "\x00"
	for _, text := range []string{`{"runId":"a"}`, "\ufeff{\"run_id\":\"a\"}", "\r\n{\r\n\t\"run_id\" : \"a\"\r\n}\r\n\r\n", utf16} {
		if request, err := decode(text); err != nil || request.GetRunId() != "a" {
			t.Errorf("%q: got %v, %v", text, request, err)
		}
	}
}

func TestPlainJSONReachesTheValidatorByteForByte(t *testing.T) {
	const plain = `{ "a":9007199254740993, "a":{"observation_json":{}} }`
	request, err := decode(`{"submissions":[{"observation_json" : ` + plain + `,"key":"observation_json"},{"observationJson":{}},` +
		`{"observation_json":"e30=","labels":{"number_value":"9007199254740993"}}]}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{plain, "{}", "{}"} {
		if got := request.GetSubmissions()[i].GetObservationJson(); string(got) != want {
			t.Errorf("submission %d holds %s, want %s", i, got, want)
		}
	}
}

func TestTheLimitIsExactAndEachMessagesOwn(t *testing.T) {
	sized := func(bytes int) string { return `{"run_id":"` + strings.Repeat("a", bytes-13) + `"}` }
	for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
		b := newBody(wrap(strings.NewReader(sized(400)+sized(20)+"\n"+sized(400)+sized(401))), 400, 10)
		for i, want := range []codes.Code{codes.OK, codes.OK, codes.OK, codes.ResourceExhausted} {
			if err := b.next(&pb.SubmitRequest{}); status.Code(err) != want {
				t.Errorf("message %d: got %v, want %s", i, err, want)
			}
		}
	}
	if _, err := decode(sized(400) + "\n"); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	endless := io.MultiReader(strings.NewReader(strings.Repeat(" ", 1<<16)), iotest.ErrReader(errors.New("read too far")))
	if err := newBody(endless, 400, 10).only(&pb.SubmitRequest{}); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("endless space: %v", err)
	}
}

func TestALargeMessageIsReadOnlyOnceThereIsRoom(t *testing.T) {
	small, large := `{"run_id":"a"}`, `{"run_id":"`+strings.Repeat("a", 3*wiresize.SmallBytes)+`"}`
	source := strings.NewReader(small + large + small + large)
	b, meter := newBody(source, 1<<20, 10), &tab{most: 1 << 30}
	b.meter = meter
	for _, asked := range []int{1, 3, 4} {
		if err := b.next(&pb.SubmitRequest{}); err != nil || len(meter.asked) != asked {
			t.Fatalf("the meter was asked %v, want %d times (%v)", meter.asked, asked, err)
		}
	}
	meter.most = 0
	if err := b.next(&pb.SubmitRequest{}); !errors.Is(err, errNoRoom) || source.Len() < wiresize.SmallBytes {
		t.Errorf("got %v, with %d bytes left unread", err, source.Len())
	}
}

// FuzzBody holds the decoder to protojson, wherever that can read the input too.
func FuzzBody(f *testing.F) {
	for text := range refused {
		f.Add(text)
	}
	f.Add(`{"submissions":[{"observation_json":{"a":[1]},"key":"k"}]}`)
	f.Add(number("0.5"))
	f.Fuzz(func(t *testing.T, text string) {
		got, err := decode(text)
		if code := status.Code(err); code != codes.OK && code != codes.InvalidArgument && code != codes.ResourceExhausted {
			t.Fatal(err)
		}
		if want := (&pb.SubmitRequest{}); err == nil && protojson.Unmarshal([]byte(text), want) == nil && !proto.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
