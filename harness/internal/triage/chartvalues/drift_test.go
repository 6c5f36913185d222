package chartvalues_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

func TestDriftIsWhatAnUpgradeWouldRevert(t *testing.T) {
	const (
		secret  = "apiVersion: v1, kind: Secret, metadata: {name: a}"
		service = "apiVersion: v1, kind: Service, metadata: {name: a}"
		role    = "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}"
		binding = "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}"
		account = "apiVersion: v1, kind: ServiceAccount"
	)
	annotated := func(annotation string) string { return "metadata: {name: a, annotations: {" + annotation + "}}" }
	for name, test := range map[string]struct{ kind, written, actual, want string }{
		"a Secret as it is stored": {secret, "stringData: {a: b}", "data: {a: Yg==}, type: Opaque", ""},
		"a replaced credential":    {secret, "stringData: {a: b}", "data: {a: Yw==}", "data.a"},
		"a filled placeholder":     {secret, `stringData: {a: ""}`, "data: {a: Yw==}", "data.a"},
		"an added key":             {secret, "data: {a: Yg==}", "data: {a: Yg==, b: Yg==}", ""},

		"a port's defaults": {service, "spec: {ports: [{port: 1}]}",
			"spec: {ports: [{port: 1, targetPort: 1, protocol: TCP}], clusterIPs: [10.0.0.1]}", ""},
		"a named port's": {service, "spec: {ports: [{name: a, port: 1}]}", "spec: {ports: [{name: a, port: 1, targetPort: 1}]}", ""},
		"another port":   {service, "spec: {ports: [{port: 1}]}", "spec: {ports: [{port: 2, targetPort: 2}]}", "spec.ports"},

		"an added rule":    {role, "rules: [{verbs: [get]}]", "rules: [{verbs: [get]}, {verbs: [list]}]", "rules"},
		"an added verb":    {role, "rules: [{verbs: [get]}]", "rules: [{verbs: [get, list]}]", "rules"},
		"aggregated rules": {role, "rules: []", "rules: [{verbs: [get]}]", ""},
		"an added subject": {binding, "subjects: [{name: a}]", "subjects: [{name: a}, {name: b}]", "subjects[b].name"},
		"subjects of one name": {binding, "subjects: [{name: a, kind: User}, {name: a, kind: Group}]",
			"subjects: [{name: a, kind: User, apiGroup: x}, {name: a, kind: Group, apiGroup: x}]", ""},

		"an annotation": {account, annotated("hashicorp/role: a"), annotated("hashicorp/role: b"), "metadata.annotations.hashicorp/role"},
		"a checksum":    {account, annotated("config-hash: a"), annotated("config-hash: b"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := must(chartvalues.ParseManifest("# Source: a\n{" + test.kind + ", " + test.written + "}"))
			live := &unstructured.Unstructured{}
			must(0, yaml.Unmarshal([]byte("{"+test.kind+", "+test.actual+"}"), &live.Object))
			fields := must(manifest.Drift(chartvalues.Change{Object: manifest.Objects()[0].Ref, Before: live, After: live}))
			if got := strings.Join(fields, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
