package wait_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

// ample is a time-out that a test must not reach, and brief one that it must.
const ample, brief = 2 * time.Minute, 6 * time.Second

var (
	coreDNS           = object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: "coredns"}
	machineController = object.Ref{Kind: object.Pod, Namespace: "kube-system", Name: "machine-controller"}
)

func outcome(result wait.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	first, _ := result.FirstError()
	return strings.Join(strings.Fields(fmt.Sprintln(result.Status, first.ID, map[bool]string{true: "at the time-out"}[result.TimedOut])), " ")
}

func TestWait(t *testing.T) {
	for name, test := range map[string]struct {
		recording string
		change    func(*snapshot.Snapshot)
		forbidden []string
		targets   []object.Ref
		timeout   time.Duration
		want      string
	}{
		"initialised nodes":          {recording: "healthy.recovered", timeout: ample, want: "healthy"},
		"no nodes":                   {recording: "healthy.recovered", change: func(s *snapshot.Snapshot) { s.Nodes = nil }, timeout: brief, want: "inconclusive at the time-out"},
		"a cause that cannot heal":   {recording: "unknown-flag.1", timeout: ample, want: "broken unknown-flag"},
		"the cause behind a victim":  {recording: "unknown-flag.1", targets: []object.Ref{coreDNS}, timeout: ample, want: "broken unknown-flag"},
		"a cause that may heal":      {recording: "hetzner-pending-firewall.1", timeout: brief, want: "broken cloud-api-unreachable at the time-out"},
		"a CCM that is coming up":    {recording: "slow-start.converging", timeout: brief, want: "converging at the time-out"},
		"a mount that failed twice":  {recording: "harvester-cloud-config.1", change: mountFailures(2), timeout: brief, want: "broken host-file-missing at the time-out"},
		"a mount that failed thrice": {recording: "harvester-cloud-config.1", change: mountFailures(3), timeout: ample, want: "broken host-file-missing"},
		"a pod that is Ready between crashes": {
			recording: "machine-controller-false-success.1", change: betweenCrashes, targets: []object.Ref{machineController}, timeout: ample, want: "broken unknown-cloud-provider",
		},
		"a target that works in a broken cluster": {
			recording: "unknown-flag.1", targets: []object.Ref{{Kind: object.DaemonSet, Namespace: "kube-system", Name: "kube-proxy"}}, timeout: ample, want: "healthy",
		},
		"a Deployment of no pods": {recording: "healthy.recovered", targets: []object.Ref{coreDNS}, timeout: brief, want: "converging at the time-out", change: func(s *snapshot.Snapshot) {
			s.Find(coreDNS).(*appsv1.Deployment).Spec.Replicas = new(int32(0))
		}},
		"a user of one namespace": {
			recording: "healthy.recovered", forbidden: []string{"/api/v1/nodes", "/api/v1/pods", "/apis/apps/v1/deployments"}, targets: []object.Ref{coreDNS}, timeout: ample, want: "healthy",
		},
		"a target in a namespace that is hidden": {
			recording: "healthy.recovered", forbidden: []string{"/api/v1/pods"}, targets: []object.Ref{{Kind: object.Pod, Namespace: "other", Name: "a"}}, timeout: brief,
			want: "cannot see pods outside the namespaces [kube-system]: this user may not list them; see docs/permissions.md for what 'repro wait' needs",
		},
		"a user who may not see nodes": {recording: "healthy.recovered", forbidden: []string{"/api/v1/nodes"}, timeout: brief, want: "cannot see nodes: this user may not list them; see docs/permissions.md for what 'repro wait' needs"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := fixtures.Load(t, test.recording)
			if test.change != nil {
				test.change(s)
			}
			_, client := serve(t, s, test.forbidden...)
			options := wait.Options{Nodes: test.targets == nil, Targets: test.targets, Timeout: test.timeout, Namespaces: []string{"kube-system"}}
			if got := outcome(wait.Wait(t.Context(), client, options)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func mountFailures(count int32) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		for _, event := range s.Events {
			event.Count = count
		}
	}
}

func betweenCrashes(s *snapshot.Snapshot) {
	pod, now := s.Find(machineController).(*corev1.Pod), metav1.NewTime(s.Taken)
	pod.Status.Phase, pod.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "machine-controller", Ready: true, RestartCount: 1, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
		LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, StartedAt: metav1.NewTime(now.Add(-time.Minute)), FinishedAt: now}},
	}}
}

// script moves the server on to the next state each time that the gate says what it is told to expect.
func script(api *apiServer, cues []string, states ...*snapshot.Snapshot) func(string) {
	return func(note string) {
		if len(cues) > 0 && strings.Contains(note, cues[0]) {
			api.become(states[0])
			cues, states = cues[1:], states[1:]
		}
	}
}

func TestWaitRidesOutAServerThatComesAndGoes(t *testing.T) {
	t.Parallel()
	api, client := serve(t, nil)
	note := script(api, []string{"waiting for the API server", "have the taint", "waiting for the API server"},
		fixtures.Load(t, "slow-start.converging"), nil, fixtures.Load(t, "slow-start.recovered"))
	if got := outcome(wait.Wait(t.Context(), client, wait.Options{Nodes: true, Timeout: ample, Note: note})); got != "healthy" {
		t.Errorf("got %q", got)
	}
}

func TestAServerThatIsStartingHidesNothingAtTheTimeOut(t *testing.T) {
	t.Parallel()
	api, client := serve(t, fixtures.Load(t, "unknown-flag.1"))
	api.starting = true
	if got := outcome(wait.Wait(t.Context(), client, wait.Options{Nodes: true, Timeout: time.Second})); got != "broken unknown-flag at the time-out" {
		t.Errorf("got %q", got)
	}
}

func TestAHiddenTargetIsNotCalledMissing(t *testing.T) {
	t.Parallel()
	_, client := serve(t, fixtures.Load(t, "healthy.recovered"), "/apis/apps/v1/deployments")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var said string
	_, _ = wait.Wait(ctx, client, wait.Options{Targets: []object.Ref{coreDNS}, Timeout: ample, Note: func(note string) {
		if strings.HasPrefix(note, "waiting: ") {
			said = note
			cancel()
		}
	}})
	if said != "waiting: cannot see deployments: this user may not list them" {
		t.Errorf("it said %q", said)
	}
}

func TestASuccessThatDoesNotHoldIsNone(t *testing.T) {
	t.Parallel()
	api, client := serve(t, fixtures.Load(t, "unknown-flag.recovered"))
	note := script(api, []string{"making sure that this holds"}, fixtures.Load(t, "unknown-flag.1"))
	if got := outcome(wait.Wait(t.Context(), client, wait.Options{Nodes: true, Timeout: ample, StableFor: time.Second, Note: note})); got != "broken unknown-flag" {
		t.Errorf("got %q", got)
	}
}

func TestAServerThatNeverAnswersIsNamed(t *testing.T) {
	t.Parallel()
	_, client := serve(t, nil)
	if got := outcome(wait.Wait(t.Context(), client, wait.Options{Nodes: true, Timeout: time.Second})); !strings.Contains(got, "no answer from the API server at "+client.Server) {
		t.Errorf("got %q", got)
	}
}

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"deployment/a": "Deployment a", "Deployments.apps/a": "Deployment a", "ds/a": "DaemonSet a", "sts/a": "StatefulSet a", "svc/a.b": "Service a.b",
		"deploymnt/a": "did you mean deployment?", "a": "write KIND/NAME", "pod/ns/a": "give the namespace with -n",
	} {
		if ref, err := wait.ParseTarget(text); !strings.Contains(fmt.Sprint(ref, err), want) {
			t.Errorf("%s: got %v and %v, want %q", text, ref, err, want)
		}
	}
}
