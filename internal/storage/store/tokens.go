package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// tokenPrefix lets secret scanners recognise a token.
const tokenPrefix = "evx_"

// CreateToken implements Tokens. The secret has 128 random bits or more, so a plain hash protects it.
func (db *DB) CreateToken(ctx context.Context, principal string, expiresAt time.Time) (Token, string, error) {
	secret := tokenPrefix + rand.Text()
	hash := sha256.Sum256([]byte(secret))
	token := Token{ID: hex.EncodeToString(hash[:6]), Principal: principal, CreatedAt: time.Now().UTC().Truncate(time.Microsecond), ExpiresAt: expiresAt.UTC().Truncate(time.Microsecond)}
	err := db.write(ctx, func(t tx) error {
		_, err := t.exec(`INSERT INTO tokens (id, sha256, principal, created_at, expires_at, revoked_at) VALUES ($1, $2, $3, $4, $5, 0)`,
			token.ID, hash[:], principal, micros(token.CreatedAt), micros(expiresAt))
		return cmp.Or(err, checkNotMoved(t))
	})
	if err != nil {
		return Token{}, "", err
	}
	return token, secret, nil
}

const selectTokens = `SELECT id, principal, created_at, expires_at, revoked_at FROM tokens`

func (t *Token) columns() []any {
	return []any{&t.ID, &t.Principal, instant{&t.CreatedAt}, instant{&t.ExpiresAt}, instant{&t.RevokedAt}}
}

// Token implements Tokens.
func (db *DB) Token(ctx context.Context, secret string) (Token, error) {
	hash := sha256.Sum256([]byte(secret))
	return selectOne(ctx, db, (*Token).columns, selectTokens+` WHERE sha256 = $1`, hash[:])
}

// ListTokens implements Tokens.
func (db *DB) ListTokens(ctx context.Context) ([]Token, error) {
	return selectAll(ctx, db, (*Token).columns, selectTokens+` ORDER BY created_at, id`)
}

// RevokeToken implements Tokens.
func (db *DB) RevokeToken(ctx context.Context, id string) error {
	return db.write(ctx, func(t tx) error {
		found, err := t.exec(`UPDATE tokens SET revoked_at = CASE revoked_at WHEN 0 THEN $1 ELSE revoked_at END WHERE id = $2`, micros(time.Now()), id)
		if err == nil && found == 0 {
			return ErrNotFound
		}
		return cmp.Or(err, checkNotMoved(t))
	})
}

// HasTokens implements Tokens.
func (db *DB) HasTokens(ctx context.Context) (bool, error) {
	return selectOne(ctx, db, column[bool], `SELECT EXISTS (SELECT 1 FROM tokens)`)
}
