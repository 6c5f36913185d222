package cache_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
)

func isolate(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
}

func TestOnlyAnAbsoluteXDGCacheHomeIsUsed(t *testing.T) {
	isolate(t)
	want := filepath.Join(os.Getenv("XDG_CACHE_HOME"), "ccm-repro", "kind")
	if got, err := cache.Folder("kind"); got != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "relative")
	if got, err := cache.Folder("kind"); err == nil && !filepath.IsAbs(got) {
		t.Errorf("got %q, which moves with the working folder", got)
	}
}

func TestAFailedBuildLeavesNoEntry(t *testing.T) {
	isolate(t)
	failure := errors.New("cut short")
	_, err := cache.Entry(t.Context(), "kind", "key", func() {}, func(folder string) error {
		return errors.Join(os.WriteFile(filepath.Join(folder, "half"), nil, 0o600), failure)
	})
	if !errors.Is(err, failure) {
		t.Fatal(err)
	}
	entry, err := cache.Entry(t.Context(), "kind", "key", func() {}, func(folder string) error {
		return os.WriteFile(filepath.Join(folder, "whole"), nil, 0o600)
	})
	if err != nil {
		t.Fatal(err)
	}
	files, err := os.ReadDir(entry)
	if len(files) != 2 || files[0].Name() != "checksums" || files[1].Name() != "whole" {
		t.Errorf("got %v and %v", files, err)
	}
}

func TestOfTwoRunsOneBuilds(t *testing.T) {
	isolate(t)
	var builds atomic.Int32
	var runs sync.WaitGroup
	otherWaits := make(chan struct{})
	for range 2 {
		runs.Go(func() {
			_, err := cache.Entry(t.Context(), "kind", "key", func() { close(otherWaits) }, func(string) error {
				builds.Add(1)
				<-otherWaits
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if builds.Load() != 1 {
		t.Errorf("it was built %d times", builds.Load())
	}
}

func TestAKeyFollowsItsInputsAndNoTests(t *testing.T) {
	key := func(code, test, setting string) string {
		source := fstest.MapFS{"a/main.go": {Data: []byte(code)}, "a/main_test.go": {Data: []byte(test)}}
		key, err := cache.Key(source, []string{"a"}, setting)
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	first := key("1", "1", "1")
	if first != key("1", "2", "1") || first == key("2", "1", "1") || first == key("1", "1", "2") {
		t.Error("the key should change with the code and the settings, and only with those")
	}
}

func TestADamagedEntryIsBuiltAgain(t *testing.T) {
	for name, damage := range map[string]func(file string) error{
		"a changed byte": func(file string) error { return os.WriteFile(file, []byte("wh0le"), 0o600) },
		"cut short":      func(file string) error { return os.Truncate(file, 2) },
		"a lost file":    os.Remove,
		"no checksums":   func(file string) error { return os.Remove(filepath.Join(filepath.Dir(file), "checksums")) },
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			builds := 0
			get := func() string {
				entry, err := cache.Entry(t.Context(), "kind", "key", func() {}, func(folder string) error {
					builds++
					return os.WriteFile(filepath.Join(folder, "file"), []byte("whole"), 0o600)
				})
				if err != nil {
					t.Fatal(err)
				}
				return filepath.Join(entry, "file")
			}
			get()
			if err := damage(get()); err != nil {
				t.Fatal(err)
			}
			if content, _ := os.ReadFile(get()); string(content) != "whole" || builds != 2 {
				t.Errorf("got %q after %d builds", content, builds)
			}
		})
	}
}

// fetch returns the entry of a key, and whether it had to be built.
func fetch(t *testing.T, key string) (entry string, built bool) {
	t.Helper()
	entry, err := cache.Entry(t.Context(), "kind", key, func() {}, func(string) error {
		built = true
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return entry, built
}

func age(t *testing.T, path string, days int) {
	t.Helper()
	then := time.Now().AddDate(0, 0, -days)
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
}

func TestABuildPrunesWhatWasUnusedFor30Days(t *testing.T) {
	isolate(t)
	old, _ := fetch(t, "old")
	recent, _ := fetch(t, "recent")
	used, _ := fetch(t, "used")
	oldPartial, recentPartial := filepath.Join(filepath.Dir(old), "a.partial"), filepath.Join(filepath.Dir(old), "b.partial")
	for path, days := range map[string]int{old: 31, recent: 29, used: 31, used + ".lock": 31, oldPartial: 31, recentPartial: 29} {
		if filepath.Ext(path) == ".partial" {
			if err := os.MkdirAll(filepath.Join(path, "half"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		age(t, path, days)
	}
	fetch(t, "used")
	fetch(t, "another")
	for path, kept := range map[string]bool{old: false, recent: true, used: true, oldPartial: false, recentPartial: true} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: got %v, want it kept: %t", filepath.Base(path), err, kept)
		}
	}
}

func TestABuildUnderWayIsNotPruned(t *testing.T) {
	isolate(t)
	_, err := cache.Entry(t.Context(), "kind", "slow", func() {}, func(folder string) error {
		age(t, folder, 31)
		fetch(t, "another")
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestADroppedEntryIsBuiltAgainOnce(t *testing.T) {
	isolate(t)
	entry, _ := fetch(t, "key")
	if err := cache.Drop(entry); err != nil {
		t.Fatal(err)
	}
	for i, want := range []bool{true, false} {
		if _, built := fetch(t, "key"); built != want {
			t.Errorf("use %d built it: %t", i+1, built)
		}
	}
}

func TestTwoKeysBuildAtTheSameTime(t *testing.T) {
	isolate(t)
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	built := false
	_, err := cache.Entry(ctx, "kind", "first", giveUp, func(string) error {
		_, err := cache.Entry(ctx, "kind", "second", giveUp, func(string) error {
			built = true
			return nil
		})
		return err
	})
	if err != nil || !built {
		t.Errorf("the second was not built during the first: %v", err)
	}
}
