package scenario_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// standIns ends on line 17, where the real section starts.
const standIns = sound + `images:
  - {name: "docker.io/acme/ccm:v1", program: ccm}
  - {name: "docker.io/acme/ccm:v2", program: ccm}
  - {name: "docker.io/acme/agent:v1", program: workload}
real:
`

const realImage = "  images: [{name: 'acme/ccm:v1', published: true}]\n"

const controllerManifest = `apiVersion: v1
kind: Pod
metadata: {name: ccm, namespace: kube-system}
spec:
  containers:
    - {name: ccm, image: "acme/ccm:v1", env: [{name: TOKEN, value: t}]}
---
apiVersion: example.test/v1
kind: Zork
metadata: {name: ccm}
`

const controllerPatch = `apiVersion: v1
kind: Pod
metadata: {name: ccm, namespace: kube-system}
spec:
  containers:
    - {name: ccm, env: [{name: ENDPOINT, value: e}]}
`

func readWithReal(section, patches string) (*scenario.Scenario, error) {
	return scenario.Read("mine", map[string][]byte{
		"scenario.yaml": []byte(standIns + section),
		"ccm.yaml":      []byte(controllerManifest),
		"other.yaml":    []byte(manifest),
		"empty.yaml":    {},
		"patches.yaml":  []byte(patches),
	})
}

func bothForms(t *testing.T, section, patches string) (plain, withReal *scenario.Scenario) {
	t.Helper()
	plain, err := readWithReal(section, patches)
	if err != nil {
		t.Fatal(err)
	}
	if err := validate(t, publishedSchema(t), standIns+section); err != nil {
		t.Errorf("the schema refuses it: %v", err)
	}
	withReal, err = plain.WithRealPrograms()
	if err != nil {
		t.Fatal(err)
	}
	return plain, withReal
}

func TestARealImageTakesThePlaceOfEveryTagOfItsStandIn(t *testing.T) {
	plain, withReal := bothForms(t, realImage, "")
	var served []string
	for _, image := range withReal.Images {
		served = append(served, fmt.Sprint(image.Name, " ", image.Published))
	}
	if want := []string{"docker.io/acme/agent:v1 false", "acme/ccm:v1 true"}; !slices.Equal(served, want) {
		t.Errorf("got %q, want %q", served, want)
	}
	if len(plain.Images) != 3 || len(plain.RealImages()) != 0 || !slices.Equal(plain.ImagesWithReal(), []string{"acme/ccm:v1"}) {
		t.Errorf("without --real it has %+v, and offers %q", plain.Images, plain.ImagesWithReal())
	}
}

func TestTheRealSectionReplacesOnlyWhatItHas(t *testing.T) {
	describe := func(s *scenario.Scenario) string {
		return fmt.Sprintln(s.Differences, s.Cloud.Provider, s.Install[0].Apply, s.Causes(), s.Faults[0].Fix, s.Recovery.Controller)
	}
	const own = "[] zork ccm.yaml [unknown-flag]  Deployment kube-system/ccm\n"
	for section, want := range map[string]string{
		"differences: [a]":                                      "[a] zork ccm.yaml",
		"cloud: {provider: hcloud, token: t}":                   "[] hcloud ccm.yaml",
		"install: [{apply: other.yaml}]":                        "zork other.yaml [unknown-flag]",
		"recovery: {summary: It works., controller: Pod a/ccm}": "[unknown-flag]  Pod a/ccm",

		"faults: [{cause: unknown-feature-gate, fix: drop-gate, symptom: [{taintedNodes: 1}]}]": "[unknown-feature-gate] drop-gate",
	} {
		plain, withReal := bothForms(t, realImage+"  "+section, "")
		if describe(plain) != own || !strings.Contains(describe(withReal), want) {
			t.Errorf("%s: got %q, and with --real %q", section, describe(plain), describe(withReal))
		}
	}
}

func TestARealFileIsReadInPlaceOfTheScenarios(t *testing.T) {
	plain, withReal := bothForms(t, realImage+"  files: {./ccm.yaml: other.yaml}", "")
	if string(withReal.Files["ccm.yaml"]) != manifest || string(withReal.Install[0].Manifest) != "---\n"+manifest {
		t.Errorf("got %s", withReal.Install[0].Manifest)
	}
	if string(plain.Files["ccm.yaml"]) != controllerManifest {
		t.Errorf("without --real, got %s", plain.Files["ccm.yaml"])
	}
}

func TestAPatchIsMergedIntoItsObject(t *testing.T) {
	plain, withReal := bothForms(t, realImage+"  patches: patches.yaml", controllerPatch)
	for _, want := range []string{"name: ENDPOINT", "name: TOKEN", "image: acme/ccm:v1", "kind: Zork"} {
		if got := string(withReal.Install[0].Manifest); strings.Count(got, want) != 1 {
			t.Errorf("want %q once in\n%s", want, got)
		}
	}
	if got := string(plain.Install[0].Manifest); strings.Contains(got, "ENDPOINT") {
		t.Errorf("without --real, got\n%s", got)
	}
}

func TestAMistakeInTheRealSectionIsNamedWithFileAndLine(t *testing.T) {
	const symptom = "symptom: [{taintedNodes: 1}]"
	for section, want := range map[string]string{
		"  differences: [a]": "scenario.yaml:17: real: images is missing",
		"  images: []":       "scenario.yaml:18: real.images: none of these has the name of a stand-in",
		"  images: [{name: 'acme/cm:v1', published: true}]":     "scenario.yaml:18: real.images: none of these",
		"  images: [{name: 'acme/ccm:v1', program: ccm}]":       "scenario.yaml:18: real.images[0].program: that is a stand-in",
		"  images: [{name: 'acme/ccm:v1'}]":                     "scenario.yaml:18: real.images[0]: give exactly one of",
		realImage + "  cluster: {}":                             "scenario.yaml:19: real.cluster: unknown field",
		realImage + "  cloud: {provider: Zork, token: t}":       "scenario.yaml:19: real.cloud.provider: ",
		realImage + "  install: [{apply: absent.yaml}]":         "scenario.yaml:19: real.install[0].apply: cannot read absent.yaml",
		realImage + "  faults: [{cause: x, " + symptom + "}]":   "scenario.yaml:19: real.faults[0].cause: unknown cause",
		realImage + "  recovery: {summary: a, controller: A b}": "scenario.yaml:19: real.recovery.controller: cannot be a A",
		realImage + "  files: {cm.yaml: other.yaml}":            "scenario.yaml:19: real.files.cm.yaml: nothing uses a file of that name",
		realImage + "  files: {ccm.yaml: absent.yaml}":          "scenario.yaml:19: real.files.ccm.yaml: cannot read absent.yaml",
		realImage + "  files: {ccm.yaml: ../other.yaml}":        "scenario.yaml:19: real.files.ccm.yaml: ../other.yaml is outside",
		realImage + "  files: {ccm.yaml: empty.yaml}":           "empty.yaml:1: there is no object",
		realImage + "  patches: absent.yaml":                    "scenario.yaml:19: real.patches: cannot read absent.yaml",

		realImage + "  faults: [{cause: unknown-flag, fix: x, " + symptom + "}]": "scenario.yaml:19: real.faults[0].fix: no fix is named",
	} {
		if _, err := readWithReal(section, ""); err == nil || !strings.HasPrefix(err.Error(), "mine/"+want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAMistakeInAPatchIsNamedWithFileAndLine(t *testing.T) {
	for patch, want := range map[string]string{
		strings.Replace(controllerPatch, "kube-system", "default", 1): `no manifest has a Pod named ccm in the namespace "default"`,
		strings.Replace(controllerPatch, "env:", "evn:", 1):           `unknown field "spec.containers[0].evn"`,
		strings.Replace(controllerPatch, "name: ccm, env", "env", 1):  "merge key: name",
		"kind: Pod": "give it an apiVersion",
		"{apiVersion: example.test/v1, kind: Zork, metadata: {name: ccm}}": "replace its file with real.files",
	} {
		_, err := readWithReal(realImage+"  patches: patches.yaml", "# A comment.\n"+patch)
		if err == nil || !strings.HasPrefix(err.Error(), "mine/patches.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestWithoutARealSectionOnlyRealImagesCount(t *testing.T) {
	for fields, isReal := range map[string]bool{"published: true": true, "program: ccm": false} {
		s, err := open(t, withImage(fields), manifest)
		if err != nil {
			t.Fatal(err)
		}
		withReal, err := s.WithRealPrograms()
		if (err == nil) != isReal || (withReal == s) != isReal {
			t.Errorf("%s: got %v and %v", fields, withReal, err)
		}
	}
}
