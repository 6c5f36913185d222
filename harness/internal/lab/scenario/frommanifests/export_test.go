package frommanifests_test

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/scaffold"
)

func nonePublished(string) bool { return false }

func export(t *testing.T, text string, options frommanifests.Options) frommanifests.Exported {
	t.Helper()
	exported, err := frommanifests.Export(parse(t, text), options, nonePublished)
	if err != nil {
		t.Fatal(err)
	}
	return exported
}

func openWritten(t *testing.T, files map[string][]byte) *scenario.Scenario {
	t.Helper()
	written, err := scaffold.WriteFiles(filepath.Join(t.TempDir(), "mine"), files)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Open(written.Folder)
	if err != nil {
		t.Fatalf("%v\n%s", err, files["scenario.yaml"])
	}
	return s
}

func TestAnExportDemandsWhatTheRunOfItsManifestsDoes(t *testing.T) {
	options := realOver(t, "")
	options.IsReal = func(string) bool { return false }
	options.NodeFiles = []string{"/etc/identity"}
	text := strings.Replace(shellWrappedCCM, "port: 8081", "port: 10258, scheme: HTTPS", 1)
	want, err := frommanifests.Derive(parse(t, text), options)
	if err != nil {
		t.Fatal(err)
	}
	got := openWritten(t, export(t, text, options).Files)

	want.Recovery.Summary = got.Recovery.Summary
	if !reflect.DeepEqual(got.Recovery, want.Recovery) || got.Recovery.StaysUp.Duration != 40*time.Second {
		t.Errorf("got %+v, want %+v", got.Recovery, want.Recovery)
	}
	// An empty map and none print alike.
	describe := func(s *scenario.Scenario) string { return fmt.Sprintf("%+v", []any{s.Cluster, s.Cloud, s.Images}) }
	if describe(got) != describe(want) {
		t.Errorf("got %s\nwant %s", describe(got), describe(want))
	}
	installed := slices.Concat(got.Files["manifests.yaml"], got.Files["controller.yaml"])
	if !slices.Equal(installed, want.Install[0].Manifest) {
		t.Errorf("got %s\nwant %s", installed, want.Install[0].Manifest)
	}
}

func TestAnExportOverAFakeTakesAnyProviderID(t *testing.T) {
	s := openWritten(t, export(t, shellWrappedCCM, realOver(t, "")).Files)
	if form := s.Recovery.ProviderID; form == nil || !form.Match("acme://7") {
		t.Errorf("got %v", form)
	}
	if want := []string{"example.test/ccm:v1"}; !slices.Equal(s.RealImages(), want) || s.Images[0].Archive != "ccm-v1.tar" {
		t.Errorf("got %+v", s.Images)
	}
}

func TestTheCommentedFaultLoadsOnceItIsFilledIn(t *testing.T) {
	files := export(t, fmt.Sprintf(hetznerCCM, "env: []"), realOver(t, "hetzner")).Files
	uncomment := func(block string) string { return regexp.MustCompile(`(?m)^# `).ReplaceAllString(block, "") }
	text := regexp.MustCompile(`(?s)# faults:.*?\n\n`).ReplaceAllStringFunc(string(files["scenario.yaml"]), uncomment)
	files["scenario.yaml"] = []byte(strings.Replace(text, "CAUSE", "unknown-flag", 1))
	files["fixed.yaml"] = files["controller.yaml"]
	s := openWritten(t, files)
	if len(s.Faults) != 1 || len(s.Faults[0].Repair) != 1 || s.Faults[0].Symptom[0].Log.Of != s.Recovery.Controller {
		t.Errorf("got %+v", s.Faults)
	}
	if s.Cloud.API != "hetzner" || s.Recovery.ProviderID != nil {
		t.Errorf("the nodes should have to match the emulated cloud: %+v, %+v", s.Cloud, s.Recovery)
	}
}

const withCredentials = `
apiVersion: v1
kind: Secret
metadata:
  name: cloud
  annotations: {copy.example.test/original: "noted-Zq81"}
stringData: {token: "plain-Hx72kd", network: "office-net", empty: ""}
data: {key: ZW5jb2RlZC1QdzQ0eno=}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson,
  stringData: {.dockerconfigjson: '{"auths": {"example.test": {"password": "pulled-Rt55"}}}'}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data": {"old": "applied-Mn09"}}'}
data: {cloud.ini: "[Global]\npassword = config-Vb31\nregion = north\n"}
binaryData: {copy: cGxhaW4tSHg3Mmtk}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: accounts.example.test},
  spec: {group: example.test, names: {kind: Account}}}
---
{apiVersion: example.test/v1, kind: Account, metadata: {name: main}, spec: {password: custom-Lk27, zone: south}}
---
`

func TestAnExportHasNoCredential(t *testing.T) {
	const variables = `args: [--api-key=flag-Yu63], env: [{name: ROBOT_PASSWORD, value: variable-Gh48}, {name: COPY, value: plain-Hx72kd},
        {name: HCLOUD_NETWORK, valueFrom: {secretKeyRef: {name: cloud, key: network}}}]`
	exported := export(t, withCredentials+fmt.Sprintf(hetznerCCM, variables), realOver(t, "hetzner"))
	all := strings.Join(exported.Removed, "\n")
	for _, content := range exported.Files {
		all += string(content)
	}
	for _, value := range []string{
		"noted-Zq81", "plain-Hx72kd", "office-net", "encoded-Pw44zz", "pulled-Rt55",
		"applied-Mn09", "config-Vb31", "custom-Lk27", "flag-Yu63", "variable-Gh48",
	} {
		if strings.Contains(all, value) || strings.Contains(all, base64.StdEncoding.EncodeToString([]byte(value))) {
			t.Errorf("%s is in the export", value)
		}
	}
	for _, kept := range []string{
		`empty: ""`, "token: placeholder", ".dockerconfigjson: '{}'", "region = north", "zone: south", "--cloud-provider=hcloud",
		"Secret kube-system/cloud, which now are placeholders: key, network, token",
		"credential in ConfigMap kube-system/config", "credential in Account main", "credential in Deployment",
	} {
		if !strings.Contains(all, kept) {
			t.Errorf("%s is not in:\n%s", kept, all)
		}
	}
	if s := openWritten(t, exported.Files); s.Cloud.Network != frommanifests.Placeholder {
		t.Errorf("the cloud's network is %q, and the controller asks for another", s.Cloud.Network)
	}
}
