package manifest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

const daemonSet = `apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ccm
spec:
  template:
    spec:
      tolerations:
        - key: first
          effect: NoSchedule
        - key: second
          effect: NoSchedule
      containers:
        - name: manager
          image: example.test/ccm:1
          args:
            - --v=2
            - --leader-elect
`

func account(name string) string {
	return "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: " + name + "\n"
}

func edit(from, to string) string { return strings.Replace(daemonSet, from, to, 1) }

func inPod(path ...any) []any { return append([]any{"spec", "template", "spec"}, path...) }

type tree map[string]string

// enter makes the files in a new working folder.
func enter(t *testing.T, files tree) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func paths(all ...string) manifest.Source { return manifest.Source{Paths: all} }

func read(t *testing.T, source manifest.Source) []manifest.Object {
	t.Helper()
	objects, err := manifest.Read(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func parse(t *testing.T, content string) []manifest.Object {
	t.Helper()
	objects, err := manifest.Parse("f", []byte(content), "")
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// wantObjects takes each as "file:line Kind namespace/name".
func wantObjects(t *testing.T, objects []manifest.Object, want ...string) {
	t.Helper()
	var got []string
	for _, o := range objects {
		got = append(got, o.Locate().String()+" "+o.Ref.String())
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantAt(t *testing.T, o manifest.Object, want string, path ...any) {
	t.Helper()
	if got := o.Locate(path...).String(); got != want {
		t.Errorf("%v is at %s, want %s", path, got, want)
	}
}

// wantError takes the start of the message, and after each … something that follows.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	parts := strings.Split(want, "…")
	isMissing := func(part string) bool { return !strings.Contains(err.Error(), part) }
	if err == nil || !strings.HasPrefix(err.Error(), parts[0]) || slices.ContainsFunc(parts, isMissing) {
		t.Errorf("got the error %v, want %s", err, want)
	}
}

func wantFailure(t *testing.T, source manifest.Source, want string) {
	t.Helper()
	_, err := manifest.Read(t.Context(), source)
	wantError(t, err, want)
}
