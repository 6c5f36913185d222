package remedy_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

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
	expectError(t, tryRevert(t, c, undo), "the Pool public would go with it")
	if server.definition == "" || api.Get(ownDeployment) == nil {
		t.Error("the undo that was refused has deleted something")
	}

	server.pools = ""
	revert(t, c, undo)
	if server.definition != "" {
		t.Error("the definition is left")
	}
}
