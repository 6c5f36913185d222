package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeModule(t *testing.T, folder, path string) string {
	t.Helper()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "go.mod"), []byte("module "+path+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestModuleRoot(t *testing.T) {
	checkout := writeModule(t, t.TempDir(), modulePath)
	nested := writeModule(t, filepath.Join(checkout, "example"), "example.test/nested")
	other := writeModule(t, t.TempDir(), "example.test/other")
	t.Chdir(checkout)
	for start, want := range map[string]string{
		checkout: checkout,
		filepath.Join(checkout, "a", "b", "source.go"): checkout,
		nested:        checkout,
		other:         "",
		"a/source.go": "", // A build with -trimpath has relative paths.
		"":            "",
	} {
		got, found := moduleRoot(start)
		if got != want || found != (want != "") {
			t.Errorf("from %q: got %q and %t, want %q", start, got, found, want)
		}
	}
}

func TestAnInstalledBinaryFindsItsSourceFromAnyDepth(t *testing.T) {
	t.Setenv("PATH", "") // Nothing can be downloaded.
	root := writeModule(t, filepath.Join(t.TempDir(), "ccm-repro@v1.2.3"), modulePath)
	for depth := range 8 {
		file := filepath.Join(root, strings.Repeat("package/", depth), "source.go")
		got, err := installedSource(t.Context(), file, "v1.2.3")
		if got != root {
			t.Errorf("at depth %d: got %q and %v, want %q", depth, got, err, root)
		}
	}
}

func TestABinaryThatWasInstalledWithTrimpathFindsItsSource(t *testing.T) {
	moduleCache := t.TempDir()
	t.Setenv("GOMODCACHE", moduleCache)
	t.Setenv("GOPROXY", "off")
	t.Setenv("GONOPROXY", "none")
	root := writeModule(t, filepath.Join(moduleCache, modulePath+"@v1.2.3"), modulePath)
	got, err := installedSource(t.Context(), modulePath+"@v1.2.3/harness/source.go", "v1.2.3")
	if got != root {
		t.Errorf("got %q and %v, want %q", got, err, root)
	}
}

func TestAnInstalledBinaryDoesNotTakeACheckoutForItsSource(t *testing.T) {
	t.Setenv("PATH", "") // Nothing can be downloaded.
	checkout := writeModule(t, t.TempDir(), modulePath)
	inDeletedCache := filepath.Join(checkout, "modules", "ccm-repro@v1.2.3", "source.go")
	got, err := installedSource(t.Context(), inDeletedCache, "v1.2.3")
	if err == nil || !strings.Contains(err.Error(), modulePath+"@v1.2.3, which cannot be fetched") {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestSourceFindsTheFolderOfThePrograms(t *testing.T) {
	t.Setenv("REPRO_SOURCE", "")
	root, err := Source(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range programFolders {
		if _, err := os.Stat(filepath.Join(root, program, "main.go")); err != nil {
			t.Error(err)
		}
	}
}

func TestREPROSOURCEHasToBeACheckout(t *testing.T) {
	checkout := writeModule(t, t.TempDir(), modulePath)
	t.Setenv("REPRO_SOURCE", checkout)
	if got, err := Source(t.Context()); got != checkout {
		t.Errorf("got %q and %v, want %q", got, err, checkout)
	}
	t.Setenv("REPRO_SOURCE", t.TempDir())
	if got, err := Source(t.Context()); err == nil {
		t.Errorf("an empty folder gave %q", got)
	}
}
