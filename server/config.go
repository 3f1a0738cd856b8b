package server

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

// Config describes a server. Only DataDir is required.
type Config struct {
	// DataDir is the folder of the SQLite store, the signing key and the trusted keys. It is created
	// if need be.
	DataDir string
	// DatabaseURL names a PostgreSQL database to use in place of SQLite. Any number of servers with
	// one signing key can share it. DataDir then records that, and serves with no other store.
	DatabaseURL string
	// KeyFile holds the signing key; the default is signing.key in DataDir. A new store generates it.
	KeyFile string
	// TrustFile lists the public keys of other labs; the default is trusted.keys in DataDir.
	TrustFile string
	// LogName names a new store's log in its checkpoints; the default is random. It never changes.
	LogName string

	// TLS secures the listeners. If it verifies client certificates, a caller without a token is the
	// principal that its certificate's common name gives.
	TLS *tls.Config
	// Tokens maps bearer tokens to principals, besides the tokens in the store. While there are none of
	// either kind, and no client certificates, every caller is the principal "local".
	Tokens map[string]string
	// Insecure permits serving beyond loopback without TLS or without credentials.
	Insecure bool

	// CallsPerSecond is each principal's sustained rate of calls on this server. Zero means no limit.
	CallsPerSecond float64
	// StorageBytes is the most that one principal may store. Zero means no limit.
	StorageBytes int64
	// MaxStreams is the most streams that one principal may have open on this server; the default is 64.
	MaxStreams int
	// StallTimeout ends a call whose peer takes this long over one message; the default is a minute. A
	// response that is still unread after twice as long closes its connection.
	StallTimeout time.Duration

	// Logger gets a record for each call, with no token and no evidence in it. Nil discards them.
	Logger *slog.Logger
	// Version is shown in the server's capabilities.
	Version string
}

func (c Config) withDefaults() Config {
	c.KeyFile = cmp.Or(c.KeyFile, filepath.Join(c.DataDir, keyring.FileName))
	c.TrustFile = cmp.Or(c.TrustFile, filepath.Join(c.DataDir, trust.FileName))
	c.MaxStreams = cmp.Or(c.MaxStreams, 64)
	c.StallTimeout = cmp.Or(c.StallTimeout, time.Minute)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c
}

// spoolDir is where uploads wait. The system's temporary folder is often in memory, but beside
// PostgreSQL the data folder need not be writable.
func (c Config) spoolDir() string {
	if c.DatabaseURL != "" {
		return ""
	}
	return c.DataDir
}

// The limits that the protocol leaves to a server.
const (
	maxRequestBytes = 8 << 20
	maxBatchItems   = 5000
	maxPageItems    = 1000
	maxSuiteBytes   = suite.MaxBytes
)

// The limits on connections and calls. A call that waits takes up to about 100 KiB: its headers, its
// goroutines, and the first window of its request.
const (
	maxConnections    = 2048
	maxAnonymousCalls = 512
	maxHeaderBytes    = 32 << 10
	handshakeTimeout  = 10 * time.Second
	// A principal may have maxOwnCalls unary calls under way or, once all together have maxCalls, assuredCalls.
	maxOwnCalls  = 1024
	maxCalls     = 2048
	assuredCalls = 32
)
