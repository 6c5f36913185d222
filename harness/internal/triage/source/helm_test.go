//go:build helm

package source_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

const (
	credential = "hunter2"
	template   = `apiVersion: apps/v1
kind: Deployment
metadata: {name: ccm}
spec:
  template:
    spec:
      dnsPolicy: {{ .Values.dnsPolicy }}
      hostNetwork: {{ .Values.global.hostNetwork }}
      containers: [{name: ccm, args: {{ toJson .Values.args }} }]
`
	defaults = "{dnsPolicy: ClusterFirst, args: [], global: {hostNetwork: false}}"
)

var installedArgs = []string{"--key=" + credential, "--old"}

func parse(text string) (values map[string]any) {
	must(0, yaml.Unmarshal([]byte(text), &values))
	return values
}

// revision is a record as Helm stores it, of a chart with a subchart.
func revision(number int, status, applyMethod string, args ...string) *corev1.Secret {
	return revisionWith(extras{}, number, status, applyMethod, args...)
}

// extras are added to the end of a revision's template and of its manifest. The chart's version and defaults may be empty.
type extras struct{ template, manifest, version, defaults string }

func installedWith(more extras) *corev1.Secret {
	return revisionWith(more, 1, "deployed", "", installedArgs...)
}

func revisionWith(more extras, number int, status, applyMethod string, args ...string) *corev1.Secret {
	rendered := strings.NewReplacer("{{ .Values.dnsPolicy }}", "ClusterFirst", "{{ .Values.global.hostNetwork }}", "false",
		"{{ toJson .Values.args }}", string(must(json.Marshal(args)))).Replace(template)
	version := cmp.Or(more.version, "1.2.3")
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	must(0, json.NewEncoder(zipper).Encode(map[string]any{
		"version": number, "info": map[string]any{"status": status}, "apply_method": applyMethod, "manifest": rendered + more.manifest,
		"config": map[string]any{"token": credential, "args": args},
		"chart": map[string]any{
			"metadata":  parse("{apiVersion: v2, name: zork-ccm, version: " + version + ", dependencies: [{name: agent}]}"),
			"templates": []any{map[string]any{"name": "templates/ccm.yaml", "data": []byte(template + more.template)}},
			"files":     []any{map[string]any{"name": "my-values.yaml", "data": []byte(credential)}},
			// As --reuse-values leaves them.
			"values": parse(strings.Replace(cmp.Or(more.defaults, defaults), "{", "{token: "+credential+", ", 1)),
		},
	}))
	must(0, zipper.Close())
	labels := map[string]string{"owner": "helm", "name": "zork", "status": status, "version": fmt.Sprint(number)}
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: fmt.Sprint("sh.helm.release.v1.zork.v", number), Labels: labels},
		Data:       map[string][]byte{"release": []byte(base64.StdEncoding.EncodeToString(zipped.Bytes()))},
	}
}

func installed() *corev1.Secret { return revision(1, "deployed", "", installedArgs...) }

func chartFolder(t *testing.T, version string) string {
	folder := filepath.Join(t.TempDir(), "my chart")
	must(0, os.Mkdir(folder, 0o700))
	must(0, chartvalues.WriteChart(folder, map[string][]byte{
		"Chart.yaml":         []byte("{apiVersion: v2, name: zork-ccm, version: " + version + "}"),
		"values.yaml":        []byte(defaults),
		"templates/ccm.yaml": []byte(template),
	}))
	return folder
}

func helmController(kind, spec string) client.Object {
	text := "{apiVersion: helm.cattle.io/v1, kind: " + kind + ", metadata: {namespace: kube-system, name: zork}, spec: " + spec + "}"
	return &unstructured.Unstructured{Object: parse(text)}
}

func dropOld(spec *corev1.PodSpec)        { spec.Containers[0].Args = spec.Containers[0].Args[:1] }
func useHostNetwork(spec *corev1.PodSpec) { spec.HostNetwork = true }

func addFlag(spec *corev1.PodSpec) {
	spec.Containers[0].Args = append(spec.Containers[0].Args, "--a=b,c")
}

func TestHelmAdviceSuitsTheOwnerAndShowsNoOtherValue(t *testing.T) {
	const upgrade = `helm upgrade zork "${CHART:?}" --version 1.2.3 --namespace kube-system`
	type objects = []client.Object
	inConfigMap := &corev1.ConfigMap{ObjectMeta: installed().ObjectMeta}
	inConfigMap.Data = map[string]string{"release": string(installed().Data["release"])}
	damaged := installed()
	damaged.Data["release"] = []byte(credential)
	valuesFile := filepath.Join(t.TempDir(), "values.yaml")
	must(0, os.WriteFile(valuesFile, must(yaml.Marshal(map[string]any{"args": installedArgs})), 0o600))
	chart := chartFolder(t, "1.2.3")
	forceConflicts := " --force-conflicts"
	if strings.HasPrefix(must(chartvalues.HelmVersion(t.Context())), "v3.") {
		forceConflicts = ""
	}
	helmChart := helmController("HelmChart", "{}")
	argo := map[string]string{"argocd.argoproj.io/instance": "infra"}
	flux := map[string]string{"meta.helm.sh/release-name": "zork", "meta.helm.sh/release-namespace": "other",
		"helm.toolkit.fluxcd.io/name": "cloud", "helm.toolkit.fluxcd.io/namespace": "kube-system"}
	fleet := map[string]string{"meta.helm.sh/release-name": "zork", "objectset.rio.cattle.io/id": "default-cloud"}

	for name, test := range map[string]struct {
		cluster objects
		owner   map[string]string
		fix     func(*corev1.PodSpec)
		inputs  source.Inputs
		want    string
	}{
		"a release": {
			cluster: objects{revision(9, "superseded", "", "--other"), revision(10, "deployed", "", installedArgs...)},
			inputs:  source.Inputs{HelmFlags: []string{"--kube-context=a"}},
			want:    upgrade + " --kube-context=a --reuse-values --set-string dnsPolicy=Default",
		},
		"server-side apply": {
			cluster: objects{revision(1, "failed", "ssa", installedArgs...)},
			want:    upgrade + forceConflicts + " --reuse-values",
		},
		"a ConfigMap": {cluster: objects{inConfigMap}, want: "HELM_DRIVER=configmap " + upgrade},
		"a failed upgrade that took effect": {
			cluster: objects{revision(1, "deployed", ""), revision(2, "failed", "", installedArgs...)},
			want:    "helm get values zork --output json --namespace kube-system --revision 2",
		},
		"a failed upgrade that took none": {cluster: objects{installed(), revision(2, "failed", "")}, want: "--reuse-values"},

		"a longer list":  {cluster: objects{installed()}, fix: addFlag, want: `--values - --set-json 'args[2]="--a=b,c"')`},
		"a shorter list": {cluster: objects{installed()}, fix: dropOld, want: `jq 'delpaths([["args",1]])'`},
		"an earlier fix": {
			cluster: objects{revision(1, "deployed", "", "--key="+credential, "--old", "--older")},
			want:    "The cluster differs from the release in containers[ccm].args[--older]",
		},

		"a value that subcharts see": {cluster: objects{installed()}, fix: useHostNetwork, want: "give the whole chart with --chart"},
		"--chart": {
			cluster: objects{installed()}, fix: useHostNetwork, inputs: source.Inputs{Chart: chart},
			want: "/my chart' --version 1.2.3",
		},
		"another version": {
			cluster: objects{installed()}, inputs: source.Inputs{Chart: chartFolder(t, "2.0.0")},
			want: "--chart is zork-ccm 2.0.0, and the release has zork-ccm 1.2.3",
		},
		"no record":        {want: "has no record of the release zork"},
		"a damaged record": {cluster: objects{damaged}, want: "in no format that repro knows"},

		"a HelmChart": {
			cluster: objects{installed(), helmChart},
			want: "kind: HelmChartConfig\nmetadata:\n  name: zork\n  namespace: kube-system\n" +
				"spec:\n  valuesContent: |\n    dnsPolicy: Default\n",
		},
		"a HelmChartConfig": {
			cluster: objects{installed(), helmChart, helmController("HelmChartConfig", "{valuesContent: 'token: "+credential+"'}")},
			want:    "Merge this into spec.valuesContent of the HelmChartConfig zork, and keep its other values.|||",
		},
		"spec.set": {
			cluster: objects{installed(), helmController("HelmChart", "{set: {dnsPolicy: ClusterFirst}}")},
			want:    "Its spec.set has dnsPolicy, which no HelmChartConfig overrides.|||",
		},
		"Flux":    {cluster: objects{installed()}, owner: flux, want: "Commit this to spec.values of the HelmRelease"},
		"Fleet":   {cluster: objects{installed()}, owner: fleet, want: "the bundle's fleet.yaml, beside what is there.|||"},
		"Argo CD": {owner: argo, inputs: source.Inputs{Chart: chart, ValuesFiles: []string{valuesFile}}, want: "helm.valuesObject"},

		"Argo CD without its values": {owner: argo, inputs: source.Inputs{Chart: chart}, want: "otherwise than the cluster has it"},
	} {
		t.Run(name, func(t *testing.T) {
			if test.owner == nil {
				test.owner = ofRelease
			}
			if test.fix == nil {
				test.fix = useNodeDNS
			}
			temporary := t.TempDir()
			t.Setenv("TMPDIR", temporary)
			advice := advise(t, clusterWith(test.cluster...), deployment(test.owner, installedArgs...), test.fix, test.inputs)
			texts := []string{advice.Instruction, advice.Command, advice.Manifest, advice.Unavailable}
			got := strings.Join(append(texts, advice.Notes...), "|")
			if !strings.Contains(got, test.want) {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
			if whole := must(json.Marshal(advice)); bytes.Contains(whole, []byte(credential)) {
				t.Errorf("the credential is in %s", whole)
			}
			if left := must(os.ReadDir(temporary)); len(left) > 0 {
				t.Errorf("%v is left behind", left)
			}
		})
	}
}

func TestHelmSearchShowsProgress(t *testing.T) {
	var lines []string
	inputs := source.Inputs{Progress: func(line string) { lines = append(lines, line) }}
	advise(t, clusterWith(installed()), deployment(ofRelease, installedArgs...), useNodeDNS, inputs)
	if len(lines) == 0 {
		t.Error("there was none")
	}
}

func TestHelmChartIsFoundInAnyNamespace(t *testing.T) {
	adviseWith := func(c *kube.Client) *source.Advice {
		return advise(t, c, deployment(ofRelease, installedArgs...), useNodeDNS, source.Inputs{})
	}
	chart := helmController("HelmChart", "{targetNamespace: kube-system}")
	chart.SetNamespace("charts")
	if advice := adviseWith(clusterWith(installed(), chart)); !strings.Contains(advice.Manifest, "  namespace: charts\n") {
		t.Errorf("got %+v", advice)
	}

	namesake := helmController("HelmChart", "{targetNamespace: other}")
	if advice := adviseWith(clusterWith(installed(), namesake)); advice.Command == "" || len(advice.Notes) > 0 {
		t.Errorf("beside another release's HelmChart, got %+v", advice)
	}

	restricted := clusterWith(installed())
	restricted.Objects = hidesHelmCharts{restricted.Objects}
	if advice := adviseWith(restricted); !strings.Contains(strings.Join(advice.Notes, "|"), "may not list HelmCharts") {
		t.Errorf("without the right to list, got %+v", advice)
	}
}

type hidesHelmCharts struct{ client.Client }

func (c hidesHelmCharts) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if list.GetObjectKind().GroupVersionKind().Kind == "HelmChartList" {
		return &apierrors.StatusError{ErrStatus: metav1.Status{Reason: metav1.StatusReasonForbidden}}
	}
	return c.Client.List(ctx, list, options...)
}

func TestHelmGetsValuesInNoArgumentAndNoFile(t *testing.T) {
	programs, temporary := t.TempDir(), t.TempDir()
	seen := filepath.Join(programs, "seen")
	spy := `#!/bin/sh
{ echo "$@"; find "$TMPDIR" -type f -exec cat {} +; } >>"$SEEN"
PATH=${PATH#*:} exec helm "$@"
`
	must(0, os.WriteFile(filepath.Join(programs, "helm"), []byte(spy), 0o700))
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	t.Setenv("TMPDIR", temporary)
	t.Setenv("SEEN", seen)
	advice := advise(t, clusterWith(installed()), deployment(ofRelease, installedArgs...), dropOld, source.Inputs{})
	got := string(must(os.ReadFile(seen)))
	if advice.Command == "" || !strings.Contains(got, template) || strings.Contains(got, credential) {
		t.Errorf("got %+v, and helm had:\n%s", advice, got)
	}
}

func TestHelmPullsAChartThatIsNoFile(t *testing.T) {
	served := t.TempDir()
	must(exec.CommandContext(t.Context(), "helm", "package", chartFolder(t, "1.2.3"), "--destination", served).Output())
	repository := httptest.NewServer(http.FileServer(http.Dir(served)))
	defer repository.Close()
	adviseWith := func(archive string) *source.Advice {
		inputs := source.Inputs{Chart: repository.URL + "/" + archive}
		return advise(t, clusterWith(installed()), deployment(ofRelease, installedArgs...), useHostNetwork, inputs)
	}
	if advice := adviseWith("zork-ccm-1.2.3.tgz"); !strings.HasSuffix(advice.Command, "--set-json global.hostNetwork=true") {
		t.Errorf("got %+v", advice)
	}
	if advice := adviseWith("absent.tgz"); !strings.Contains(advice.Unavailable, "404") {
		t.Errorf("got %+v", advice)
	}
}
