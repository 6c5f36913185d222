package cache_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/ccm-repro/ccm-repro/harness/internal/cache"
)

func isolate(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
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
	entry, err := cache.Entry(t.Context(), "kind", "key", func() {}, func(folder string) error { return os.WriteFile(filepath.Join(folder, "whole"), nil, 0o600) })
	if files, _ := os.ReadDir(entry); err != nil || len(files) != 2 || files[0].Name() != "checksums" || files[1].Name() != "whole" {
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
	if runs.Wait(); builds.Load() != 1 {
		t.Errorf("it was built %d times", builds.Load())
	}
}

func TestAKeyFollowsItsInputsAndNoTests(t *testing.T) {
	key := func(code, test, setting string) string {
		key, err := cache.Key(fstest.MapFS{"a/main.go": {Data: []byte(code)}, "a/main_test.go": {Data: []byte(test)}}, []string{"a"}, setting)
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	if first := key("1", "1", "1"); first != key("1", "2", "1") || first == key("2", "1", "1") || first == key("1", "1", "2") {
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
