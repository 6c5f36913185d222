//go:build helm

package chartvalues_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

func zork(t *testing.T, values string) chartvalues.Chart {
	chart := chartvalues.Chart{Path: t.TempDir(), Namespace: "kube-system"}
	must(0, os.CopyFS(chart.Path, must(txtar.FS(must(txtar.ParseFile("testdata/zork.txtar"))))))
	must(0, yaml.Unmarshal([]byte(values), &chart.Values))
	return chart
}

// change takes the part of a Deployment's spec that changes.
func change(name, before, after string) chartvalues.Change {
	parse := func(spec string) *appsv1.Deployment {
		d := &appsv1.Deployment{}
		must(0, yaml.UnmarshalStrict([]byte(spec), &d.Spec))
		return d
	}
	ref := object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: name}
	return chartvalues.Change{Object: ref, Before: parse(before), After: parse(after)}
}

func pod(fields string) string       { return "{template: {spec: {" + fields + "}}}" }
func container(fields string) string { return pod("containers: [{name: ccm, " + fields + "}]") }
func flags(words string) string      { return container("command: [/ccm, " + words + "]") }

func describe(result chartvalues.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	var sentences []string
	for _, setting := range result.Settings {
		sentences = append(sentences, setting.String())
	}
	return strings.Join(sentences, "; ")
}

func TestHelmValuesAreFoundOrSaidToBeLacking(t *testing.T) {
	const (
		tolerated = "tolerations: [{key: cloud, operator: Exists}]"
		oldImage  = "image: example.test/zork/ccm:v1.30.0"
	)
	volume := func(path string) string { return pod("volumes: [{name: config, hostPath: {path: " + path + "}}]") }
	for name, test := range map[string]struct{ values, before, after, want string }{
		"an empty list": {"", pod(""), pod(tolerated), `set moreTolerations to [{"key":"cloud","operator":"Exists"}]`},
		"a path of two values": {"", volume("/etc/zork/cloud.conf"), volume("/var/lib/x/cloud.conf"),
			`set wibble.folder to "/var/lib/x"`},
		"a tag from Chart.yaml": {"", container(oldImage), container("image: example.test/zork/ccm:v1.29.3"), `set image.tag to "v1.29.3"`},
		"a whole image": {"", container(oldImage), container("image: mirror.test:5000/ccm:v2"),
			`set image.repository to "mirror.test:5000/ccm"; set image.tag to "v2"`},
		"a default in a map of flags": {"", flags("--port=0"), flags(""), "set flags.port to null"},
		"a changed flag":              {"", flags("--cloud-provider=zork"), flags("--cloud-provider=a"), `set flags.cloud-provider to "a"`},
		"a new flag":                  {"", flags(""), container("command: [/ccm], args: [--v=4]"), `set flags.v to "4"`},
		"a flag given twice":          {"", flags("--port=0"), flags("--port=0, --port=1"), `set extraArgs to ["--port=1"]`},
		"a joined list": {"", flags(`"--controllers=service,route"`), flags(`"--controllers=service,route,cloud-node"`),
			`set enabledControllers to ["service","route","cloud-node"]`},
		"a selector, and a key that only a template has": {"", pod(`nodeSelector: {node-role.kubernetes.io/master: ""}`),
			pod("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
				"{nodeSelectorTerms: [{matchFields: [{key: a}]}]}}}"),
			`set affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms to ` +
				`[{"matchFields":[{"key":"a","operator":""}]}]; set nodeSelector.node-role\.kubernetes\.io/master to null`},
		"a quantity": {"", container("resources: {requests: {cpu: 100m}}"), container("resources: {requests: {cpu: 50m}}"),
			`set resources.requests.cpu to "50m"`},
		"a number by its old value":  {"", "replicas: 1", "replicas: 2", "set copies to 2"},
		"a switch of any name":       {"", pod(""), pod("hostNetwork: true"), "set metal to true"},
		"an unset value of any name": {"", pod("dnsPolicy: ClusterFirst"), pod("dnsPolicy: Default"), `set resolver to "Default"`},
		"what the chart has already": {"", pod("serviceAccountName: edited"), pod("serviceAccountName: zork"), ""},

		"the user's list grows": {"moreTolerations: [{key: hunter2}]", pod(""), pod(tolerated),
			`add {"key":"cloud","operator":"Exists"} to the list moreTolerations`},
		"the user's list shrinks": {"extraArgs: [--key=hunter2, --old, --v=2]", flags("--old"), flags(""), "remove extraArgs[1]"},
		"the user's item changes": {"extraArgs: [--key=hunter2, --a=b]", flags("--a=b"), flags("--a=c"), `set extraArgs[1] to "--a=c"`},
		"the user's key goes":     {"flags: {old: x, key: hunter2}", flags("--old=x"), flags(""), "remove flags.old"},
		"the user's text changes": {`textArgs: "- --key=hunter2\n- --old"`, flags("--old"), flags(""),
			"make the diff's change in textArgs, which is not shown because it may hold a credential"},

		"a flag that is written out": {"", flags("--leader-elect"), flags(""),
			"the chart lacks a setting for containers[ccm].args[--leader-elect]"},
		"a path that its values cannot make": {"", volume("/etc/zork/cloud.conf"), volume("cloud.conf"),
			"the chart lacks a setting for volumes[config].hostPath.path"},
		"half of a fix": {"", pod("serviceAccountName: zork"), pod("serviceAccountName: other, hostNetwork: true"),
			"the chart lacks a setting for serviceAccountName"},
		"a value that does more": {"", pod("priorityClassName: system-node-critical"), pod("priorityClassName: low"),
			"the chart lacks a setting for priorityClassName; priority would also change Pod cleaner-"},
		"helm's error": {"token: refused-hunter2", pod(""), pod(tolerated),
			"the chart does not render templates/ccm.yaml: helm template fails, and its message is not shown because it may quote values"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := describe(chartvalues.Find(t.Context(), zork(t, test.values), change("ccm", test.before, test.after)))
			endsInRandomName := strings.HasSuffix(test.want, "-") && strings.HasPrefix(got, test.want)
			if got != test.want && !endsInRandomName {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestHelmValuesReachASubchartByItsAlias(t *testing.T) {
	for want, wanted := range map[string]chartvalues.Change{
		`set helper.tolerations to [{"key":"shipped","operator":"Exists"},{"key":"a"}]`: change("agent",
			pod(""), pod("tolerations: [{key: a}]")),
		// The template has a default, which the value replaces.
		`set helper.nodeSelector.a to "b"; set helper.nodeSelector.os to "linux"`: change("agent",
			pod("nodeSelector: {os: linux}"), pod("nodeSelector: {os: linux, a: b}")),
		// The template takes text, though the default is a map.
		`set helper.options to "- --a=b\n"`: change("agent", container("args: [--v=2]"), container("args: [--v=2, --a=b]")),
	} {
		if got := describe(chartvalues.Find(t.Context(), zork(t, ""), wanted)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHelmValuesDoWithoutTheStrategy(t *testing.T) {
	const strategy = "strategy: {rollingUpdate: {maxUnavailable: 1}}"
	result, err := chartvalues.Find(t.Context(), zork(t, ""), change("ccm", "replicas: 1", "{replicas: 2, "+strategy+"}"))
	if got := describe(result, err); got != "set copies to 2" || !result.LacksStrategy {
		t.Errorf("got %s, %+v", got, result)
	}
	_, err = chartvalues.Find(t.Context(), zork(t, ""), change("ccm", "{}", strategy))
	if _, lacks := errors.AsType[*chartvalues.LacksError](err); !lacks {
		t.Errorf("got %v for a fix that is only the strategy", err)
	}
}

func TestHelmValuesAreNotProvedWhereTheReleaseDiffers(t *testing.T) {
	chart := zork(t, "")
	chart.Installed = must(chartvalues.ParseManifest("{apiVersion: apps/v1, kind: Deployment, metadata: {name: ccm}, spec: {replicas: 3}}"))
	_, err := chartvalues.Find(t.Context(), chart, change("ccm", "replicas: 3", "replicas: 2"))
	if !errors.Is(err, chartvalues.ErrNotRendered) {
		t.Errorf("got %v", err)
	}
}

func TestHelmRendersWhatNeedsAnAPIThatTheReleaseUses(t *testing.T) {
	chart := zork(t, "")
	const monitor = "{apiVersion: example.test/v1, kind: Monitor, metadata: {name: ccm}, spec: {copies: 1}}"
	chart.Installed = must(chartvalues.ParseManifest(monitor))
	got := describe(chartvalues.Find(t.Context(), chart, change("ccm", "replicas: 1", "replicas: 2")))
	if got != "the chart lacks a setting for spec.replicas; copies would also change Monitor ccm's spec.copies" {
		t.Errorf("got %s", got)
	}
}

func TestHelmNullIsNotTrustedWhereTheDefaultMayBeTheUsers(t *testing.T) {
	chart := zork(t, "flags: {old: x}")
	chart.Defaults = chart.Values
	_, err := chartvalues.Find(t.Context(), chart, change("ccm", flags("--old=x"), flags("")))
	if !errors.Is(err, chartvalues.ErrNotRendered) || !strings.Contains(err.Error(), "whether flags.old has a default") {
		t.Errorf("got %v", err)
	}
}

func TestHelmMergesFilesAndSettings(t *testing.T) {
	file := filepath.Join(t.TempDir(), "values.yaml")
	must(0, os.WriteFile(file, []byte("a: {b: 1, c: [x]}"), 0o600))
	values := must(chartvalues.ReadValues(t.Context(), []string{file, "-"}, []string{"a.b=2"}, strings.NewReader("d: true")))
	if got := string(must(yaml.Marshal(values))); got != "a:\n  b: 2\n  c:\n  - x\nd: true\n" {
		t.Errorf("got %s", got)
	}
}
