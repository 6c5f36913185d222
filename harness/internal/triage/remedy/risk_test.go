package remedy_test

import (
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

func TestAFixWithARiskIsChosenOnlyByItsID(t *testing.T) {
	const why = "set-image widens rights, so it needs --fix set-image"
	risky := cause.Fix{ID: cause.SetImage, Needs: "--image IMAGE", Risk: "widens rights"}
	planOf := func(fixes ...cause.Fix) remedy.Plan {
		c := clusterWith(deployment("containers: [{name: c}]"))
		return must(remedy.Make(t.Context(), c, cause.Cause{Object: ccm, Fixes: fixes}, remedy.Inputs{Image: "other"}))
	}
	_, err := planOf(risky).Choose("")
	expectError(t, err, why)
	for _, other := range []cause.FixID{cause.Manual, cause.UseNodeDNS} {
		p := planOf(risky, cause.Fix{ID: other})
		if got := must(p.Choose("")).ID; got != other {
			t.Errorf("got %s, want %s", got, other)
		}
		if got := must(p.Choose(risky.ID)); len(got.Changes) != 1 {
			t.Errorf("by its id, got %+v", got)
		}
	}
	expectError(t, planOf(risky, cause.Fix{ID: cause.Manual}).WhyManual(), why)
}

func TestAManifestIsNotPatchedByAFixWithARisk(t *testing.T) {
	for risk, wantsPatch := range map[string]bool{"": true, "widens rights": false} {
		found := cause.Cause{Object: ccm, Fixes: []cause.Fix{{ID: cause.UseNodeDNS, Risk: risk}}}
		remedy.PatchManifest(t.Context(), deployment("containers: [{name: c}]"), &found, remedy.Inputs{})
		if hasPatch := len(found.Patch) > 0; hasPatch != wantsPatch {
			t.Errorf("with the risk %q, got the patch %s", risk, found.Patch)
		}
	}
}
