//go:build helm

package check_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

const chartTemplate = `apiVersion: apps/v1
kind: DaemonSet
metadata: {name: acme-ccm}
spec:
  template:
    spec:
      hostNetwork: true
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      containers:
      - name: main
        image: example/controller:v1
        args: [--cloud-provider=acme, "--controllers=service"]
`

func TestHelmChartGetsValuesForWhatItCanFix(t *testing.T) {
	enterFiles(t, map[string]string{
		"ccm/Chart.yaml":         "{apiVersion: v2, name: ccm, version: 1.0.0}",
		"ccm/values.yaml":        "tolerations: []\n",
		"ccm/templates/ccm.yaml": chartTemplate,
	})
	result := fix(t, "ccm", named("k3s"))
	wantFile(t, "ccm/values.yaml", "tolerations: []\n")
	wantFile(t, "ccm/templates/ccm.yaml", chartTemplate)
	if len(result.Charts) != 1 || len(result.Unfixed) == 0 || !strings.Contains(result.Unfixed[0].Reason, "lacks a setting") {
		t.Fatalf("got %v, and left %v", result.Charts, result.Unfixed)
	}
	if first, _ := result.FirstError(); first.ID != diagnose.MissingToleration {
		t.Errorf("the verdict is not that of the chart as it is: %s", result.Summary)
	}

	values, err := json.Marshal(result.Charts[0].Values)
	must(t, err)
	must(t, os.WriteFile("fix.json", values, 0o600))
	objects, err := manifest.Read(t.Context(), manifest.Source{Paths: []string{"ccm"}, Values: []string{"fix.json"}})
	must(t, err)
	if first, _ := verdictOn(t, objects, named("k3s")).FirstError(); first.ID != diagnose.NodeControllerDisabled {
		t.Errorf("with %s the first error is %q", values, first.ID)
	}
}

func TestHelmChartWithoutAnAffinityGetsAnotherSelector(t *testing.T) {
	template := strings.NewReplacer(
		"hostNetwork: true", "hostNetwork: true\n      nodeSelector: {{ toJson .Values.nodeSelector }}",
		".Values.tolerations", "list",
		"=service", "={{ .Values.controllers }}",
	).Replace(chartTemplate)
	enterFiles(t, map[string]string{
		"ccm/Chart.yaml":         "{apiVersion: v2, name: ccm, version: 1.0.0}",
		"ccm/values.yaml":        "nodeSelector: {node-role.kubernetes.io/control-plane: ''}\ncontrollers: service\n",
		"ccm/templates/ccm.yaml": template,
	})
	result := fix(t, "ccm", named("k3s"))
	if len(result.Charts) != 1 || len(result.Unfixed) == 0 || result.Unfixed[0].ID != diagnose.MissingToleration {
		t.Fatalf("got %v, and left %v", result.Charts, result.Unfixed)
	}
	values, err := json.Marshal(result.Charts[0].Values)
	must(t, err)
	if string(values) != `{"controllers":"service,cloud-node","nodeSelector":{"node-role.kubernetes.io/control-plane":"true"}}` {
		t.Errorf("the values are %s", values)
	}
}

func TestHelmChartValuesRepeatNoCredentialOfTheDefaults(t *testing.T) {
	template := strings.Replace(chartTemplate, `[--cloud-provider=acme, "--controllers=service"]`, "{{ toJson .Values.args }}", 1)
	enterFiles(t, map[string]string{
		"ccm/Chart.yaml":         "{apiVersion: v2, name: ccm, version: 1.0.0}",
		"ccm/values.yaml":        "args: [--cloud-provider=acme, --controllers=service, --api-token=hunter2-is-secret]\n",
		"ccm/templates/ccm.yaml": template,
	})
	result := fix(t, "ccm", named("k3s"))
	charts, err := json.Marshal(result.Charts)
	must(t, err)
	if len(result.Charts) != 1 || !result.Charts[0].Redacted || strings.Contains(string(charts), "hunter2") {
		t.Errorf("got %s", charts)
	}
}

func TestHelmChartSearchEndsInTime(t *testing.T) {
	enterFiles(t, map[string]string{
		"ccm/Chart.yaml":         "{apiVersion: v2, name: ccm, version: 1.0.0}",
		"ccm/templates/ccm.yaml": chartTemplate,
	})
	options := named("k3s")
	options.SearchTime = time.Nanosecond
	result := fix(t, "ccm", options)
	if len(result.Charts) > 0 || len(result.Unfixed) == 0 || !strings.Contains(result.Unfixed[0].Reason, "has taken over 1ns") {
		t.Errorf("got %v, and left %v", result.Charts, result.Unfixed)
	}
}
