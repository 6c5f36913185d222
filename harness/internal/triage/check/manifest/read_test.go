package manifest_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

func TestAFolderIsWalkedForItsObjects(t *testing.T) {
	enter(t, tree{
		"d/b.yml": account("b"), "d/a/z.YAML": account("a"), "d/c.json": jsonPod, "d/notes.txt": account("text"),
		"d/.git/x.yaml": account("hidden"), "d/values.yaml": "a: 1\na: 2\n", "d/list.json": "[1]", "d/empty.yaml": "",
		"d/release.yaml": "name: {{ .Name }}-{{ .Os }}\n", "d/kind.yaml": "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n",
		"elsewhere/e.yaml": account("e"),
	})
	for link, target := range map[string]string{"d/a/loop": "..", "d/link": "../elsewhere", "d/.#b.yml": "nowhere"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	wantObjects(t, read(t, paths("d")), "d/a/z.YAML:1 ServiceAccount kube-system/a", "d/b.yml:1 ServiceAccount kube-system/b",
		"d/c.json:1 Pod kube-system/p-", "d/link/e.yaml:1 ServiceAccount kube-system/e")
}

func TestTheLaterOfTwoWins(t *testing.T) {
	enter(t, tree{"a.yaml": account("a") + "---\n" + account("b")})
	source := manifest.Source{Paths: []string{"a.yaml", "-"}, Stdin: strings.NewReader(account("a")), Namespace: "mine"}
	wantObjects(t, read(t, source), "<stdin>:1 ServiceAccount mine/a", "a.yaml:6 ServiceAccount mine/b")
}

func TestUnusableInputsAreRefused(t *testing.T) {
	enter(t, tree{
		"other/values.yaml": "a: 1\n",
		"broken/a.yaml":     "a: [\n",
		"half/a.yaml":       edit("apiVersion: apps/v1\n", ""),
		"list/a.yaml":       "apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: a}}\n",
		"a.yaml":            account("a"),
	})
	wantFailure(t, paths(), "no manifest was given")
	wantFailure(t, paths("absent.yaml"), "absent.yaml: cannot be read: no such file")
	wantFailure(t, paths("other"), "other: there is no Kubernetes object")
	wantFailure(t, paths("other/values.yaml"), "other/values.yaml:1: this is not a Kubernetes object")
	wantFailure(t, paths("broken"), "broken/a.yaml:1: not valid YAML")
	wantFailure(t, paths("list"), "list/a.yaml:1: this object has no kind")
	wantFailure(t, paths("half"), "half/a.yaml:1: this object has no valid apiVersion")
	wantFailure(t, manifest.Source{Paths: []string{"-"}, Stdin: strings.NewReader("")}, "<stdin>: there is no Kubernetes object")
	wantFailure(t, manifest.Source{Paths: []string{"a.yaml"}, Set: []string{"a=b"}}, "--values and --set are for Helm charts")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := manifest.Read(ctx, paths("a.yaml")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled read gave %v", err)
	}
}
