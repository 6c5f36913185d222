package frommanifests_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
)

// hetznerCCM is formatted with the container's variables.
const hetznerCCM = `
{apiVersion: v1, kind: Secret, metadata: {name: given}, data: {network: ZnJvbS1zZWNyZXQK}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: given}, data: {NETWORK: from-map}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hcloud-cloud-controller-manager}
spec:
  template:
    spec:
      tolerations: [{operator: Exists}]
      containers:
      - {name: main, image: "example.test/ccm:v1", command: [/ccm, --cloud-provider=hcloud], %s}
`

func parse(t *testing.T, text string) []manifest.Object {
	t.Helper()
	objects, err := manifest.Parse("in.yaml", []byte(text), "kube-system")
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// realOver has every image run as it is, over the emulated cloud of that name.
func realOver(t *testing.T, cloud string) frommanifests.Options {
	t.Helper()
	options := frommanifests.Options{Name: "in", Library: upstream.Latest(), IsReal: func(string) bool { return true }}
	var err error
	if options.Profile, err = profile.Named(profile.Default); err != nil {
		t.Fatal(err)
	}
	if options.Cloud, err = emulated.Named(cloud); err != nil {
		t.Fatal(err)
	}
	return options
}

func lastContainer(t *testing.T, encoded []byte) corev1.Container {
	t.Helper()
	installed := parse(t, string(encoded))
	return object.PodSpec(installed[len(installed)-1].Typed).Containers[0]
}

func deriveOverHetzner(t *testing.T, variables string) (*scenario.Scenario, corev1.Container) {
	t.Helper()
	s, err := frommanifests.Derive(parse(t, fmt.Sprintf(hetznerCCM, variables)), realOver(t, "hetzner"))
	if err != nil {
		t.Fatal(err)
	}
	return s, lastContainer(t, s.Install[0].Manifest)
}

func TestARealControllerIsPointedAtTheEmulatedCloud(t *testing.T) {
	s, container := deriveOverHetzner(t, `env: [{name: HCLOUD_ENDPOINT, value: "http://fake.test"}, {name: HTTP_PROXY, value: proxy.test},
        {name: HCLOUD_DEBUG, value: "true"}, {name: HCLOUD_TOKEN, valueFrom: {secretKeyRef: {name: given, key: misspelt}}}]`)
	var got []string
	for _, variable := range container.Env {
		got = append(got, variable.Name+"="+variable.Value)
	}
	want := []string{
		"HCLOUD_ENDPOINT=http://192.0.2.10:7481/v1",
		"HCLOUD_TOKEN=" + s.Cloud.Token,
		"HCLOUD_NETWORK_DISABLE_ATTACHED_CHECK=true",
		"ROBOT_ENABLED=false",
		"HCLOUD_DEBUG=true",
		"REPLACED_HCLOUD_TOKEN=", // Its misspelt key has to stop the container still.
	}
	if !slices.Equal(got, want) || !slices.Equal(container.Command, []string{"/ccm", "--cloud-provider=hcloud"}) {
		t.Errorf("got %q and %q", got, container.Command)
	}
	if s.Cloud.API != "hetzner" || len(s.Cloud.Token) != 64 {
		t.Errorf("got %+v", s.Cloud)
	}
	listed := strings.Join(s.UserManifests.Adjusted, "\n")
	for _, changed := range []string{"HCLOUD_ENDPOINT", "HCLOUD_TOKEN", "ATTACHED_CHECK", "ROBOT_ENABLED", "HTTP_PROXY"} {
		if !strings.Contains(listed, changed) {
			t.Errorf("%s is not in:\n%s", changed, listed)
		}
	}
}

func TestTheEmulatedCloudHasTheNetworkThatTheControllerNames(t *testing.T) {
	const fromSecret = `env: [{name: HCLOUD_NETWORK, valueFrom: {secretKeyRef: {key: network, %s}}}]`
	for variables, want := range map[string]string{
		`env: []`: "",
		`env: [{name: HCLOUD_NETWORK, value: mine}]`:                "mine",
		`envFrom: [{prefix: HCLOUD_, configMapRef: {name: given}}]`: "from-map",
		fmt.Sprintf(fromSecret, "name: given"):                      "from-secret",
		fmt.Sprintf(fromSecret, "name: absent"):                     frommanifests.Placeholder,
		fmt.Sprintf(fromSecret, "name: absent, optional: true"):     "",
	} {
		s, _ := deriveOverHetzner(t, variables)
		isListed := strings.Contains(strings.Join(s.UserManifests.Placeholders, "\n"), "the network that HCLOUD_NETWORK names")
		if s.Cloud.Network != want || isListed != (want != "") {
			t.Errorf("%s: got %q and %q, want %q", variables, s.Cloud.Network, s.UserManifests.Placeholders, want)
		}
	}
}
