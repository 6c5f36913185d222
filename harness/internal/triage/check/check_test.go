package check_test

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

const (
	anywhere = "hostNetwork: true, tolerations: [{operator: Exists}]"
	cloud    = "{key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}"
	notReady = "{key: node.kubernetes.io/not-ready, operator: Exists}"
)

func workload(kind, name, pod, container string) string {
	if !strings.Contains(container, "image:") {
		container = "image: example/controller:v1, " + container
	}
	spec := fmt.Sprintf("{%s, containers: [{name: main, %s}]}", pod, container)
	return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {template: {spec: %s}}}\n", kind, name, spec)
}

// ccm names its provider, unless the container has a command of its own.
func ccm(pod, container string) string {
	if !strings.Contains(container, "command:") {
		container = "command: [ccm, --cloud-provider=acme], " + container
	}
	return workload("Deployment", "acme-ccm", pod, container)
}

func summarise(t *testing.T, text string, options check.Options) string {
	t.Helper()
	objects, err := manifest.Parse("in.yaml", []byte(text), "kube-system")
	if err != nil {
		t.Fatal(err)
	}
	verdict := verdictOn(t, objects, options)
	summary := string(verdict.Status)
	for _, c := range verdict.Causes {
		summary += " " + strings.TrimPrefix(string(c.Severity)+":"+string(c.ID), "error:")
	}
	for _, note := range verdict.Notes {
		if note.ID != diagnose.RBACDenied {
			summary += " note:" + string(note.ID)
		}
	}
	return summary
}

func named(name string) check.Options {
	p, _ := profile.Named(name)
	return check.Options{Profile: p}
}

func TestVerdicts(t *testing.T) {
	const (
		onHost      = "hostNetwork: true, "
		onNewWorker = onHost + "tolerations: [" + cloud + ", " + notReady + "]"
		helmTest    = "---\n{apiVersion: v1, kind: Pod, metadata: {name: test-ccm, annotations: {helm.sh/hook: test}}, " +
			"spec: {containers: [{name: t, image: t}]}}"
	)
	kubeVIP := workload("Deployment", "kube-vip-cloud-provider", "dnsPolicy: ClusterFirst", "")
	nodeOff := ccm(onHost+"tolerations: [{key: node-role.kubernetes.io/control-plane}]", "args: ['--controllers=*,-cloud-node']")
	manager := workload("DaemonSet", "cloud-node-manager", anywhere, "")
	secretKey := ccm(anywhere, "env: [{name: T, valueFrom: {secretKeyRef: {name: s, key: token}}}]")
	barePod := func(flag string) string {
		return "---\n{apiVersion: v1, kind: Pod, metadata: {name: acme-ccm}, spec: {hostNetwork: true, " +
			"containers: [{name: c, image: c, args: [--cloud-provider=acme, " + flag + "]}]}}"
	}
	spread := func(key, otherwise string) string {
		constraint := "{maxSkew: 1, topologyKey: " + key + ", whenUnsatisfiable: " + otherwise + "}"
		return ccm(anywhere+", topologySpreadConstraints: ["+constraint+"]", "")
	}
	inOwnNamespace := strings.Replace(ccm(anywhere, ""), "name: acme-ccm", "name: acme-ccm, namespace: cloud", 1)
	for _, c := range []struct{ name, profile, text, want string }{
		{"sound", "kubeadm", ccm(anywhere, ""), "healthy"},
		{
			"an empty role label", "k3s",
			ccm(anywhere+", nodeSelector: {node-role.kubernetes.io/control-plane: ''}", ""),
			"broken node-selector-mismatch",
		},
		{
			"a toleration behind a selector", "kubeadm",
			ccm(onHost+"tolerations: ["+notReady+"], nodeSelector: {node-role.kubernetes.io/master: ''}", ""),
			"broken node-selector-mismatch missing-toleration",
		},
		{"only a worker", "kubeadm", ccm(onNewWorker, ""), "healthy warning:missing-toleration"},
		{"an untainted server", "rke2", ccm(onNewWorker, ""), "healthy"},
		{"arm64 nodes", "kubeadm", ccm(anywhere+", nodeSelector: {kubernetes.io/arch: arm64}", ""), "healthy"},
		{"the pod network", "kubeadm", ccm("tolerations: [{operator: Exists}]", ""), "healthy warning:dns-deadlock note:cni-not-ready"},
		{"DNS that tolerates the taint", "talos", ccm("tolerations: [{operator: Exists}]", ""), "healthy note:cni-not-ready"},
		{"a node manager", "kubeadm", nodeOff + manager, "healthy"},
		{
			"its Windows twin", "kubeadm",
			nodeOff + manager + workload("DaemonSet", "cloud-node-manager-windows", "nodeSelector: {kubernetes.io/os: windows}", ""),
			"healthy",
		},
		{
			"a node manager that misses a node", "kubeadm",
			nodeOff + workload("DaemonSet", "cloud-node-manager", onNewWorker, ""),
			"broken missing-toleration",
		},
		{"load balancers alone", "kubeadm", kubeVIP, "inconclusive"},
		{"load balancers beside a CCM", "kubeadm", ccm(anywhere, "") + kubeVIP, "healthy"},
		{
			"a namesake", "kubeadm",
			ccm(anywhere, "args: [--controllers=service]") + workload("Deployment", "acme-ccm-metrics", anywhere, "image: nginx"),
			"broken node-controller-disabled",
		},
		{"a chart's test", "kubeadm", ccm(anywhere, "") + helmTest, "healthy"},
		{
			"another framework", "kubeadm",
			ccm(anywhere, "args: [--controllers=node, --metrics-bind-addr=0], livenessProbe: {httpGet: {port: 10258}}"),
			"healthy",
		},
		{
			"a probe that was left behind", "kubeadm",
			ccm(anywhere, "args: [--secure-port=10268], livenessProbe: {httpGet: {port: 10258, scheme: HTTPS}}"),
			"broken probe-misconfigured",
		},
		{
			"a script's other commands", "kubeadm",
			ccm(anywhere, `command: [sh, -c, "curl --port 80\n# --controllers=service\n`+
				`exec ccm --cloud-provider=a --controllers=*; echo"]`),
			"healthy",
		},
		{"an application", "kubeadm", workload("Deployment", "shop", "dnsPolicy: ClusterFirst", ""), "inconclusive"},
		{
			"no replicas", "kubeadm",
			strings.Replace(ccm(anywhere, ""), "spec: {template", "spec: {replicas: 0, template", 1),
			"broken ccm-not-installed",
		},
		{"an absent Secret", "kubeadm", secretKey, "healthy note:config-object-missing"},
		{
			"a Secret with another key", "kubeadm",
			secretKey + "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {other: x}}",
			"broken config-object-missing",
		},
		{"the kubelet's provider", "kubeadm", ccm(anywhere, "args: [--cloud-provider=external]"), "broken unknown-cloud-provider"},
		{"an empty provider", "kubeadm", ccm(anywhere, "args: [--cloud-provider=]"), "broken unknown-cloud-provider"},
		{"no provider, and a config", "kubeadm", ccm(anywhere, "command: [ccm, --cloud-config=/in-the-image]"), "healthy"},
		{"no provider", "kubeadm", ccm(anywhere, "command: [ccm]"), "healthy warning:unknown-cloud-provider"},
		{
			"no provider, and a Secret's key in a variable", "kubeadm",
			ccm(anywhere, "command: [ccm], env: [{name: T, valueFrom: {secretKeyRef: {name: s, key: t, optional: true}}}]"),
			"healthy warning:unknown-cloud-provider",
		},
		{
			"no provider, and other flags and variables", "kubeadm",
			ccm(anywhere, "command: [ccm, --v=2], env: [{name: HOST, value: localhost}]"),
			"healthy warning:unknown-cloud-provider",
		},
		{
			"an HTTP probe beside an insecure port's flag", "kubeadm",
			ccm(anywhere, "args: [--address=127.0.0.1], livenessProbe: {httpGet: {port: 10258}}"),
			"healthy warning:probe-misconfigured note:unknown-flag",
		},
		{
			"an HTTP probe, and the insecure port off", "kubeadm",
			ccm(anywhere, "args: [--port=0], livenessProbe: {httpGet: {port: 10258}}"),
			"broken probe-misconfigured note:unknown-flag",
		},
		{"a pod that may be static", "kubeadm", barePod("--kubeconfig=/k"), "healthy warning:missing-toleration note:cni-not-ready"},
		{"a pod that needs its account", "kubeadm", barePod("--v=2"), "broken missing-toleration note:cni-not-ready"},
		{"a spread over zones", "kubeadm", spread("topology.kubernetes.io/zone", "DoNotSchedule"), "broken node-selector-mismatch"},
		{"a wish for such a spread", "kubeadm", spread("topology.kubernetes.io/zone", "ScheduleAnyway"), "healthy"},
		{"a spread over hosts", "kubeadm", spread("kubernetes.io/hostname", "DoNotSchedule"), "healthy"},
		{
			"a lock of unknown age", "kubeadm",
			ccm(anywhere, "args: [--leader-elect-resource-lock=endpoints]"),
			"healthy note:invalid-flag-value",
		},
		{"the scheduler's port", "kubeadm", ccm(anywhere, "args: [--secure-port=10259]"), "healthy warning:port-in-use"},
		{"routes without a range", "kubeadm", ccm(anywhere, "args: [--configure-cloud-routes]"), "healthy warning:routes-not-configured"},
		{"a flag of unknown age", "kubeadm", ccm(anywhere, "image: example/ccm:v1.34.0, args: [--port=0]"), "healthy note:unknown-flag"},
		{
			"a namespace on Talos", "talos",
			inOwnNamespace + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: cloud}}",
			"broken admission-rejected",
		},
		{"a namespace out of sight", "talos", inOwnNamespace, "healthy warning:admission-rejected note:admission-rejected"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := summarise(t, c.text, named(c.profile)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestLibraryVersionDecides(t *testing.T) {
	const script = "wait --address=x; exec ccm --cloud-provider=acme --port 0 --own-flag " +
		"--feature-gates=Own=true,CloudDualStackNodeIPs=true"
	text := ccm(anywhere, "command: [sh, -c, '"+script+"']")
	for version, want := range map[string]string{
		"v0.23": "broken unknown-feature-gate", "v0.28": "broken unknown-flag", "1.34.1": "broken unknown-flag unknown-feature-gate",
	} {
		options := named("kubeadm")
		if err := options.Library.Set(version); err != nil {
			t.Fatal(err)
		}
		if got := summarise(t, text, options); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestLibraryVersionDecidesOnValues(t *testing.T) {
	const lock, refused = "--leader-elect-resource-lock", "broken invalid-flag-value"
	for _, c := range []struct{ version, args, want string }{
		{"v0.26", lock + "=configmapsleases", "healthy"},
		{"v0.27", lock + "=configmapsleases", refused},
		{"v0.36", lock + ", configmapsleases, --leader-elect", refused},
		{"v0.36", lock + "=configmapsleases, --leader-elect=false", "healthy"},
		{"v0.36", lock + "=leases", "healthy"},
		{"v0.36", lock + "=$(LOCK)", "healthy"},
		{"v0.27", "'--controllers=*,-node-route-controller'", refused},
		{"v0.28", "'--controllers=*,-node-route-controller'", "healthy"},
		{"v0.27", "'--controllers=*,-route,own'", "healthy"},
		{"v0.36", "--leader-elect, 'false'", refused},
		{"v0.36", "--own-switch, 'false', --v, '1'", "healthy"},
		{"v0.36", "--feature-gates=Own", refused},
		{"v0.36", "--feature-gates=Own=yes", refused},
		{"v0.36", "--feature-gates=, --feature-gates=$(GATES), --feature-gates=Own=true", "healthy"},
	} {
		options := named("kubeadm")
		if err := options.Library.Set(c.version); err != nil {
			t.Fatal(err)
		}
		if got := summarise(t, ccm(anywhere, "args: ["+c.args+"]"), options); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.args, c.version, got, c.want)
		}
	}
}

func TestImages(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository := strings.TrimPrefix(server.URL, "http://") + "/acme/controller"
	for tag, architecture := range map[string]string{"v1.2.3": "amd64", "v1.3.0": "arm64"} {
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture})
		if err == nil {
			err = crane.Push(image, repository+":"+tag, crane.WithContext(t.Context()))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		tag           string
		architectures []string
		want          string
	}{
		{"v1.2.3", nil, "healthy warning:image-wrong-architecture"},
		{"v1.2.3", []string{"amd64"}, "healthy"},
		{"v1.2.3", []string{"amd64", "arm64"}, "broken image-wrong-architecture"},
		{"v1.3.0", nil, "broken image-wrong-architecture"},
		{"release-v1.2", nil, "broken image-not-found"},
	} {
		options := named("kubeadm")
		options.CheckImages = true
		options.Architectures = c.architectures
		text := ccm(anywhere, "image: '"+repository+":"+c.tag+"'")
		if got := summarise(t, text, options); got != c.want {
			t.Errorf("%s on %v: got %q, want %q", c.tag, c.architectures, got, c.want)
		}
		objects, _ := manifest.Parse("in.yaml", []byte(text), "kube-system")
		first, _ := verdictOn(t, objects, options).FirstError()
		if first.ID == diagnose.ImageNotFound && !strings.Contains(string(first.Patch), repository+":v1.2.3") {
			t.Errorf("the patch names no tag that the registry lists: %s", first.Patch)
		}
	}
}

func TestASelectorPatchSuitsEveryProfile(t *testing.T) {
	text := ccm(anywhere+", nodeSelector: {node-role.kubernetes.io/control-plane: ''}", "")
	objects, err := manifest.Parse("in.yaml", []byte(text), "kube-system")
	if err != nil {
		t.Fatal(err)
	}
	causes := verdictOn(t, objects, named("k3s")).Causes
	if len(causes) != 1 || strings.Contains(string(causes[0].Patch), "namespace") {
		t.Fatalf("want one patch that, like its object, names no namespace: %+v", causes)
	}
	for _, name := range profile.Names() {
		if left := verdictOn(t, patched(t, objects, causes), named(name)).Causes; len(left) > 0 {
			t.Errorf("on %s: %+v", name, left)
		}
	}
}
