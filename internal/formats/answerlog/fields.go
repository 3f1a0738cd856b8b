package answerlog

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ID is a sample's name, which a harness may write as a number.
type ID struct {
	Text     string
	IsNumber bool
}

// UnmarshalJSON takes each shape that the tools write.
func (i *ID) UnmarshalJSON(data []byte) error {
	if i.IsNumber = jsontext.Value(data).Kind() == '0'; i.IsNumber {
		i.Text = string(data)
		return nil
	}
	return json.Unmarshal(data, &i.Text)
}
