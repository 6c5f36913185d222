package remedy_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

const poolDefinition = `
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.test}
spec:
  group: example.test
  names: {kind: Pool, plural: pools}
  scope: Cluster
  versions: [{name: v1, served: true, storage: true}]
`

// withPools adds that one definition, and its objects, to what a server can hold.
type withPools struct {
	*fakeapi.Server
	definition, pools string
}

func (s *withPools) RoundTrip(r *http.Request) (*http.Response, error) {
	const (
		definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
		resources   = `{"kind": "APIResourceList", "groupVersion": %q, "resources": [{"name": %q, "kind": %q}]}`
	)
	var answer string
	switch path := r.URL.Path; {
	case path == "/apis/apiextensions.k8s.io/v1":
		answer = fmt.Sprintf(resources, "apiextensions.k8s.io/v1", "customresourcedefinitions", "CustomResourceDefinition")
	case path == "/apis/example.test/v1":
		answer = fmt.Sprintf(resources, "example.test/v1", "pools", "Pool")
	case path == "/apis/example.test/v1/pools":
		answer = `{"apiVersion": "example.test/v1", "kind": "PoolList", "items": [` + s.pools + `]}`
	case !strings.HasPrefix(path, definitions):
		return s.Server.RoundTrip(r)
	case r.Method == http.MethodPost:
		answer = string(must(io.ReadAll(r.Body)))
		if !r.URL.Query().Has("dryRun") {
			s.definition = answer
		}
	case r.Method == http.MethodDelete:
		answer, s.definition = s.definition, ""
	default:
		answer = s.definition
	}
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Content-Type", "application/json")
	if answer == "" {
		recorder.WriteHeader(http.StatusNotFound)
	}
	recorder.Body.WriteString(answer)
	return recorder.Result(), nil
}

func TestAnUndoKeepsADefinitionThatHasObjects(t *testing.T) {
	api, found := withoutCCM(t)
	server := &withPools{Server: api}
	c := fakeapi.ClientOf(server)
	objects := must(manifest.Parse("ccm.yaml", []byte(ownManifests+poolDefinition), ""))
	p := must(remedy.Make(t.Context(), c, found, remedy.Inputs{Manifests: check.ForInstall(objects)}))
	undo := apply(t, c, must(p.Choose(cause.InstallManifests)))

	server.pools = `{"apiVersion": "example.test/v1", "kind": "Pool", "metadata": {"name": "public"}}`
	expectKept(t, c, undo, "pools.example.test, because the Pool public would go with it")
	if server.definition == "" {
		t.Error("the definition is deleted")
	}
	expectNoneInstalled(t, api)

	server.pools = ""
	revert(t, c, undo)
	if server.definition != "" {
		t.Error("the definition is left")
	}
}

// expectKept runs an undo. It expects the one object that stays to be described with these words, or none to stay.
func expectKept(t *testing.T, c *kube.Client, undo remedy.Undo, want string) {
	t.Helper()
	reversal := must(undo.Plan(t.Context(), c))
	must(remedy.Applier{Client: c}.Revert(t.Context(), reversal))
	got := fmt.Sprint(reversal.Kept)
	if len(reversal.Kept) != min(len(want), 1) || !strings.Contains(got, want) {
		t.Errorf("it keeps %s, want %q", got, want)
	}
}

func installed(t *testing.T) (*fakeapi.Server, remedy.Undo) {
	api, found := withoutCCM(t)
	return api, apply(t, api.Client(), must(planInstall(t, api, found, ownManifests).Choose(cause.InstallManifests)))
}

func inOwnNamespace(name string, owners ...client.Object) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Namespace: ownNamespace.Name, Name: name}
	for _, owner := range owners {
		meta.OwnerReferences = append(meta.OwnerReferences, metav1.OwnerReference{Name: owner.GetName(), UID: owner.GetUID()})
	}
	return meta
}

func TestAnUndoKeepsANamespaceInWhichOthersHaveObjects(t *testing.T) {
	for want, add := range map[string]func(*fakeapi.Server){
		"configmaps/later":      func(api *fakeapi.Server) { api.Add(&corev1.ConfigMap{ObjectMeta: inOwnNamespace("later")}) },
		"serviceaccounts/robot": func(api *fakeapi.Server) { api.Add(&corev1.ServiceAccount{ObjectMeta: inOwnNamespace("robot")}) },
		"roles.rbac.authorization.k8s.io/default": func(api *fakeapi.Server) {
			api.Add(&rbacv1.Role{ObjectMeta: inOwnNamespace("default")})
		},
		"secrets/of-a-node": func(api *fakeapi.Server) {
			api.Add(&corev1.Secret{ObjectMeta: inOwnNamespace("of-a-node", api.Get(object.Ref{Kind: object.Node, Name: "node-1"}))})
		},
		"secrets/of-the-namespace": func(api *fakeapi.Server) {
			api.Add(&corev1.Secret{ObjectMeta: inOwnNamespace("of-the-namespace", api.Get(ownNamespace))})
		},
	} {
		t.Run(want, func(t *testing.T) {
			api, undo := installed(t)
			add(api)
			expectKept(t, api.Client(), undo, "Namespace cloud, because it holds "+want)
			if api.Get(ownNamespace) == nil || api.Get(ownSecret) != nil || api.Get(ownDeployment) != nil {
				t.Errorf("got the writes %q", api.Writes())
			}
		})
	}
}

func TestWhatKubernetesAddsToANamespaceGoesWithIt(t *testing.T) {
	api, undo := installed(t)
	api.Add(&corev1.ConfigMap{ObjectMeta: inOwnNamespace("kube-root-ca.crt")})
	api.Add(&corev1.ServiceAccount{ObjectMeta: inOwnNamespace("default")})
	api.Add(&corev1.Event{ObjectMeta: inOwnNamespace("started")})
	api.Add(&appsv1.ReplicaSet{ObjectMeta: inOwnNamespace("set", api.Get(ownDeployment))})
	set := api.Get(object.Ref{Kind: object.ReplicaSet, Namespace: ownNamespace.Name, Name: "set"})
	api.Add(&corev1.Pod{ObjectMeta: inOwnNamespace("pod", set)})
	expectKept(t, api.Client(), undo, "")
	expectNoneInstalled(t, api)
}

// withBackups adds a namespaced custom resource to a server, and fails the requests for one path.
type withBackups struct {
	*fakeapi.Server
	items, failing string
}

func (s withBackups) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, isOwn := map[string]string{
		"/apis": `{"kind": "APIGroupList", "groups": [
			{"name": "apps", "versions": [{"groupVersion": "apps/v1", "version": "v1"}]},
			{"name": "example.test", "versions": [{"groupVersion": "example.test/v1", "version": "v1"}]}]}`,
		"/apis/example.test/v1": `{"kind": "APIResourceList", "groupVersion": "example.test/v1",
			"resources": [{"name": "backups", "kind": "Backup", "namespaced": true, "verbs": ["list", "delete"]}]}`,
		"/apis/example.test/v1/namespaces/cloud/backups": `{"apiVersion": "example.test/v1", "kind": "BackupList",
			"items": [` + s.items + `]}`,
	}[r.URL.Path]
	if !isOwn {
		return s.Server.RoundTrip(r)
	}
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Content-Type", "application/json")
	if r.URL.Path == s.failing {
		recorder.WriteHeader(http.StatusForbidden)
	} else {
		recorder.Body.WriteString(answer)
	}
	return recorder.Result(), nil
}

func TestAnUndoLooksAtEveryKindThatTheClusterServes(t *testing.T) {
	for name, test := range map[string]struct{ items, failing, want string }{
		"no object":           {},
		"a custom resource":   {items: `{"metadata": {"name": "nightly"}}`, want: "it holds backups.example.test/nightly"},
		"a kind is forbidden": {failing: "/apis/example.test/v1/namespaces/cloud/backups", want: "can be listed"},
		"a group is unknown":  {failing: "/apis/example.test/v1", want: "can be listed"},
	} {
		t.Run(name, func(t *testing.T) {
			api, undo := installed(t)
			expectKept(t, fakeapi.ClientOf(withBackups{api, test.items, test.failing}), undo, test.want)
			if isKept := api.Get(ownNamespace) != nil; isKept != (test.want != "") {
				t.Errorf("got the writes %q", api.Writes())
			}
		})
	}
}

func TestAnObjectThatIsAddedWhileThePromptWaitsStopsTheUndo(t *testing.T) {
	api, undo := installed(t)
	_, run, err := planUndo(t, api.Client(), undo)
	must(0, err)
	api.Add(&rbacv1.Role{ObjectMeta: inOwnNamespace("later")})
	if err := run(); !errors.Is(err, remedy.ErrNothingChanged) || api.Get(ownDeployment) == nil {
		t.Errorf("got %v after the writes %q", err, api.Writes())
	}
}

func TestAnInstallThatStopsHalfwayKeepsWhatOthersHaveAdded(t *testing.T) {
	api, found := withoutCCM(t)
	option := must(planInstall(t, api, found, ownManifests).Choose(cause.InstallManifests))
	api.BeforeWrite = func(method string, ref object.Ref) {
		api.Admit = nil
		if method == http.MethodPost && ref == ownDeployment {
			api.Add(&rbacv1.Role{ObjectMeta: inOwnNamespace("later")})
			api.Admit = func(client.Object) error { return forbidden("a webhook says no") }
		}
	}
	err := tryApply(t, api.Client(), option)
	expectError(t, err, "but for Namespace cloud")
	if errors.Is(err, remedy.ErrNothingChanged) || api.Get(ownNamespace) == nil || api.Get(ownSecret) != nil {
		t.Errorf("got %v after the writes %q", err, api.Writes())
	}
}
