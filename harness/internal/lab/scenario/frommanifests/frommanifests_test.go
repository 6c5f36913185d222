package frommanifests_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
)

const shellWrappedCCM = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: acme-ccm, namespace: cloud}
spec:
  template:
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      initContainers: [{name: prepare, image: "example.test/ccm:v1"}]
      containers:
      - name: main
        image: example.test/ccm:v1
        command: [sh, -c, "exec ccm --cloud-provider=Acme-Cloud --port=0"]
        env:
        - {name: HTTPS_PROXY, value: "http://proxy.test"}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: cloud, key: token}}}
        livenessProbe: {httpGet: {port: 8081}}
---
{apiVersion: monitoring.example.test/v1, kind: Monitor, metadata: {name: ccm}}
`

func derive(t *testing.T, text string) (*scenario.Scenario, error) {
	t.Helper()
	objects, err := manifest.Parse("in.yaml", []byte(text), "kube-system")
	if err != nil {
		t.Fatal(err)
	}
	kubeadm, err := profile.Named(profile.Default)
	if err != nil {
		t.Fatal(err)
	}
	noneIsReal := func(string) bool { return false }
	options := frommanifests.Options{Name: "in", Profile: kubeadm, Library: upstream.Latest(), IsReal: noneIsReal}
	return frommanifests.Derive(objects, options)
}

func TestEveryChangeToTheManifestsIsListed(t *testing.T) {
	s, err := derive(t, shellWrappedCCM)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.Join(slices.Concat(s.UserManifests.Adjusted, s.UserManifests.Placeholders), "\n")
	for _, want := range []string{
		"the stand-in runs in place of sh",
		"a probe that the stand-in cannot answer is left out",
		"HTTPS_PROXY is left out",
		"its CRD is not in the manifests",
		"Namespace cloud",
		"Secret cloud/cloud: token",
		"RBAC for ServiceAccount cloud/default",
	} {
		if !strings.Contains(listed, want) {
			t.Errorf("%q is not in:\n%s", want, listed)
		}
	}
	installed := string(s.Install[0].Manifest)
	for _, gone := range []string{"proxy.test", "8081", "Monitor"} {
		if strings.Contains(installed, gone) {
			t.Errorf("%q is still in:\n%s", gone, installed)
		}
	}
}

func TestTheControllerKeepsItsImagesNameAndRejectsWhatTheLibraryWould(t *testing.T) {
	s, err := derive(t, shellWrappedCCM)
	if err != nil {
		t.Fatal(err)
	}
	controller := frommanifests.ControllerImage()
	controller.Name = "example.test/ccm:v1"
	controller.Rejects = []string{"port"}
	want := []scenario.Image{controller, {Name: "example.test/ccm:v1-2", Program: "job"}}
	if !reflect.DeepEqual(s.Images, want) {
		t.Errorf("got %+v, want %+v", s.Images, want)
	}
	if s.Cloud.Provider != "acmecloud" {
		t.Errorf("the provider is %q", s.Cloud.Provider)
	}
}

func TestManifestsWithoutAControllerHaveNothingToTry(t *testing.T) {
	_, err := derive(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}")
	if !errors.Is(err, frommanifests.ErrNoController) {
		t.Errorf("got %v", err)
	}
}
