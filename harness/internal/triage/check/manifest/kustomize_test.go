package manifest_test

import (
	"log"
	"os"
	"strings"
	"testing"
)

const patch = `apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ccm}
spec:
  template:
    spec:
      nodeSelector: {role: control}
      containers:
        - {name: sidecar, image: example.test/sidecar:1}
`

func layers() tree {
	return tree{
		"k/base/kustomization.yaml": "resources: [all.yaml]\n",
		"k/base/all.yaml":           account("ccm") + "---\n" + account("ccm-extra") + "---\n" + daemonSet,
		"k/base/unused.yaml":        "a: [",
		"k/extra/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" +
			"configMapGenerator: [{name: c, files: [t.yaml], options: {disableNameSuffixHash: true}}]\n",
		"k/extra/t.yaml": "{{ if }}\napiVersion: x\n",
		"k/prod/kustomization.yml": "namePrefix: p-\nnamespace: cloud\n" +
			"resources: [../base]\ncomponents: [../extra]\npatches: [{path: patch.yaml}]\n",
		"k/prod/patch.yaml": patch,
	}
}

func TestAKustomizationPointsToItsSources(t *testing.T) {
	enter(t, layers())
	for _, path := range []string{"k/prod", "k/prod/kustomization.yml", "k", "."} {
		objects := read(t, paths(path))
		wantObjects(t, objects, "k/base/all.yaml:1 ServiceAccount cloud/p-ccm", "k/base/all.yaml:6 ServiceAccount cloud/p-ccm-extra",
			"k/extra/kustomization.yaml:1 ConfigMap cloud/p-c", "k/base/all.yaml:11 DaemonSet cloud/p-ccm")
		ccm := objects[3]
		wantAt(t, ccm, "k/base/all.yaml:21", inPod("tolerations", 1)...)
		wantAt(t, ccm, "k/base/all.yaml:28", inPod("containers", 1, "args", 1)...)
		wantAt(t, ccm, "k/base/all.yaml:17", inPod("affinity")...)
		wantAt(t, ccm, "k/prod/patch.yaml:9", inPod("containers", 0, "image")...)
		wantAt(t, ccm, "k/prod/patch.yaml:7", inPod("nodeSelector")...)
		for _, o := range objects {
			if annotations := o.Raw().GetAnnotations(); annotations != nil {
				t.Errorf("%s has the annotations %v", o.Ref, annotations)
			}
		}
	}
}

func TestAlternativeOverlaysAreNotMixed(t *testing.T) {
	files := layers()
	files["k/dev/kustomization.yaml"] = "namePrefix: p-\nnamespace: cloud\nresources: [../base]\n"
	enter(t, files)
	wantFailure(t, paths("k"), "k: k/dev and k/prod each have their own DaemonSet cloud/p-ccm…one of them")
	wantFailure(t, paths("k/extra"), "k/extra/kustomization.yaml:1: a Component is not installed by itself")
}

func TestKustomizePrintsNothing(t *testing.T) {
	enter(t, tree{"a.yaml": account("a"), "kustomization.yaml": "resources: [a.yaml]\ncommonLabels: {a: b}\n" +
		"vars: [{name: UNUSED, objref: {apiVersion: v1, kind: ServiceAccount, name: a}}]\n"})
	capture, err := os.Create("stderr")
	if err != nil {
		t.Fatal(err)
	}
	defer capture.Close()
	stderr := os.Stderr
	os.Stderr = capture
	log.SetOutput(capture)
	defer func() {
		os.Stderr = stderr
		log.SetOutput(stderr)
	}()
	wantObjects(t, read(t, paths(".")), "a.yaml:1 ServiceAccount kube-system/a")
	if printed, err := os.ReadFile("stderr"); err != nil || len(printed) > 0 || os.Stderr != capture {
		t.Errorf("it printed %q, or kept standard error: %v", printed, err)
	}
}

func TestAFailingKustomizationNamesTheMistake(t *testing.T) {
	const plain = "resources: [a.yaml]\n"
	plugin := "apiVersion: example.test/v1\nkind: Maker\nmetadata:\n  name: a\n" +
		"  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./maker}'\n"
	for name, test := range map[string]struct{ kustomization, resource, want string }{
		"broken resource": {plain, edit("          args:", "         args:"), "k/a.yaml:16: not valid YAML"},
		"broken itself":   {plain + "a: b: c\n", daemonSet, "k/kustomization.yaml:2: not valid YAML"},
		"template":        {plain, edit("example.test/ccm:1", "{{ .image }}"), "k/a.yaml:15: this is an unrendered template"},
		"wrong type":      {plain + "namePrefix: p-\n", edit("--v=2", "2"), "k/a.yaml:17: …want text"},
		"repeated key":    {plain, daemonSet + "      tolerations: []\n", "k/a.yaml:19: …repeated"},
		"alias bomb":      {plain, aliasBomb(), "k/a.yaml:11: the aliases"},
		"absent resource": {"resources: [b.yaml]\n", "", "k/kustomization.yaml: kustomize failed…b.yaml"},
		"unknown field":   {strings.Replace(plain, "resources", "resorces", 1), "", "k/kustomization.yaml: kustomize failed…resorces"},
		"plugin":          {"generators: [a.yaml]\n", plugin, "k/kustomization.yaml: kustomize failed…never run here"},
		"chart":           {"helmCharts: [{name: a}]\n", "", "k/kustomization.yaml: kustomize failed…never run here"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, tree{"k/kustomization.yaml": test.kustomization, "k/a.yaml": test.resource})
			wantFailure(t, paths("k"), test.want)
		})
	}
}
