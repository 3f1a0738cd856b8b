package provider

import "github.com/evidex-protocol/evidex/internal/formats/chat"

// The names under which the commands know the types of package chat.
type (
	// Request is chat.Request.
	Request = chat.Request
	// API is chat.API.
	API = chat.API
	// Error is chat.Fault.
	Error = chat.Fault
)

// The dialects.
const (
	OpenAI    = chat.OpenAI
	Anthropic = chat.Anthropic
)
