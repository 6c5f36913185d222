package source_test

import (
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

func TestWithoutHelmOnlyThePatchIsLeft(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	advice := advise(t, clusterWith(), deployment(ofRelease), useNodeDNS, source.Inputs{})
	if advice.Unavailable != "helm is not on the PATH" || advice.Instruction != "" {
		t.Errorf("got %+v", advice)
	}
}

func TestFluxAndArgoGetAWholePatch(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	const want = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ccm
  namespace: kube-system
spec:
  template:
    spec:
      dnsPolicy: Default
`
	for _, key := range []string{"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name", "argocd.argoproj.io/instance"} {
		advice := advise(t, clusterWith(), deployment(map[string]string{key: "infra"}), useNodeDNS, source.Inputs{})
		if advice.Manifest != want || advice.Instruction == "" {
			t.Errorf("%s: got %+v", key, advice)
		}
	}
}

func TestFleetIsToldFromAnAddOn(t *testing.T) {
	marks := map[string]string{"meta.helm.sh/release-name": "zork", "objectset.rio.cattle.io/id": "default-cloud"}
	if got := source.OwnerOf(t.Context(), clusterWith(), deployment(marks)).String(); got != "the Fleet bundle of the release zork" {
		t.Errorf("got %s", got)
	}
	marks["objectset.rio.cattle.io/owner-name"] = "ccm"
	if got := source.OwnerOf(t.Context(), clusterWith(), deployment(marks)).Tool; got != source.AddOn {
		t.Errorf("got %s", got)
	}
}

func TestAnAddOnGetsNoAdvice(t *testing.T) {
	addOn := deployment(map[string]string{"objectset.rio.cattle.io/owner-name": "ccm"})
	if advice := advise(t, clusterWith(), addOn, useNodeDNS, source.Inputs{}); advice != nil {
		t.Errorf("got %+v", advice)
	}
}
