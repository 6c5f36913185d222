package profilefile_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profilefile"
)

const workingNodes = `apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: w
    labels: {pool: a, topology.kubernetes.io/zone: z, node.kubernetes.io/instance-type: big, instance.example.com/spot: "true"}
  spec:
    providerID: acme://w
    taints:
    - {key: dedicated, value: gpu, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule}
    - {key: node.cloudprovider.kubernetes.io/shutdown, effect: NoSchedule}
    - {key: ToBeDeletedByClusterAutoscaler, value: "17", effect: NoSchedule}
  status:
    allocatable: {cpu: 500m, memory: 1Gi}
- apiVersion: v1
  kind: Node
  metadata:
    name: c
    annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.2, cluster.x-k8s.io/machine: c}
    labels: {node-role.kubernetes.io/control-plane: ""}
  spec: {providerID: acme://c}
  status:
    nodeInfo: {kubeletVersion: v1.34.1}
- apiVersion: v1
  kind: Node
  metadata: {name: windows, labels: {kubernetes.io/os: windows}}
  status: {}
- apiVersion: v1
  kind: Node
  metadata: {name: virtual, labels: {type: virtual-kubelet}}
  status: {}
kind: List
`

func load(t *testing.T, text string) (profile.Profile, error) {
	return profilefile.Load(t.Context(), "-", strings.NewReader(text))
}

// describe has a line for each node.
func describe(t *testing.T, text string) string {
	t.Helper()
	p, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	var lines string
	for _, node := range p.Nodes {
		var taints []string
		for _, taint := range node.Taints {
			taints = append(taints, taint.ToString())
		}
		labels := slices.Sorted(maps.Keys(node.Labels))
		lines += fmt.Sprintln(node.Name, node.Role, labels, taints, node.HasNodeIP, node.Minimum.Cpu(), len(node.Ports))
	}
	return lines
}

// savedForms gives a text as people save it.
func savedForms(t *testing.T, text string) map[string]string {
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"YAML":            text,
		"JSON":            string(asJSON),
		"PowerShell":      wide,
		"with separators": "---\n---\n" + text + "---\n",
		"in a fence":      "```yaml\n" + text + "```\n",
	}
}

func TestWorkingNodesBecomeFreshOnes(t *testing.T) {
	const want = "c control-plane [node-role.kubernetes.io/control-plane] [] true 2 10\n" +
		"w worker [pool] [dedicated=gpu:NoSchedule node.cluster.x-k8s.io/uninitialized:NoSchedule] false 500m 4\n"
	forms := savedForms(t, workingNodes)
	forms["under its command"] = "$ kubectl get nodes -o yaml\n" + workingNodes
	const others = "items:\n# Not nodes.\n- {apiVersion: v1, kind: LimitRange}\n- {apiVersion: example.test/v1, kind: Pool}\n"
	forms["among other kinds"] = strings.Replace(workingNodes, "items:\n", others, 1)
	for form, text := range forms {
		if got := describe(t, text); got != want {
			t.Errorf("%s: got\n%swant\n%s", form, got, want)
		}
	}
}

func TestTheDistributionGivesWhatNodesDoNotShow(t *testing.T) {
	p, err := load(t, strings.Replace(workingNodes, "v1.34.1", "v1.34.1+k3s1", 1))
	if err != nil {
		t.Fatal(err)
	}
	server, agent := p.Nodes[0], p.Nodes[1]
	if server.Ports[6443] != "k3s supervisor" || len(agent.Taints) != 1 || agent.HasNodeIP {
		t.Errorf("got %+v", p.Nodes)
	}
}

func TestTheProfileInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../../../../docs/profiles.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(page))[1]
	const want = "control-plane control-plane [node-role.kubernetes.io/control-plane node-role.kubernetes.io/etcd] " +
		"[node-role.kubernetes.io/control-plane:NoSchedule node-role.kubernetes.io/etcd:NoExecute] true 2 1\n" +
		"worker worker [] [] true 0 0\n"
	for form, text := range savedForms(t, example) {
		if got := describe(t, text); got != want {
			t.Errorf("%s: got\n%swant\n%s", form, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const head = "apiVersion: ccm-repro/profile/v1\n"
	worker := func(fields string) string { return head + "nodes:\n- {role: worker, " + fields + "}\n" }
	for _, c := range []struct{ text, says string }{
		{"", "it is empty"},
		{"apiVersion: v1\nitems: []\nkind: List\n", "it has no nodes"},
		{"NAME   STATUS   ROLES    AGE   VERSION\nn1     Ready    <none>   1d    v1.34.1\n", "does not show the nodes' taints"},
		{strings.TrimSuffix(workingNodes, "kind: List\n"), "truncated"},
		{strings.Replace(workingNodes, "  kind: Node\n", "", 1), "whose kind is missing or misspelt"},
		{strings.Replace(workingNodes, "kind: Node", "kind: Nod", 1), "whose kind is missing or misspelt"},
		{"apiVersion: v1\nkind: Node\nmetadata: {name: w, labels: {kubernetes.io/os: windows}}\nstatus: {}\n", "only Windows"},
		{"nodes: [{role: worker}]", "write apiVersion: ccm-repro/profile/v1"},
		{head, "it has no nodes"},
		{head + "nodes: [", "not valid YAML"},
		{worker("") + "---\n" + worker(""), ":5: a second document"},
		{worker("") + "podSecurity: strict", "write privileged, baseline or restricted"},
		{worker("") + "- {role: worker}", "give each a name of its own"},
		{worker("") + "- {role: master}", `nodes[1].role is "master"`},
		{worker("taint: []"), `:3: there is no field "taint" here: did you mean taints`},
		{worker("taints: ['a=b:NoSchedule']"), ":3: want a taint such as"},
		{worker("taints: [{key: a}]"), "nodes[0].taints[0].effect"},
		{worker("labels: {a b: c}"), `"a b" is not a name`},
		{worker("minimum: {memory: 4GB}"), `minimum.memory is "4GB"`},
		{worker("ports: {70000: x}"), "from 1 to 65535"},
		{worker("") + strings.Repeat("#\n", 1<<20), "past the limit of 1 MiB"},
	} {
		if _, err := load(t, c.text); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.80q: got %v, want %q", c.text, err, c.says)
		}
	}
}
