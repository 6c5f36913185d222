package remedy_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

// The objects are in the wrong order on purpose.
const ownManifests = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: cloud-controller-manager, namespace: cloud}
spec:
  selector: {matchLabels: {app: ccm}}
  template:
    metadata: {labels: {app: ccm}}
    spec:
      hostNetwork: true
      nodeSelector: {kubernetes.io/hostname: node-1}
      tolerations: [{operator: Exists}]
      containers: [{name: ccm, image: "ccm:v1", args: [--cloud-provider=example]}]
---
apiVersion: v1
kind: Secret
metadata: {name: token, namespace: cloud}
stringData: {token: hunter2-of-the-cloud}
---
apiVersion: v1
kind: Namespace
metadata: {name: cloud}
`

var (
	ownNamespace  = object.Ref{Kind: object.Namespace, Name: "cloud"}
	ownSecret     = object.Ref{Kind: object.Secret, Namespace: "cloud", Name: "token"}
	ownDeployment = object.Ref{Kind: object.Deployment, Namespace: "cloud", Name: "cloud-controller-manager"}
)

// withoutCCM returns a cluster that, like a real one, takes no object for a namespace that it lacks.
func withoutCCM(t *testing.T) (*fakeapi.Server, cause.Cause) {
	s := fixtures.Load(t, "ccm-not-installed.1")
	found, _ := diagnose.Run(s).FirstError()
	api := fakeapi.New(s.Nodes[0])
	namespaces := map[string]bool{"": true, metav1.NamespaceSystem: true}
	api.BeforeWrite = func(_ string, ref object.Ref) { namespaces[ref.Name] = ref.Kind == object.Namespace }
	api.Admit = func(o client.Object) error {
		if !namespaces[o.GetNamespace()] {
			return apierrors.NewNotFound(corev1.Resource("namespaces"), o.GetNamespace())
		}
		return nil
	}
	return api, found
}

func planInstall(t *testing.T, api *fakeapi.Server, found cause.Cause, text string) remedy.Plan {
	objects := must(manifest.Parse("ccm.yaml", []byte(text), ""))
	return must(remedy.Make(t.Context(), api.Client(), found, remedy.Inputs{Manifests: check.ForInstall(objects)}))
}

func expectNoneInstalled(t *testing.T, api *fakeapi.Server) {
	t.Helper()
	for _, ref := range []object.Ref{ownNamespace, ownSecret, ownDeployment} {
		if api.Get(ref) != nil {
			t.Errorf("%s is left", ref)
		}
	}
}

func TestManifestsAreInstalledOnRequestAndRemovedAgain(t *testing.T) {
	api, found := withoutCCM(t)
	p := planInstall(t, api, found, ownManifests)
	if best := must(p.Choose("")); best.ID != cause.Manual {
		t.Errorf("%s is chosen unasked", best.ID)
	}
	undo := apply(t, api.Client(), must(p.Choose(cause.InstallManifests)))
	expectWrites(t, api, "POST "+ownNamespace.String(), "POST "+ownSecret.String(), "POST "+ownDeployment.String())
	if got := string(kube.Data(api.Get(ownSecret))["token"]); got != "hunter2-of-the-cloud" {
		t.Errorf("the Secret holds %q", got)
	}
	if shown := string(must(json.Marshal([]any{p, undo}))); strings.Contains(shown, "hunter2") || strings.Contains(shown, "aHVudGVy") {
		t.Errorf("the Secret's value is in %s", shown)
	}

	revert(t, api.Client(), undo)
	expectNoneInstalled(t, api)
}

func TestAnInstallThatStopsHalfwayLeavesNothing(t *testing.T) {
	api, found := withoutCCM(t)
	option := must(planInstall(t, api, found, ownManifests).Choose(cause.InstallManifests))
	api.BeforeWrite = func(method string, ref object.Ref) {
		api.Admit = nil
		if method == http.MethodPost && ref == ownDeployment {
			api.Admit = func(client.Object) error { return forbidden("a webhook says no") }
		}
	}
	err := tryApply(t, api.Client(), option)
	expectError(t, err, "a webhook says no")
	if !errors.Is(err, remedy.ErrNothingChanged) || len(api.Writes()) != 4 {
		t.Errorf("got %v after the writes %q", err, api.Writes())
	}
	expectNoneInstalled(t, api)
}

func TestAnInstallKeepsWhatExists(t *testing.T) {
	api, found := withoutCCM(t)
	api.Admit = nil
	holding := func(token string) *corev1.Secret {
		data := map[string][]byte{"token": []byte(token)}
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "cloud", Name: "token"}, Data: data}
	}
	api.Add(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "cloud"}})
	for _, other := range []string{"another", "hunter2-of-the-cloud\n"} {
		api.Add(holding(other))
		_, err := planInstall(t, api, found, ownManifests).Choose(cause.InstallManifests)
		expectError(t, err, "Secret cloud/token exists with other content")
	}

	api.Add(holding("hunter2-of-the-cloud"))
	undo := apply(t, api.Client(), must(planInstall(t, api, found, ownManifests).Choose(cause.InstallManifests)))
	revert(t, api.Client(), undo)
	expectWrites(t, api, "POST "+ownDeployment.String(), "DELETE "+ownDeployment.String())
}

func TestManifestsThatCannotWorkHereAreNotInstalled(t *testing.T) {
	for name, test := range map[string]struct{ old, text, want string }{
		"no toleration":   {"tolerations: [{operator: Exists}]", "", "missing-toleration at ccm.yaml:"},
		"another node":    {"node-1", "node-7", "node-selector-mismatch"},
		"no CCM":          {ownManifests, "{apiVersion: v1, kind: Namespace, metadata: {name: cloud}}", "do not pass the check"},
		"no namespace":    {"{name: cloud}", "{name: other}", "Namespace cloud is neither in the cluster nor in the manifests"},
		"an unknown kind": {"v1\nkind: Secret", "example.com/v1\nkind: Sealed", "no kind Sealed"},
	} {
		t.Run(name, func(t *testing.T) {
			api, found := withoutCCM(t)
			_, err := planInstall(t, api, found, strings.Replace(ownManifests, test.old, test.text, 1)).Choose(cause.InstallManifests)
			expectError(t, err, test.want)
		})
	}
}
