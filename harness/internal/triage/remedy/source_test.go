package remedy_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

func TestASuppliedFileStaysOutOfTheSource(t *testing.T) {
	d := deployment("{containers: [{name: c}], volumes: [{name: config, hostPath: {path: /etc/cloud}}]}")
	d.Labels = map[string]string{"kustomize.toolkit.fluxcd.io/name": "infra"}
	c := clusterWith(d)
	p := plan(t, c, ccm, cause.SupplyFile, cause.Detail{HostPath: "/etc/cloud"}, remedy.Inputs{CloudConfig: []byte("hunter2")})
	p.AddSource(t.Context(), c, p.Options[0], source.Inputs{})
	wantNotes := []string{"That does not create Secret kube-system/ccm-config, so apply the fix first."}
	if !slices.Equal(p.Source.Objects, []object.Ref{ccm}) || !slices.Equal(p.Source.Notes, wantNotes) {
		t.Errorf("got %+v", p.Source)
	}
	text := string(must(json.Marshal(p.Source)))
	if !strings.Contains(text, "secretName: ccm-config") || strings.Contains(text, "hunter2") {
		t.Errorf("got %s", text)
	}
}
