package frommanifests_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
)

// awsCCM is formatted with further fields of the container.
const awsCCM = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: given}, data: {FLAG: --cloud-config=/etc/aws.ini}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: aws-cloud-controller-manager}
spec:
  template:
    spec:
      tolerations: [{operator: Exists}]
      containers:
      - {name: main, image: "example.test/ccm:v1", envFrom: [{configMapRef: {name: given}}], %s}
`

func TestAWSsControllerHasNoEndpointButTheEmulatedOne(t *testing.T) {
	const own = `env: [{name: AWS_ENDPOINT_URL_EC2, value: "http://other.test"},
        {name: AWS_IGNORE_CONFIGURED_ENDPOINT_URLS, value: "true"},
        {name: AWS_EC2_METADATA_SERVICE_ENDPOINT, value: "http://other.test"}]`
	s, err := frommanifests.Derive(parse(t, fmt.Sprintf(awsCCM, own)), realOver(t, "aws"))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, variable := range lastContainer(t, s.Install[0].Manifest).Env {
		got[variable.Name] = variable.Value
	}
	for name, want := range map[string]string{
		"AWS_ENDPOINT_URL":                    scenario.AdapterEndpoint,
		"AWS_ENDPOINT_URL_EC2":                scenario.AdapterEndpoint,
		"AWS_ENDPOINT_URL_STS":                scenario.AdapterEndpoint,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT":   scenario.AdapterEndpoint,
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
		"AWS_ACCESS_KEY_ID":                   s.Cloud.Token,
	} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
	if s.Cloud.API != "aws" || s.Recovery.ProviderID != nil {
		t.Errorf("the nodes should have to match the emulated cloud: %+v, %+v", s.Cloud, s.Recovery)
	}
}

func TestAWSsControllerLosesItsConfigAndItsRoutes(t *testing.T) {
	const cidr, off = "--cluster-cidr=10.244.0.0/16", "--configure-cloud-routes=false"
	for _, test := range []struct {
		given  string
		want   []string
		listed string
	}{
		{`args: [--cloud-config, /etc/aws.ini, --v=2]`, []string{"--v=2"}, "--cloud-config is left out"},
		{`args: [--configure-cloud-routes=true, ` + cidr + `]`, []string{cidr, off}, "it gets " + off},
		{`args: [` + cidr + `]`, []string{cidr, off}, "it gets " + off},
		{`args: [--configure-cloud-routes=true]`, []string{"--configure-cloud-routes=true"}, ""},
	} {
		s, err := frommanifests.Derive(parse(t, fmt.Sprintf(awsCCM, test.given)), realOver(t, "aws"))
		if err != nil {
			t.Fatal(err)
		}
		got := lastContainer(t, s.Install[0].Manifest).Args
		if !slices.Equal(got, test.want) || !strings.Contains(strings.Join(s.UserManifests.Adjusted, "\n"), test.listed) {
			t.Errorf("%s: got %q and %q", test.given, got, s.UserManifests.Adjusted)
		}
	}
}

func TestAFlagThatCannotBeChangedForAWSIsRefused(t *testing.T) {
	for given, want := range map[string]string{
		`command: [sh, -c, "exec ccm --cloud-config=/etc/aws.ini"]`: "could name a real endpoint",
		`args: ["$(FLAG)"]`: "could name a real endpoint",
		`command: [sh, -c, "exec ccm --cluster-cidr=10.244.0.0/16"]`: "has no routes",
	} {
		_, err := frommanifests.Derive(parse(t, fmt.Sprintf(awsCCM, given)), realOver(t, "aws"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", given, err)
		}
	}
}
