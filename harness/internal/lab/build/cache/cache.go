// Package cache keeps what is slow to build under the user's cache folder.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPoll = 100 * time.Millisecond
	// maxUnusedAge is how long an entry is kept after its last use.
	maxUnusedAge = 30 * 24 * time.Hour
)

// Path says where a folder of the cache is, whether or not it exists.
func Path(name string) (string, error) {
	base, err := userFolder()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder: %w", err)
	}
	return filepath.Join(base, "ccm-repro", name), nil
}

// Folder returns a folder of the cache, and creates it if need be.
func Folder(name string) (string, error) {
	folder, err := Path(name)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", fmt.Errorf("cannot create the cache folder: %w; set XDG_CACHE_HOME to a writable one", err)
	}
	return folder, nil
}

// userFolder honours XDG_CACHE_HOME on macOS and Windows too, where os.UserCacheDir does not.
func userFolder() (string, error) {
	if chosen := os.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(chosen) {
		return chosen, nil
	}
	return os.UserCacheDir()
}

// Entry returns the folder of a key, which build fills first if it is absent or damaged. An entry appears
// whole or not at all, and of several runs that want it one builds while the others wait.
func Entry(ctx context.Context, kind, key string, onWait func(), build func(folder string) error) (string, error) {
	parent, err := Folder(kind)
	if err != nil {
		return "", err
	}
	entry := filepath.Join(parent, key)
	now := time.Now()
	// Record this use for prune. That fails for an entry that is absent, which is built below.
	_ = os.Chtimes(entry, now, now)
	_ = os.Chtimes(entry+".lock", now, now)
	if isIntact(entry) {
		return entry, nil
	}
	prune(parent, key, now)
	lock := flock.New(entry + ".lock")
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked {
		onWait()
		if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
			return "", err
		}
	}
	if isIntact(entry) {
		return entry, nil
	}

	partial := entry + ".partial"
	if err := errors.Join(os.RemoveAll(entry), os.RemoveAll(partial), os.Mkdir(partial, 0o700)); err != nil {
		return "", err
	}
	err = build(partial)
	if err == nil {
		err = writeChecksums(partial)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(partial))
	}
	return entry, os.Rename(partial, entry)
}

// Drop invalidates an entry, so that the next run that wants it builds it again.
func Drop(entry string) error { return os.RemoveAll(filepath.Join(entry, checksumFile)) }

// prune removes what no run has used for long, except the files of one key. What it cannot remove does no harm.
func prune(parent, except string, now time.Time) {
	found, _ := os.ReadDir(parent)
	for _, entry := range found {
		key, _, _ := strings.Cut(entry.Name(), ".")
		info, err := entry.Info()
		if err != nil || key == except || now.Sub(info.ModTime()) < maxUnusedAge {
			continue
		}
		lock := flock.New(filepath.Join(parent, key+".lock"))
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
		lock.Close()
	}
}

// Key digests settings, and the files at or under paths. Go tests are left out.
func Key(source fs.FS, paths []string, settings ...string) (string, error) {
	digest := sha256.New()
	digest.Write(fmt.Appendf(nil, "%q", settings))
	for _, root := range paths {
		err := fs.WalkDir(source, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
				return err
			}
			content, err := fs.ReadFile(source, path)
			digest.Write(fmt.Appendf(nil, "%q %x", path, sha256.Sum256(content)))
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(digest.Sum(nil))[:12], nil
}
