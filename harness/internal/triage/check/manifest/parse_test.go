package manifest_test

import (
	"reflect"
	"strings"
	"testing"

	textunicode "golang.org/x/text/encoding/unicode"
	appsv1 "k8s.io/api/apps/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

const jsonPod = "{\n\t\"apiVersion\": \"v1\", \"kind\": \"Pod\",\n\t\"metadata\": {\"generateName\": \"p-\"},\n" +
	"\t\"spec\": {\"containers\": [\n\t\t{\"name\": \"yes\",\n\t\t\"image\": \"a\\/b\\ud83d\\ude00\"}]}\n}"

func TestLinesAreRightHoweverTheFileWasSaved(t *testing.T) {
	utf16 := func(order textunicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := textunicode.UTF16(order, textunicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"plain":    strings.Clone,
		"CRLF":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE": utf16(textunicode.LittleEndian),
		"UTF-16BE": utf16(textunicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			objects := parse(t, save("---\n# Nothing.\n---\n"+daemonSet+"---\n---\n"+account("a")))
			wantObjects(t, objects, "f:4 DaemonSet kube-system/ccm", "f:24 ServiceAccount kube-system/a")
			wantAt(t, objects[0], "f:21", inPod("containers", 0, "args", 1)...)
			wantAt(t, objects[0], "f:11", inPod("tolerations", 2, "key")...)
			wantAt(t, objects[0], "f:10", inPod("nodeSelector")...)
			wantAt(t, objects[0], "f:4", "status")

			objects = parse(t, save(jsonPod+jsonPod+"\n"))
			wantObjects(t, objects, "f:1 Pod kube-system/p-", "f:7 Pod kube-system/p-")
			wantAt(t, objects[1], "f:12", "spec", "containers", 0, "image")
		})
	}
}

func TestListsAreOpened(t *testing.T) {
	objects := parse(t, `apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: DeploymentList
  items:
  - metadata: {name: a}
    spec: {template: {spec: {containers: [{name: c}]}}}
- {apiVersion: v1, kind: List, items: null}
- {apiVersion: example.test/v1, kind: AllowList, metadata: {name: b}}
`)
	wantObjects(t, objects, "f:7 Deployment kube-system/a", "f:10 AllowList b")
	wantAt(t, objects[0], "f:8", inPod("containers")...)
	if typed := objects[0].Typed.(*appsv1.Deployment); typed.APIVersion != "apps/v1" || typed.Kind != "Deployment" {
		t.Errorf("the item has the type %v", typed.TypeMeta)
	}
}

func TestNamespacesAreFilledInWhereTheKindHasOne(t *testing.T) {
	objects, err := manifest.Parse("f", []byte(edit("spec:", "novel: 1\nspec:")+`---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ccm, namespace: stray}}
---
{apiVersion: apps.example.test/v1, kind: DaemonSet, metadata: {name: ccm, namespace: mine}}
---
{apiVersion: v1, kind: Thing, metadata: {name: ccm}}
`), "mine")
	if err != nil {
		t.Fatal(err)
	}
	wantObjects(t, objects, "f:1 DaemonSet mine/ccm", "f:21 ClusterRole ccm", "f:23 DaemonSet mine/ccm", "f:25 Thing ccm")
	raw := objects[0].Raw()
	if objects[0].Typed.(*appsv1.DaemonSet).Namespace != "mine" || raw.GetNamespace() != "mine" || raw.Object["novel"] == nil {
		t.Errorf("got %v", objects[0].Raw())
	}
	if objects[2].Typed != nil || objects[3].Raw().GetNamespace() != "" {
		t.Errorf("custom resources were changed: %v", objects[2:])
	}
}

func TestValuesAreThoseThatKubectlSends(t *testing.T) {
	const content = `apiVersion: example.test/v1
kind: Thing
metadata: {name: a}
truths: [yes, No, on, OFF, y, true, "yes", 'on', !!str no, yEs]
numbers: [0644, 0o644, 0x1f, 1_000, 1.0, 1.5, 1e3, 089, -0b11, +1, 12:30, 1.20.0, 18446744073709551615]
others: [2024-01-02, 2024-01-02T03:04:05Z, ~, null, "", !!binary aGk=, !custom text]
keys: {on: a, 1: b, 010: c}
text: >
  folded
    indented
  yes
one: &one {a: 1, b: 1}
two: &two {b: 2, c: 2}
merged:
  <<: [*one, *two]
  c: 3
early: {a: 0, <<: *one}
twice: {a: true, b: [1], a: yes, b: [1]}
`
	encoded, err := kubeyaml.YAMLToJSON([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	var want map[string]any
	if err := kubejson.Unmarshal(encoded, &want); err != nil {
		t.Fatal(err)
	}
	got := parse(t, content)[0]
	if !reflect.DeepEqual(got.Raw().Object, want) {
		t.Errorf("got\n%#v\nwant\n%#v", got.Raw().Object, want)
	}
	wantAt(t, got, "f:12", "merged", "b")
	wantAt(t, got, "f:16", "merged", "c")
}

func TestBracesInOrdinaryTextAreNoTemplate(t *testing.T) {
	wantObjects(t, parse(t, "# {{ .note }}\n"+edit("--v=2", `echo "{{ .x }}"`)+`---
apiVersion: v1
kind: ConfigMap
metadata: {name: a, annotations: {summary: "{{ $labels.node }}"}}
data:
  file: |
    {% if x %}
    image: {{ .x }}
`), "f:2 DaemonSet kube-system/ccm", "f:21 ConfigMap kube-system/a")
}

func aliasBomb() string {
	bomb := account("a") + "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for level := 'b'; level <= 'm'; level++ {
		bomb += string(level) + ": &" + string(level) + " [" + strings.Repeat("*"+string(level-1)+", ", 9) + "]\n"
	}
	return bomb
}

func TestMistakesHaveTheirLineAndANextStep(t *testing.T) {
	const template, image = ": this is an unrendered template…render it", "example.test/ccm:1"
	for name, test := range map[string]struct{ content, want string }{
		"nothing":         {"# Nothing.\n", "f: there is no Kubernetes object"},
		"indentation":     {edit("          args:", "         args:"), "f:16: not valid YAML…indentation"},
		"tab":             {edit("  name: ccm", "\tname: ccm"), "f:4: not valid YAML…tabs"},
		"open quote":      {edit(image, `"`+image), "f:15: not valid YAML"},
		"first line":      {"a: b: c\n", "f:1: not valid YAML"},
		"unknown anchor":  {edit("second", "*second"), "f:11: not valid YAML…quote"},
		"beside a script": {account("a") + "x: |\n  {{ .x }}\ny: @\n", "f:7: not valid YAML"},
		"JSON":            {strings.Replace(jsonPod, `"yes",`, `"yes"`, 1), "f:6: not valid JSON"},
		"cut JSON":        {jsonPod + "\n{\n", "f:8: not valid JSON"},
		"JSON key twice":  {strings.Replace(jsonPod, `"image"`, `"name"`, 1), `f:6: the key "name" is repeated`},
		"key twice":       {daemonSet + "      tolerations: []\n", `f:19: the key "tolerations" is repeated`},
		"no separator":    {account("a") + account("b"), "f:5: …---"},
		"number for text": {
			edit("--leader-elect", "10"),
			"f:18: spec.template.spec.containers[0].args[1]: want text, found 10; put the value in quotes",
		},
		"boolean for text": {edit("second", "yes"), "f:11: …want text, found yes"},
		"text for boolean": {daemonSet + "      hostNetwork: \"true\"\n", "f:19: …want true or false…without quotes"},
		"mapping for list": {daemonSet + "      volumes: {name: a}\n", "f:19: …want a list, found a mapping"},
		"quantity": {
			daemonSet + "          resources:\n            limits:\n              cpu: lots\n",
			"f:21: …limits.cpu: quantities",
		},
		"no containers":     {edit("containers", "container"), "f:7: DaemonSet kube-system/ccm has no containers"},
		"removed version":   {edit("apps/v1", "extensions/v1beta1"), "f:1: extensions/v1beta1 DaemonSet was removed…apps/v1"},
		"wrong group":       {edit("apps/v1", "v1"), "f:1: v1 has no DaemonSet…apps/v1"},
		"misspelt kind":     {edit("DaemonSet", "Daemonset"), "f:2: …kind: DaemonSet"},
		"typo in kind":      {edit("DaemonSet", "DeamonSet"), "f:2: …kind: DaemonSet"},
		"cut kind":          {edit("DaemonSet", "Daem"), `f:2: apps/v1 has no kind "Daem"`},
		"damaged item":      {"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: S@@@@t}\n", "f:4: v1 has no kind"},
		"placeholder":       {"{apiVersion: v1, kind: Secret, data: {password: <yours>}}", "f:1: data.password is not base64"},
		"fence":             {"```yaml\n" + daemonSet + "```\n", "f:1: not valid YAML…Markdown"},
		"hard space":        {edit("kind: ", "kind:\u00a0"), "f:2: not valid YAML…non-breaking"},
		"word for number":   {daemonSet + "      priority: 'high'\n", "f:19: …want a whole number…correct the value"},
		"no name":           {edit("name: ccm", "labels: {}"), "f:3: this DaemonSet has no name"},
		"no kind":           {edit("kind: DaemonSet\n", ""), "f:1: this object has no kind"},
		"no object":         {account("a") + "---\nreplicas: 1\n", "f:6: this is not a Kubernetes object"},
		"loose text":        {"404: Not Found", "f:1: this is not a Kubernetes object"},
		"bare action":       {edit(image, "{{ .Values.image }}"), "f:15" + template},
		"quoted action":     {edit(image, `"{{ .x }}"`), "f:15" + template},
		"action in image":   {edit(image, "ccm:{{ tag }}"), "f:15" + template},
		"action in name":    {edit("name: ccm", `name: "{{ .x }}"`), "f:4" + template},
		"nested quotes":     {edit("name: ccm", `name: "{{ include "x" . }}"`), "f:4" + template},
		"action for number": {daemonSet + "      priority: '{{ p }}'\n", "f:19" + template},
		"condition":         {"# A note.\n{{ if .Values.on }}\n" + daemonSet + "{{ end }}\n", "f:2" + template},
		"Jinja":             {edit("      containers:", "{% if x %}\n      containers:"), "f:13" + template},
		"binary":            {"\x7fELF\x02\x00\x00", "f: this is binary data"},
		"Latin-1":           {account("a") + "# caf\xe9\n", "f:5: this line is not UTF-8"},
		"alias bomb":        {aliasBomb(), "f:11: the aliases…expand"},
		"endless alias":     {account("a") + "x: &x {<<: *x}\n", "f:5: the alias *x is inside its own anchor"},
		"huge":              {strings.Repeat("#", 33<<20), "f: larger than 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := manifest.Parse("f", []byte(test.content), "")
			wantError(t, err, test.want)
		})
	}
}

func FuzzParse(f *testing.F) {
	const list = "apiVersion: v1\nkind: PodList\nitems: [&a {metadata: {name: a}}, *a]\n"
	for _, seed := range []string{daemonSet, jsonPod, aliasBomb(), list} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		objects, err := manifest.Parse("f", content, "")
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error names no file: %v", err)
		}
		for _, o := range objects {
			if o.Locate(inPod("containers", 0)...).Line < 1 || o.Raw().DeepCopy().GetKind() != o.Ref.Kind {
				t.Errorf("%s has no line, or another kind", o.Ref)
			}
		}
	})
}
