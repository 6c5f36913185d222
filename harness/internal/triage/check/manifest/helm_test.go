//go:build helm

package manifest_test

import (
	"os/exec"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

const workloadTemplate = `{{- /* A note
kind: DaemonSet
*/ -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Chart.Name }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  template:
    spec:
      tolerations:
      {{- toYaml .Values.tolerations | nindent 6 }}
      - key: fixed
        effect: NoSchedule
      containers:
        {{- if .Values.sidecar }}
        - name: sidecar
          image: example.test/sidecar:1
        {{- end }}
        - name: {{ .Chart.Name }}
          image: "example.test/ccm:{{ .Values.tag }}"
          args:
            - --kubernetes={{ .Capabilities.KubeVersion.Version }}
            - {{ .Values.flag }}
`

func chartOf(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" }

func hook(name, when string) string {
	return account(name) + "  annotations: {helm.sh/hook: " + when + "}\n"
}

func chartIn(folder string) tree {
	const crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: "
	hooks := hook("test", "test") + "---\n" + hook("last", "pre-delete") + "---\n" + hook("first", "pre-install")
	return tree{
		folder + "/Chart.yaml":                  chartOf("zork") + "dependencies: [{name: agent, alias: helper, version: 1.0.0}]\n",
		folder + "/values.yaml":                 "tag: '1'\nflag: --v=2\ntolerations: [{key: given, effect: NoSchedule}]\n",
		folder + "/crds/all.yaml":               crd + "a\n---\n" + crd + "b\n",
		folder + "/templates/ccm.yaml":          workloadTemplate,
		folder + "/templates/hooks.yaml":        hooks,
		folder + "/charts/sub/Chart.yaml":       chartOf("agent"),
		folder + "/charts/sub/templates/a.yaml": "\n{{ print `" + account("agent") + "` }}",
	}
}

func TestHelmChartPointsToItsTemplates(t *testing.T) {
	files := chartIn("-c")
	files["library/Chart.yaml"] = chartOf("library") + "type: library\n"
	enter(t, files)
	for _, path := range []string{"-c", "-c/Chart.yaml", "."} {
		objects := read(t, paths(path))
		wantObjects(t, objects, "-c/crds/all.yaml:1 CustomResourceDefinition a", "-c/crds/all.yaml:6 CustomResourceDefinition b",
			"-c/charts/sub/templates/a.yaml:1 ServiceAccount kube-system/agent", "-c/templates/ccm.yaml:4 ServiceAccount kube-system/zork",
			"-c/templates/ccm.yaml:9 DaemonSet kube-system/zork", "-c/templates/hooks.yaml:13 ServiceAccount kube-system/first")
		ccm := objects[4]
		wantAt(t, ccm, "-c/templates/ccm.yaml:17", inPod("tolerations", 0, "key")...)
		wantAt(t, ccm, "-c/templates/ccm.yaml:20", inPod("tolerations", 1, "effect")...)
		wantAt(t, ccm, "-c/templates/ccm.yaml:27", inPod("containers", 0, "image")...)
		wantAt(t, ccm, "-c/templates/ccm.yaml:29", inPod("containers", 0, "args", 0)...)
		wantAt(t, ccm, "-c/templates/ccm.yaml:30", inPod("containers", 0, "args", 1)...)
		wantAt(t, ccm, "-c/templates/ccm.yaml:16", inPod("nodeSelector")...)
	}
}

func TestHelmChartThatIsPackedTakesValues(t *testing.T) {
	files := chartIn("c")
	files["-my values.yaml"] = "tag: '2'\nflag: --v=3\n"
	enter(t, files)
	if output, err := exec.CommandContext(t.Context(), "helm", "package", "c").CombinedOutput(); err != nil {
		t.Fatalf("helm package: %v: %s", err, output)
	}
	ccm := read(t, manifest.Source{
		Paths:       []string{"zork-1.0.0.tgz"},
		Values:      []string{"-my values.yaml"},
		Set:         []string{"flag=--a=$HOME;b"},
		Namespace:   "cloud",
		KubeVersion: "1.31.4",
	})[4]
	typed := ccm.Typed.(*appsv1.DaemonSet)
	c := typed.Spec.Template.Spec.Containers[0]
	wantArgs := []string{"--kubernetes=v1.31.4", "--a=$HOME;b"}
	if typed.Namespace != "cloud" || c.Image != "example.test/ccm:2" || !slices.Equal(c.Args, wantArgs) {
		t.Errorf("got %v", ccm.Raw())
	}
	wantAt(t, ccm, "zork-1.0.0.tgz/templates/ccm.yaml:27", inPod("containers", 0, "image")...)
}

func TestHelmChartThatFailsSaysWhy(t *testing.T) {
	files := chartIn("c")
	files["strict/Chart.yaml"] = chartOf("strict")
	files["strict/templates/a.yaml"] = `{{ required "give a token" .Values.token }}`
	enter(t, files)
	wantFailure(t, paths("strict"), "strict: helm template failed…templates/a.yaml:1…give a token")
	wantFailure(t, manifest.Source{Paths: []string{"c"}, Values: []string{"absent.yaml"}}, "c: helm template failed…absent.yaml")
	wantFailure(t, manifest.Source{Paths: []string{"c"}, Set: []string{"flag=7"}}, "c/templates/ccm.yaml:30: …want text, found 7")
	wantFailure(t, paths("c/templates"), "c/templates/ccm.yaml:1: this is an unrendered template…chart's folder")
	t.Setenv("PATH", t.TempDir())
	wantFailure(t, paths("c"), "c is a Helm chart, and helm is not on the PATH: install Helm")
}

func TestHelmChartThatRendersTooMuchIsRefused(t *testing.T) {
	enter(t, tree{"c/Chart.yaml": chartOf("big"), "c/templates/a.yaml": account("a") + `x: {{ repeat 34000000 "x" }}`})
	wantFailure(t, paths("c"), "c, as helm renders it: larger than 32 MiB")
}
