package keyring

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// ErrUnlisted means that a key is not one of the store's.
var ErrUnlisted = errors.New("the store does not list this key")

// Open returns the key in the file, which the store must list. A store with no key yet takes this
// one as its first, and its name as the log's; if the file is missing too, a key is generated for
// logName. A logName that is not empty must be the key's name.
func Open(ctx context.Context, keys store.Keys, path, logName string) (*Key, error) {
	identity, err := keys.Identity(ctx)
	isNew := errors.Is(err, store.ErrNotFound)
	if err != nil && !isNew {
		return nil, err
	}
	if err := identity.CheckNotMoved(); err != nil {
		return nil, err
	}
	key, err := Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !isNew {
			return nil, fmt.Errorf("the signing key of %s is not at %s; copy it there, name it with --key or, if it is lost, run `evidex key rotate`", identity.LogName, path)
		}
		key, err = create(path, logName)
	}
	if err != nil {
		return nil, err
	}
	if logName != "" && logName != key.Name() {
		return nil, fmt.Errorf("the key in %s is for the log %s, not %s, and a log's name never changes; leave the name out", path, key.Name(), logName)
	}
	if isNew {
		err := keys.AddKey(ctx, store.Identity{LogName: key.Name()}, key.Public())
		if err != nil && !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
		if identity, err = keys.Identity(ctx); err != nil {
			return nil, err
		}
	}
	if !slices.Contains(identity.PublicKeys, key.Public()) {
		return nil, fmt.Errorf("%s: %w; give this replica the key file of %s that the others use, with --key", path, ErrUnlisted, identity.LogName)
	}
	return key, nil
}

// create yields to another process that creates the same file first.
func create(path, logName string) (*Key, error) {
	key, err := Generate(logName)
	if err != nil {
		return nil, err
	}
	if err := key.Save(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("writing the signing key: %w", err)
	}
	return Load(path)
}

// Rotate lists a new key and puts it in the file in place of the old one, which may be lost. Old
// public keys stay listed, so that what they signed still verifies.
func Rotate(ctx context.Context, keys store.Keys, path string) (*Key, error) {
	identity, err := keys.Identity(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return nil, errors.New("the store has no key to rotate; run `evidex key create`")
	}
	if err != nil {
		return nil, err
	}
	old, err := Load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; move the file away to replace it", err)
	}
	if err == nil && !slices.Contains(identity.PublicKeys, old.Public()) {
		return nil, fmt.Errorf("%s: %w, so it may be another store's and is left alone; name another file with --key", path, ErrUnlisted)
	}
	key, err := Generate(identity.LogName)
	if err != nil {
		return nil, err
	}
	// The key is listed first: a crash in between leaves the old file, which still works.
	return key, key.publish(path, func(from, to string) error {
		if err := keys.AddKey(ctx, identity, key.Public()); err != nil {
			return err
		}
		return os.Rename(from, to)
	})
}
