// Package keyring keeps a server's signing key: the private half in a file, and the public half
// listed in the store beside every key that came before it.
package keyring

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"os"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/evidex-protocol/evidex/internal/base/durable"
)

// FileName is the name of the key file in a data folder.
const FileName = "signing.key"

// Key is an Ed25519 key with a name. As a note.Signer, it signs checkpoints and other notes.
type Key struct {
	note.Signer
	encoded string
	private ed25519.PrivateKey
	public  string
}

// Generate returns a new key for the log of that name. With no name, it makes one up.
func Generate(logName string) (*Key, error) {
	if logName == "" {
		logName = "evidex-" + strings.ToLower(rand.Text()[:16])
	}
	private, _, err := note.GenerateKey(rand.Reader, logName)
	if err != nil {
		return nil, err
	}
	key, err := parse(private)
	if err != nil || strings.ContainsFunc(logName, func(r rune) bool { return r < ' ' }) {
		return nil, fmt.Errorf("%q cannot name a log; use a name without spaces or plus signs, such as evidence.example.org", logName)
	}
	return key, nil
}

// parse reads a signed-note signer key: PRIVATE+KEY+<name>+<hash>+<base64 of 0x01 and the seed>.
func parse(encoded string) (*Key, error) {
	signer, err := note.NewSigner(encoded)
	if err != nil {
		return nil, err
	}
	seed, err := base64.StdEncoding.DecodeString(strings.SplitN(encoded, "+", 5)[4])
	if err != nil {
		return nil, err
	}
	private := ed25519.NewKeyFromSeed(seed[1:])
	public, err := note.NewEd25519VerifierKey(signer.Name(), private.Public().(ed25519.PublicKey))
	return &Key{Signer: signer, encoded: encoded, private: private, public: public}, err
}

// Public returns the signed-note verifier key, `<name>+<hash>+<base64>`.
func (k *Key) Public() string { return k.public }

// String returns the public key, so that printing a Key gives nothing away.
func (k *Key) String() string { return k.public }

// Ed25519 returns the private key, for signatures in other formats, such as a receipt's JWS.
func (k *Key) Ed25519() ed25519.PrivateKey { return k.private }

// ParsePublic returns the log name and the Ed25519 key in a signed-note verifier key.
func ParsePublic(verifierKey string) (logName string, public ed25519.PublicKey, err error) {
	verifier, err := note.NewVerifier(verifierKey)
	if err != nil {
		return "", nil, fmt.Errorf("not a public key of the form name+hash+base64, as `evidex key show` prints it: %w", err)
	}
	raw, err := base64.StdEncoding.DecodeString(strings.SplitN(verifierKey, "+", 3)[2])
	if err != nil {
		return "", nil, err
	}
	return verifier.Name(), raw[1:], nil
}

// Load reads a key file.
func Load(path string) (*Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key, err := parse(strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%s is not a signing key: it should be one line of UTF-8 that starts with PRIVATE+KEY+, as `evidex key create` writes it", path)
	}
	return key, nil
}

// Save writes the key to a new file that only this user can read. It never replaces a file: the
// error then wraps fs.ErrExist.
func (k *Key) Save(path string) error { return k.publish(path, os.Link) }

// publish makes the file appear whole and durable, or not at all.
func (k *Key) publish(path string, place func(from, to string) error) error {
	return durable.WriteFile(path, []byte(k.encoded+"\n"), place)
}
