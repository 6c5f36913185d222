package assert_test

import (
	"errors"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func parseChecks(t *testing.T, texts ...string) []scenario.Check {
	t.Helper()
	checks := make([]scenario.Check, len(texts))
	for i, text := range texts {
		must(t, yaml.Unmarshal([]byte(text), &checks[i]))
	}
	return checks
}

// A symptomTest edits a healthy cluster. The check then passes and reports seen, or fails with an error that contains failure.
type symptomTest struct {
	name          string
	edit          func(*cluster)
	seen, failure string
}

func runSymptomTests(t *testing.T, check string, tests []symptomTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := healthyCluster()
			if test.edit != nil {
				test.edit(c)
			}
			seen, err := c.checker(t).All(t.Context(), parseChecks(t, check))
			expectFailure(t, err, test.failure)
			if err == nil && !slices.Equal(seen, []string{test.seen}) {
				t.Errorf("it saw %q, want %q", seen, test.seen)
			}
		})
	}
}

func TestTaintedNodesIsAnExactCount(t *testing.T) {
	taintBoth := func(c *cluster) {
		taint(c.node1, uninitialized)
		taint(c.node2, uninitialized)
	}
	runSymptomTests(t, "taintedNodes: 1", []symptomTest{
		{name: "one", edit: func(c *cluster) { taint(c.node2, uninitialized) }, seen: "1 of 2 nodes are tainted"},
		{name: "none", failure: "0 of 2 nodes are tainted, not 1"},
		{name: "too many", edit: taintBoth, failure: "2 of 2 nodes are tainted, not 1"},
		{name: "another taint", edit: func(c *cluster) { taint(c.node2, corev1.TaintNodeNotReady) }, failure: "0 of 2"},
	})
	runSymptomTests(t, "taintedNodes: 0", []symptomTest{
		{name: "none wanted", seen: "0 of 2 nodes are tainted"},
		{name: "the API is down", edit: func(c *cluster) { c.apiDown = true }, failure: "error on the server"},
	})
}

func TestPendingPodsIsALeastCountOfUnscheduledPods(t *testing.T) {
	withPods := func(phase corev1.PodPhase, node string, names ...string) func(*cluster) {
		return func(c *cluster) {
			for _, name := range names {
				pod := readyPod(name)
				pod.Namespace = name
				pod.Spec.NodeName = node
				pod.Status = corev1.PodStatus{Phase: phase}
				c.add(pod)
			}
		}
	}
	runSymptomTests(t, "pendingPods: 2", []symptomTest{
		{name: "as many", edit: withPods("Pending", "", "a", "b"), seen: "2 pods are Pending with no node"},
		{name: "more", edit: withPods("Pending", "", "a", "b", "c"), seen: "3 pods are Pending with no node"},
		{name: "one too few", edit: withPods("Pending", "", "a"), failure: "1 pods are Pending with no node, not 2"},
		{name: "scheduled", edit: withPods("Pending", "node-1", "a", "b"), failure: "0 pods are Pending"},
		{name: "failed", edit: withPods("Failed", "", "a", "b"), failure: "0 pods are Pending"},
	})
}

func TestAnEventHasToBeAboutTheWorkload(t *testing.T) {
	event := func(kind, name string, edits ...func(*corev1.Event)) func(*cluster) {
		e := &corev1.Event{
			ObjectMeta:     named("event"),
			InvolvedObject: corev1.ObjectReference{Kind: kind, Name: name, UID: types.UID("uid-" + name)},
			Source:         corev1.EventSource{Component: "kubelet"},
			Reason:         "FailedMount",
			Message:        "it is not a file",
		}
		for _, edit := range edits {
			edit(e)
		}
		return func(c *cluster) { c.add(e) }
	}
	otherReason := func(e *corev1.Event) { e.Reason = "Failed" }
	otherMessage := func(e *corev1.Event) { e.Message = "it timed out" }
	otherNamespace := func(e *corev1.Event) { e.Namespace = "default" }
	earlierPod := func(e *corev1.Event) { e.InvolvedObject.UID = "earlier" }
	newerAPI := func(e *corev1.Event) {
		e.Source.Component = ""
		e.ReportingController = "scheduler"
	}
	const (
		seen = "kubelet: it is not a file"
		none = `Deployment kube-system/ccm has no FailedMount event with "not a file"; its last event: none`
	)
	runSymptomTests(t, "event: {of: Deployment kube-system/ccm, reason: FailedMount, contains: not a file}", []symptomTest{
		{name: "itself", edit: event("Deployment", "ccm"), seen: seen},
		{name: "its ReplicaSet", edit: event("ReplicaSet", "ccm-5d7"), seen: seen},
		{name: "its pod", edit: event("Pod", "ccm-5d7-a"), seen: seen},
		{name: "from the newer API", edit: event("Pod", "ccm-5d7-a", newerAPI), seen: "scheduler: it is not a file"},
		{name: "no event", failure: none},
		{name: "another pod", edit: event("Pod", "bare"), failure: none},
		{name: "an earlier pod of that name", edit: event("Pod", "ccm-5d7-a", earlierPod), failure: none},
		{name: "another Deployment", edit: event("Deployment", "coredns"), failure: none},
		{name: "the ReplicaSet of a longer name", edit: event("ReplicaSet", "ccm-webhook-5d7"), failure: none},
		{name: "another kind of that name", edit: event("Service", "ccm"), failure: none},
		{name: "another namespace", edit: event("Deployment", "ccm", otherNamespace), failure: none},
		{name: "another reason", edit: event("Deployment", "ccm", otherReason), failure: "its last event: " + seen},
		{name: "another message", edit: event("Deployment", "ccm", otherMessage), failure: "its last event: kubelet: it timed out"},
		{name: "no workload", edit: func(c *cluster) { c.remove(c.ccm) }, failure: `"ccm" not found`},
	})
}

func TestALogLineHasToComeFromTheWorkloadsPods(t *testing.T) {
	logged := func(key, text string) func(*cluster) {
		return func(c *cluster) { c.logs[key] = text }
	}
	const text = "starting\nError: unknown flag: --port\nexiting\n"
	runSymptomTests(t, "log: {of: Deployment kube-system/ccm, contains: unknown flag}", []symptomTest{
		{name: "the current run", edit: logged("ccm-5d7-a/main", text), seen: "main: Error: unknown flag: --port"},
		{name: "the previous run", edit: logged("ccm-5d7-a/main/previous", text), seen: "main: Error: unknown flag: --port"},
		{name: "a second container", edit: logged("ccm-5d7-a/sidecar", text), seen: "sidecar: Error: unknown flag: --port"},
		{name: "other lines", edit: logged("ccm-5d7-a/main", "unknown\nflag\n"), failure: `logged "unknown flag"; its last line: flag`},
		{name: "another pod", edit: logged("bare/main", text), failure: "its last line: none"},
	})
	runSymptomTests(t, "log: {of: Deployment kube-system/ccm, contains: waiting to start}", []symptomTest{
		{name: "the API's error is not a log line", failure: "its last line: none"},
	})
}

func TestAFieldHasToMatchAsAWhole(t *testing.T) {
	withID := func(id string) func(*cluster) {
		return func(c *cluster) { c.node1.Spec.ProviderID = id }
	}
	runSymptomTests(t, `field: {of: Node node-1, path: "{.spec.providerID}", matches: 'zork://i-\d'}`, []symptomTest{
		{name: "a match", seen: `Node node-1: {.spec.providerID} is "zork://i-1"`},
		{name: "a longer value", edit: withID("zork://i-12"), failure: `is "zork://i-12", which does not match`},
		{name: "no value", edit: withID(""), failure: `is "", which does not match`},
		{name: "no object", edit: func(c *cluster) { c.remove(c.node1) }, failure: `Node node-1: nodes "node-1" not found`},
	})

	machine := func(phase string) func(*cluster) {
		m := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.test/v1", "kind": "Machine", "phase": phase}}
		m.SetName("m")
		return func(c *cluster) { c.add(m) }
	}
	runSymptomTests(t, `field: {of: Machine m, apiVersion: example.test/v1, path: "{.phase}", matches: Running}`, []symptomTest{
		{name: "a custom resource", edit: machine("Running"), seen: `Machine m: {.phase} is "Running"`},
		{name: "a custom resource that differs", edit: machine("Failed"), failure: `is "Failed", which does not match`},
	})
}

func TestOneOfTheWorkloadsPodsHasToMatch(t *testing.T) {
	failedPod := func(edit func(*corev1.Pod)) func(*cluster) {
		pod := podOf("ccm", "ccm-5d7-b")
		pod.Status.Phase = corev1.PodFailed
		edit(pod)
		return func(c *cluster) { c.add(pod) }
	}
	unchanged := func(*corev1.Pod) {}
	otherLabels := func(pod *corev1.Pod) { pod.Labels = nil }
	otherName := func(pod *corev1.Pod) { pod.Name = "webhook-5d7-b" }
	terminating := func(pod *corev1.Pod) {
		pod.DeletionTimestamp = new(metav1.Now())
		pod.Finalizers = []string{"example.test/hold"}
	}
	const noMatch = `pod ccm-5d7-a: {.status.phase} is "Running", which does not match`
	runSymptomTests(t, `pod: {of: Deployment kube-system/ccm, path: "{.status.phase}", matches: Failed}`, []symptomTest{
		{name: "one of two", edit: failedPod(unchanged), seen: `pod ccm-5d7-b: {.status.phase} is "Failed"`},
		{name: "none", failure: noMatch},
		{name: "a pod with other labels", edit: failedPod(otherLabels), failure: noMatch},
		{name: "another workload's pod with the same labels", edit: failedPod(otherName), failure: noMatch},
		{name: "a pod that is being deleted", edit: failedPod(terminating), failure: noMatch},
		{name: "no pod", edit: func(c *cluster) { c.remove(c.ccmPod) }, failure: "Deployment kube-system/ccm has no pod"},
	})
}

func TestTheCloudsStateHasToMatch(t *testing.T) {
	withState := func(state string) func(*cluster) {
		return func(c *cluster) { c.cloud = state }
	}
	runSymptomTests(t, `cloud: {path: "{.routes.a}", matches: 10.+}`, []symptomTest{
		{name: "a match", edit: withState(`{"routes": {"a": "10.1.0.0/24"}}`), seen: `the cloud: {.routes.a} is "10.1.0.0/24"`},
		{name: "another value", edit: withState(`{"routes": {"a": "110.1.0.0/24"}}`), failure: "does not match"},
		{name: "no value", failure: "does not match"},
		{name: "not JSON", edit: withState("<html>"), failure: "invalid character"},
		{name: "no answer", edit: func(c *cluster) { c.cloudErr = errors.New("refused") }, failure: "refused"},
	})
}

func TestEveryCheckHasToHold(t *testing.T) {
	const holds = "taintedNodes: 0"
	checker := healthyCluster().checker(t)
	seen, err := checker.All(t.Context(), parseChecks(t, holds, holds))
	if err != nil || len(seen) != 2 {
		t.Errorf("got %q and %v", seen, err)
	}
	_, err = checker.All(t.Context(), parseChecks(t, holds, "pendingPods: 1", holds))
	expectFailure(t, err, "0 pods are Pending")
}
