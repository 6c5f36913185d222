package check_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// strongestReport says, for each cause that manifests can show, whether it is an error, a warning or a note there.
var strongestReport = map[string]string{
	"admission-rejected":       "error",
	"node-selector-mismatch":   "error",
	"missing-toleration":       "error",
	"cni-deadlock":             "error",
	"image-not-found":          "error",
	"image-wrong-architecture": "error",
	"unknown-flag":             "error",
	"unknown-feature-gate":     "error",
	"invalid-flag-value":       "error",
	"probe-misconfigured":      "error",
	"node-controller-disabled": "error",
	"rbac-denied":              "error",
	"insufficient-resources":   "warning",
	"rollout-blocked":          "warning",
	"cni-not-ready":            "note",
	"host-file-missing":        "warning",
	"dns-deadlock":             "warning",
	"config-object-missing":    "note",
}

func installed(t *testing.T, s *scenario.Scenario) []manifest.Object {
	var all []manifest.Object
	for _, step := range s.Install {
		if step.Apply != "" {
			objects, err := manifest.Parse(step.Apply, s.Files[step.Apply], "default")
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, objects...)
		}
	}
	return all
}

// asBooted is the profile of the kind cluster that a scenario runs on.
func asBooted(t *testing.T, s *scenario.Scenario) profile.Profile {
	p, err := profile.Named("kubeadm")
	if err != nil {
		t.Fatal(err)
	}
	if len(s.Cluster.Nodes) == 1 {
		p.Nodes = p.Nodes[:1]
		p.Nodes[0].Taints = nil
	}
	return p
}

// asServed is what the scenario's registry would answer.
func asServed(s *scenario.Scenario) func(string) diagnose.Image {
	return func(name string) diagnose.Image {
		for _, image := range s.Images {
			if image.Name == name && image.Architecture != "" {
				return diagnose.Image{Exists: true, Platforms: []string{"linux/" + image.Architecture}}
			} else if image.Name == name {
				return diagnose.Image{Exists: true, Platforms: []string{"linux/amd64", "linux/arm64"}}
			}
		}
		return diagnose.Image{}
	}
}

// The live side is the verdict on the snapshot that each round left on kind.
func TestCheckAgreesWithTheLiveDiagnosis(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	covered := map[string]bool{}
	for _, s := range all {
		t.Run(s.Name, func(t *testing.T) {
			objects := installed(t, s)
			install := diagnose.Install{
				Objects: check.Typed(objects),
				Profile: asBooted(t, s),
				Library: upstream.Latest(),
				Images:  map[string]diagnose.Image{},
			}
			for _, image := range imagesOf(objects) {
				install.Images[image] = asServed(s)(image)
			}
			prediction := diagnose.Predict(install)
			predicted := map[string]string{}
			for _, c := range prediction.Notes {
				predicted[string(c.ID)] = "note " + c.Object.String()
			}
			for _, c := range prediction.Causes {
				predicted[string(c.ID)] = string(c.Severity) + " " + c.Object.String()
				if c.Severity == cause.Error && !slices.Contains(s.Causes(), string(c.ID)) && c.ID != alsoInManifests[s.Name] {
					t.Errorf("check finds the error %s, which the cluster does not have: %s", c.ID, c.Summary)
				}
			}
			for round := range s.Faults {
				live := recordedCause(t, s.Name, round+1)
				id := string(live.ID)
				want := strongestReport[id] + " " + live.Object.String()
				if live.ID == diagnose.CNINotReady { // The cluster shows which CNI fails, and manifests only who waits for it.
					want = "note " + prediction.Controller.Ref.String()
				}
				covered[id] = true
				if strongestReport[id] != "" && predicted[id] != want {
					t.Errorf("for %s, check says %q, want %q", id, predicted[id], want)
				}
			}
		})
	}
	for id := range strongestReport {
		if !covered[id] {
			t.Errorf("no scenario has %s", id)
		}
	}
}

// This scenario has its manifest patched by an install step.
var alsoInManifests = map[string]cause.ID{"rollout-blocked": diagnose.NodeControllerDisabled}

func recordedCause(t *testing.T, name string, round int) cause.Cause {
	s := fixtures.Load(t, fmt.Sprintf("%s.%d", name, round))
	first, _ := diagnose.Run(s).FirstError()
	return first
}

func imagesOf(objects []manifest.Object) (images []string) {
	for _, o := range objects {
		if spec := object.PodSpec(o.Typed); spec != nil {
			for _, c := range object.Containers(spec) {
				images = append(images, c.Image)
			}
		}
	}
	return images
}

// Patches are applied with Kubernetes' own merge, in the order given, and have to leave nothing of what they fix.
func TestPatchesFixTheirFindings(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	fixed := map[cause.ID]bool{}
	for _, s := range all {
		for _, name := range profile.Names() {
			p, _ := profile.Named(name)
			options := check.Options{Profile: p, Library: upstream.Latest()}
			objects := installed(t, s)
			before := verdictOn(t, objects, options)
			after := verdictOn(t, patched(t, objects, before.Causes), options)
			for _, c := range before.Causes {
				same := func(other cause.Cause) bool {
					return other.ID == c.ID && other.Object == c.Object && other.Severity == c.Severity
				}
				hasPatch := len(c.Patch) > 0
				fixed[c.ID] = fixed[c.ID] || hasPatch
				if hasPatch && slices.ContainsFunc(after.Causes, same) {
					t.Errorf("%s on %s: %s is still there after %s", s.Name, name, c.ID, c.Patch)
				}
				if c.File == "" || c.Line == 0 {
					t.Errorf("%s on %s: %s has no place", s.Name, name, c.ID)
				}
			}
		}
	}
	for id, shows := range strongestReport {
		needsAPerson := shows == "note" || strings.HasPrefix(id, "image-") || id == "insufficient-resources"
		if !needsAPerson && !fixed[cause.ID(id)] {
			t.Errorf("%s never came with a patch", id)
		}
	}
}

func patched(t *testing.T, objects []manifest.Object, causes []cause.Cause) []manifest.Object {
	var stream []byte
	for _, o := range objects {
		document, err := o.Raw().MarshalJSON()
		for _, c := range causes {
			var target struct {
				Kind     string
				Metadata struct{ Name string }
			}
			if err != nil || json.Unmarshal(c.Patch, &target) != nil {
				continue
			}
			if target.Kind == o.Ref.Kind && target.Metadata.Name == o.Ref.Name {
				document, err = strategicpatch.StrategicMergePatch(document, c.Patch, o.Typed)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		stream = append(stream, document...)
	}
	if len(stream) == 0 {
		return nil
	}
	again, err := manifest.Parse("patched.json", stream, "default")
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func verdictOn(t *testing.T, objects []manifest.Object, options check.Options) cause.Verdict {
	t.Helper()
	verdict, err := check.Check(t.Context(), objects, options)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}
