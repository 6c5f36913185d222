package remedy_test

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

func systemPod(name, container string, args ...string) client.Object {
	spec := corev1.PodSpec{Containers: []corev1.Container{{Name: container, Command: append([]string{container}, args...)}}}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: name}, Spec: spec}
}

func allocator(name, cidr string) client.Object {
	return systemPod(name, "kube-controller-manager", "--allocate-node-cidrs=true", "--cluster-cidr="+cidr)
}

func systemConfig(name, key, content string) client.Object {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: name}, Data: map[string]string{key: content}}
}

func kubeadmConfig(cidr string) client.Object {
	return systemConfig("kubeadm-config", "ClusterConfiguration", "networking: {podSubnet: '"+cidr+"'}")
}

func proxyConfig(cidr string) client.Object {
	return systemConfig("kube-proxy", "config.conf", "clusterCIDR: '"+cidr+"'")
}

func rancherNode(program, args string) client.Object {
	annotations := map[string]string{program + ".io/node-args": args}
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "server", Annotations: annotations}}
}

func TestThePodRangeIsTheOneThatTheClusterRecords(t *testing.T) {
	const (
		v4, wider, other = "10.42.0.0/16", "10.0.0.0/8", "10.9.0.0/16"
		dual, dualNode   = v4 + ",fd00::/56", "10.42.1.0/24 fd00:0:0:1::/64"
		none             = " "
	)
	gives := func(cidr string) string { return "args: [--v=2, '--cluster-cidr=" + cidr + "']" }
	type records = []client.Object
	for title, test := range map[string]struct {
		records          records
		node, given      string
		before, want     string
		mayLackDualStack bool
	}{
		"the allocator's flag": {records: records{allocator("a", v4), allocator("b", v4)}, want: gives(v4)},
		"kubeadm":              {records: records{kubeadmConfig(v4), proxyConfig("")}, want: gives(v4)},
		"kube-proxy's file":    {records: records{proxyConfig(v4)}, want: gives(v4)},
		"kube-proxy's flag":    {records: records{systemPod("p", "kube-proxy", "--cluster-cidr", wider)}, want: gives(wider)},
		"k3s's default":        {records: records{rancherNode("k3s", `["server"]`)}, want: gives(v4)},
		"k3s's default for IPv6": {
			records: records{rancherNode("k3s", `["server"]`)}, node: "fd00:42:0:1::/64", want: gives("fd00:42::/56"),
		},
		"RKE2, twice": {
			records: records{rancherNode("rke2", `["server","--cluster-cidr","10.42.0.0/16","--cluster-cidr","fd00::/56"]`)},
			node:    dualNode,
			want:    gives(dual),
		},
		"k3s's argument for its allocator": {
			records: records{rancherNode("k3s", `["server","--kube-controller-manager-arg","cluster-cidr=10.0.0.0/8"]`)},
			want:    gives(wider),
		},
		"families in another order": {records: records{kubeadmConfig(dual), proxyConfig("fd00::/56," + v4)}, want: gives(dual)},
		"a stale record":            {records: records{allocator("a", v4), kubeadmConfig(wider)}, want: gives(v4)},
		"an empty flag":             {records: records{allocator("a", v4)}, before: "args: [--cluster-cidr=, --v=2]", want: gives(v4)},
		"flags in the command": {
			records: records{allocator("a", v4)},
			before:  "command: [/ccm]",
			want:    "command: [/ccm, --cluster-cidr=10.42.0.0/16]",
		},
		"a CCM that allocates": {
			records: records{kubeadmConfig(v4)},
			node:    none,
			before:  "args: [--allocate-node-cidrs]",
			want:    "args: [--allocate-node-cidrs, --cluster-cidr=10.42.0.0/16]",
		},
		"the operator's":            {records: records{allocator("a", v4)}, given: wider, want: gives(wider)},
		"the operator's one family": {node: dualNode, given: v4, want: gives(v4)},

		"no record": {want: "it needs --cluster-cidr CIDR, because the cluster does not record"},
		"an agent":  {records: records{rancherNode("k3s", `["agent","--node-name","server"]`)}, want: "does not record"},
		"records that disagree": {
			records: records{kubeadmConfig(v4), proxyConfig(wider)}, want: "while ConfigMap kube-system/kube-proxy has",
		},
		"allocators that disagree": {records: records{allocator("a", v4), allocator("b", wider)}, want: ", while "},
		"a node outside":           {records: records{allocator("a", other), kubeadmConfig(v4)}, want: "does not contain 10.42.1.0/24"},
		"a family that is missing": {records: records{allocator("a", v4)}, node: dualNode, want: "does not contain fd00:"},
		"nodes without a range":    {records: records{kubeadmConfig(v4)}, node: none, want: "no node has a pod range"},
		"a provider's own routes":  {records: records{allocator("a", dual)}, mayLackDualStack: true, want: "only one family"},
		"a wrong one given":        {given: other, want: "does not contain"},
		"a narrower one given":     {given: "10.42.1.0/25", want: "does not contain"},
		"another family given":     {given: "fd00::/56", want: "does not contain"},
		"every address given":      {given: "0.0.0.0/0", want: "every address"},
		"two of a family given":    {given: v4 + "," + other, want: "only one IPv4"},
		"no range given":           {given: "pods", want: "is not a range"},
		"a variable":               {given: v4, before: "args: ['--cluster-cidr=$(PODS)']", want: "script or variable"},
		"a launcher's shell":       {given: v4, before: "command: [tini, --, sh, -c, /ccm]", want: "in a script"},
	} {
		t.Run(title, func(t *testing.T) {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}
			node.Spec.PodCIDRs = strings.Fields(cmp.Or(test.node, "10.42.1.0/24"))
			api := fakeapi.New(append(test.records, node)...)
			detail := cause.Detail{MayLackDualStack: test.mayLackDualStack}
			before := cmp.Or(test.before, "args: [--v=2]")
			expectFix(t, api, cause.SetPodRange, detail, remedy.Inputs{ClusterCIDR: test.given}, before, test.want)
		})
	}
}

// refusingReads forbids one resource.
type refusingReads struct {
	*fakeapi.Server
	resource string
}

func (s refusingReads) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, s.resource) {
		return &http.Response{StatusCode: http.StatusForbidden, Body: io.NopCloser(strings.NewReader(""))}, nil
	}
	return s.Server.RoundTrip(r)
}

func TestAUserWhoMayNotReadTheRangeIsAskedForIt(t *testing.T) {
	for resource, want := range map[string]string{"configmaps": "may not read ConfigMap", "nodes": "may not list the nodes"} {
		api := fakeapi.New(kubeadmConfig("10.42.0.0/16"), deployment("containers: [{name: c, args: [--v=2]}]"))
		c := fakeapi.ClientOf(refusingReads{api, resource})
		_, err := plan(t, c, ccm, cause.SetPodRange, cause.Detail{}, remedy.Inputs{}).Choose("")
		expectError(t, err, want)
		must(plan(t, c, ccm, cause.SetPodRange, cause.Detail{}, remedy.Inputs{ClusterCIDR: "10.42.0.0/16"}).Choose(""))
	}
}

func TestCloudRoutesAreTurnedOffOnlyOnRequest(t *testing.T) {
	expectFix(t, fakeapi.New(), cause.DisableCloudRoutes, cause.Detail{}, remedy.Inputs{},
		"args: [--configure-cloud-routes, --v=2]", "args: [--v=2, --configure-cloud-routes=false]")

	s := fixtures.Load(t, "routes-not-configured.1", "--cluster-cidr=10.244.0.0/16", "--cluster-cidr=10.9.0.0/16")
	causes := diagnose.Run(s).Causes
	if best := must(must(remedy.Make(t.Context(), clusterOf(s), causes[0], remedy.Inputs{})).Choose("")); best.ID != cause.Manual {
		t.Errorf("the best fix is %s", best.ID)
	}
	if text := vettedText(t, s, causes); !strings.Contains(text, "repro fix --apply --cluster-cidr CIDR") {
		t.Errorf("the diagnosis does not ask for the range:\n%s", text)
	}
	checkOffers(t, s)
}

func TestTheRangeIsPassedOnlyWhereItIsWhatIsMissing(t *testing.T) {
	for title, test := range map[string]struct {
		renames   []string
		isOffered bool
	}{
		"no range":           {nil, true},
		"a wrong one":        {[]string{"--leader-elect=false", "--cluster-cidr=10.244/16"}, false},
		"one from elsewhere": {[]string{"invalid CIDR address: ", "invalid CIDR address: 10.244/16"}, false},
	} {
		found, _ := diagnose.Run(fixtures.Load(t, "routes-not-configured.1", test.renames...)).FirstError()
		isOffered := slices.ContainsFunc(found.Fixes, func(fix cause.Fix) bool { return fix.ID == cause.SetPodRange })
		if found.ID != diagnose.RoutesNotConfigured || isOffered != test.isOffered {
			t.Errorf("%s: got %s with %+v", title, found.ID, found.Fixes)
		}
	}
}
