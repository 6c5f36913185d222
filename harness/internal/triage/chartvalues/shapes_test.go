//go:build helm

package chartvalues_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

// chartOf has one Deployment, whose pod has the fields that a template writes.
func chartOf(t *testing.T, defaults, fields string) chartvalues.Chart {
	chart := chartvalues.Chart{Path: t.TempDir()}
	must(0, chartvalues.WriteChart(chart.Path, map[string][]byte{
		"Chart.yaml":         []byte("{apiVersion: v2, name: small, version: 1.0.0}"),
		"values.yaml":        []byte(defaults),
		"templates/ccm.yaml": []byte("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: ccm}\nspec: " + pod(" "+fields+" ")),
	}))
	return chart
}

func containerWith(fields string) string { return "containers: [{name: ccm, " + fields + " }]" }

func splitting(value, separator string) string {
	return containerWith(`command: [/ccm], args: {{ splitList "` + separator + `" .Values.` + value + ` | compact | toJson }}`)
}

func TestHelmValuesAreFoundInEveryShape(t *testing.T) {
	const tolerated = "tolerations: [{key: a}]"
	for name, test := range map[string]struct{ defaults, fields, before, after, want string }{
		"a flag between spaces": {"wibble: --a=1 --old=2 --b", splitting("wibble", " "), flags("--old=2"), flags(""),
			`set wibble to "--a=1 --b"`},
		"a flag between commas": {"wibble: --a=1,--old=2", splitting("wibble", ","), flags("--old=2"), flags("--old=3"),
			`set wibble to "--a=1,--old=3"`},
		"a flag on a line": {`wibble: "--old\n--a"`, splitting("wibble", `\n`), flags("--old"), flags(""), `set wibble to "--a"`},
		"a gate between spaces": {"wibble: --a --feature-gates=A=true,B=true", splitting("wibble", " "),
			flags(`"--feature-gates=A=true,B=true"`), flags("--feature-gates=B=true"), `set wibble to "--a --feature-gates=B=true"`},
		"a new flag in a text":       {"wibble: --a", splitting("wibble", ","), flags(""), flags("--b=1"), `set wibble to "--a,--b=1"`},
		"a new flag in an empty one": {`extraArgs: ""`, splitting("extraArgs", " "), flags(""), flags("--b=1"), `set extraArgs to "--b=1"`},
		"entries between spaces": {"wibble: service route",
			containerWith(`args: ["--controllers={{ replace " " "," .Values.wibble }}"]`),
			flags(`"--controllers=service,route"`), flags("--controllers=service"), `set wibble to "service"`},
		"flags without dashes": {"wibble: [a=1, old=2]", containerWith("args: [{{ range .Values.wibble }}--{{ . }}, {{ end }}]"),
			flags("--old=2"), flags(""), `set wibble to ["a=1"]`},
		"a list of any name": {"{wibble: [], wobble: []}", "tolerations: {{ toJson .Values.wobble }}", pod(""), pod(tolerated),
			`set wobble to [{"key":"a"}]`},
		"a list that refuses a marker": {"{wibble: [], wobble: []}", "tolerations: [{{ range .Values.wobble }}{key: {{ .key }} }{{ end }}]",
			pod(""), pod(tolerated), `set wobble to [{"key":"a"}]`},
		"a map of any name": {"wibble: {}", "nodeSelector: {{ toJson .Values.wibble }}", pod(""), pod("nodeSelector: {a: b}"),
			`set wibble.a to "b"`},
		"a key in quotes": {"", `dnsPolicy: {{ index .Values "dns-policy" | default "None" }}`,
			pod("dnsPolicy: None"), pod("dnsPolicy: Default"), `set dns-policy to "Default"`},
		"a key below one that is absent": {"", `dnsPolicy: {{ (.Values.pod).dnsPolicy | default "None" }}`,
			pod("dnsPolicy: None"), pod("dnsPolicy: Default"), `set pod.dnsPolicy to "Default"`},
		"a value behind a switch": {"routes: {enabled: false, cidr: 10.0.0.0/8}",
			containerWith("args: [{{ if .Values.routes.enabled }}--cluster-cidr={{ .Values.routes.cidr }}{{ end }}]"),
			flags(""), flags("--cluster-cidr=10.1.0.0/16"), `set routes.cidr to "10.1.0.0/16"; set routes.enabled to true`},

		"a shape that no candidate has": {"wibble: --a;--old", splitting("wibble", ";"), flags("--old"), flags(""),
			"no setting was found for containers[ccm].args[--old], but look at wibble, which mentions it"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chart := chartOf(t, test.defaults, test.fields)
			if got := describe(chartvalues.Find(t.Context(), chart, change("ccm", test.before, test.after))); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestHelmTextOfTheUsersIsOnlyNamed(t *testing.T) {
	chart := chartOf(t, "", splitting("wibble", " "))
	chart.Values = chartvalues.Values{"wibble": "--key=hunter2 --old"}
	got := describe(chartvalues.Find(t.Context(), chart, change("ccm", flags("--old"), flags(""))))
	if got != "make the diff's change in wibble, which is not shown because it may hold a credential" {
		t.Errorf("got %s", got)
	}
}

func TestHelmSearchThatGivesUpDoesNotBlameTheChart(t *testing.T) {
	t.Parallel()
	var switches strings.Builder
	for i := range 500 {
		fmt.Fprintf(&switches, "switch%03d: false\n", i)
	}
	chart := chartOf(t, switches.String(), "hostNetwork: {{ .Values.switch499 }}")
	got := describe(chartvalues.Find(t.Context(), chart, change("ccm", pod(""), pod("hostNetwork: true"))))
	if got != "the search for a setting for hostNetwork has given up after 400 renders, so the chart may have one" {
		t.Errorf("got %s", got)
	}
}

func TestHelmChartWithoutItsSubchartsLacksOnlyWhatWasTried(t *testing.T) {
	const untried = "no setting was found for hostNetwork, but the values that a subchart sees were not tried"
	for fields, want := range map[string]string{
		"hostNetwork: false":                      "the chart lacks a setting for hostNetwork",
		"hostNetwork: {{ .Values.global.metal }}": untried,
	} {
		chart := chartOf(t, "global: {metal: false}", fields)
		chart.MissingSubcharts = []string{"agent"}
		if got := describe(chartvalues.Find(t.Context(), chart, change("ccm", pod(""), pod("hostNetwork: true")))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHelmValuesAreNotProvedInAListThatTheReleaseHasOtherwise(t *testing.T) {
	chart := chartOf(t, "tolerations: []", "tolerations: {{ toJson .Values.tolerations }}")
	installed := "{apiVersion: apps/v1, kind: Deployment, metadata: {name: ccm}, spec: " + pod("tolerations: [{key: a}]") + "}"
	chart.Installed = must(chartvalues.ParseManifest(installed))
	wanted := change("ccm", pod("tolerations: [{key: a}]"), pod("tolerations: [{key: a}, {key: b}]"))
	if got := describe(chartvalues.Find(t.Context(), chart, wanted)); got != "the chart does not render tolerations as the release has it" {
		t.Errorf("got %s", got)
	}
}

func TestHelmDriftLeavesOutWhatIsRandom(t *testing.T) {
	chart := chartOf(t, "", "hostname: a{{ randAlpha 9 }}, subdomain: a")
	live := change("ccm", pod("hostname: b, subdomain: b"), pod("hostname: b, subdomain: b"))
	if got := fmt.Sprint(must(chart.Drift(t.Context(), live))); got != "[subdomain]" {
		t.Errorf("got %s", got)
	}
}
