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

const (
	longTimeout  = 2 * time.Minute // A test must not reach it.
	shortTimeout = 6 * time.Second // A test is expected to reach it.
)

var (
	coreDNS           = object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: "coredns"}
	machineController = object.Ref{Kind: object.Pod, Namespace: "kube-system", Name: "machine-controller"}
)

func outcome(result wait.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	first, _ := result.FirstError()
	words := []string{fmt.Sprint(result.Status)}
	if first.ID != "" {
		words = append(words, string(first.ID))
	}
	if result.TimedOut {
		words = append(words, "at the time-out")
	}
	return strings.Join(words, " ")
}

func TestWait(t *testing.T) {
	const seePermissions = "; see docs/permissions.md for what 'repro wait' needs"
	for name, test := range map[string]struct {
		recording string
		change    func(*snapshot.Snapshot)
		forbidden []string
		targets   []object.Ref
		timeout   time.Duration
		want      string
	}{
		"initialised nodes": {
			recording: "healthy.recovered",
			timeout:   longTimeout,
			want:      "healthy",
		},
		"no nodes": {
			recording: "healthy.recovered",
			change:    removeNodes,
			timeout:   shortTimeout,
			want:      "inconclusive at the time-out",
		},
		"a cause that cannot heal": {
			recording: "unknown-flag.1",
			timeout:   longTimeout,
			want:      "broken unknown-flag",
		},
		"the cause behind a victim": {
			recording: "unknown-flag.1",
			targets:   []object.Ref{coreDNS},
			timeout:   longTimeout,
			want:      "broken unknown-flag",
		},
		"a cause that may heal": {
			recording: "hetzner-pending-firewall.1",
			timeout:   shortTimeout,
			want:      "broken cloud-api-unreachable at the time-out",
		},
		"a CCM that is coming up": {
			recording: "slow-start.converging",
			timeout:   shortTimeout,
			want:      "converging at the time-out",
		},
		"a mount that failed twice": {
			recording: "harvester-cloud-config.1",
			change:    mountFailures(2),
			timeout:   shortTimeout,
			want:      "broken host-file-missing at the time-out",
		},
		"a mount that failed thrice": {
			recording: "harvester-cloud-config.1",
			change:    mountFailures(3),
			timeout:   longTimeout,
			want:      "broken host-file-missing",
		},
		"a pod that is Ready between crashes": {
			recording: "machine-controller-false-success.1",
			change:    betweenCrashes,
			targets:   []object.Ref{machineController},
			timeout:   longTimeout,
			want:      "broken unknown-cloud-provider",
		},
		"a target that works in a broken cluster": {
			recording: "unknown-flag.1",
			targets:   []object.Ref{kubeProxy},
			timeout:   longTimeout,
			want:      "healthy",
		},
		"a Deployment of no pods": {
			recording: "healthy.recovered",
			targets:   []object.Ref{coreDNS},
			timeout:   shortTimeout,
			want:      "converging at the time-out",
			change:    scaleCoreDNSToZero,
		},
		"a user of one namespace": {
			recording: "healthy.recovered",
			forbidden: []string{"/api/v1/nodes", "/api/v1/pods", "/apis/apps/v1/deployments"},
			targets:   []object.Ref{coreDNS},
			timeout:   longTimeout,
			want:      "healthy",
		},
		"a target in a namespace that is hidden": {
			recording: "healthy.recovered",
			forbidden: []string{"/api/v1/pods"},
			targets:   []object.Ref{{Kind: object.Pod, Namespace: "other", Name: "a"}},
			timeout:   shortTimeout,
			want:      "cannot see pods outside the namespaces [kube-system]: this user may not list them" + seePermissions,
		},
		"a user who may not see nodes": {
			recording: "healthy.recovered",
			forbidden: []string{"/api/v1/nodes"},
			timeout:   shortTimeout,
			want:      "cannot see nodes: this user may not list them" + seePermissions,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := fixtures.Load(t, test.recording)
			if test.change != nil {
				test.change(s)
			}
			_, client := serve(t, s, test.forbidden...)
			options := wait.Options{
				Nodes:      test.targets == nil,
				Targets:    test.targets,
				Timeout:    test.timeout,
				Namespaces: []string{"kube-system"},
			}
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

func removeNodes(s *snapshot.Snapshot) { s.Nodes = nil }

func scaleCoreDNSToZero(s *snapshot.Snapshot) {
	s.Find(coreDNS).(*appsv1.Deployment).Spec.Replicas = new(int32(0))
}

func betweenCrashes(s *snapshot.Snapshot) {
	pod := s.Find(machineController).(*corev1.Pod)
	now := metav1.NewTime(s.Taken)
	crash := &corev1.ContainerStateTerminated{ExitCode: 1, StartedAt: metav1.NewTime(now.Add(-time.Minute)), FinishedAt: now}
	pod.Status.Phase = corev1.PodRunning
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name:                 "machine-controller",
		Ready:                true,
		RestartCount:         1,
		State:                corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
		LastTerminationState: corev1.ContainerState{Terminated: crash},
	}}
}

// advanceOnNotes returns a Note function that moves the server to the next state each time that the next wanted note arrives.
func advanceOnNotes(api *apiServer, wantedNotes []string, states ...*snapshot.Snapshot) func(string) {
	return func(note string) {
		if len(wantedNotes) > 0 && strings.Contains(note, wantedNotes[0]) {
			api.setState(states[0])
			wantedNotes, states = wantedNotes[1:], states[1:]
		}
	}
}

func TestWaitRidesOutAServerThatComesAndGoes(t *testing.T) {
	t.Parallel()
	api, client := serve(t, nil)
	note := advanceOnNotes(api, []string{"waiting for the API server", "have the taint", "waiting for the API server"},
		fixtures.Load(t, "slow-start.converging"), nil, fixtures.Load(t, "slow-start.recovered"))
	options := wait.Options{Nodes: true, Timeout: longTimeout, Note: note}
	got := outcome(wait.Wait(t.Context(), client, options))
	if got != "healthy" {
		t.Errorf("got %q", got)
	}
}

func TestAServerThatIsStartingHidesNothingAtTheTimeOut(t *testing.T) {
	t.Parallel()
	api, client := serve(t, fixtures.Load(t, "unknown-flag.1"))
	api.starting = true
	options := wait.Options{Nodes: true, Timeout: time.Second}
	got := outcome(wait.Wait(t.Context(), client, options))
	if got != "broken unknown-flag at the time-out" {
		t.Errorf("got %q", got)
	}
}

func TestAHiddenTargetIsNotCalledMissing(t *testing.T) {
	t.Parallel()
	_, client := serve(t, fixtures.Load(t, "healthy.recovered"), "/apis/apps/v1/deployments")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var said string
	_, _ = wait.Wait(ctx, client, wait.Options{Targets: []object.Ref{coreDNS}, Timeout: longTimeout, Note: func(note string) {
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
	note := advanceOnNotes(api, []string{"making sure that this holds"}, fixtures.Load(t, "unknown-flag.1"))
	options := wait.Options{Nodes: true, Timeout: longTimeout, StableFor: time.Second, Note: note}
	got := outcome(wait.Wait(t.Context(), client, options))
	if got != "broken unknown-flag" {
		t.Errorf("got %q", got)
	}
}

func TestAServerThatNeverAnswersIsNamed(t *testing.T) {
	t.Parallel()
	_, client := serve(t, nil)
	options := wait.Options{Nodes: true, Timeout: time.Second}
	got := outcome(wait.Wait(t.Context(), client, options))
	if !strings.Contains(got, "no answer from the API server at "+client.Server) {
		t.Errorf("got %q", got)
	}
}

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"deployment/a":       "Deployment a",
		"Deployments.apps/a": "Deployment a",
		"ds/a":               "DaemonSet a",
		"sts/a":              "StatefulSet a",
		"svc/a.b":            "Service a.b",
		"deploymnt/a":        "did you mean deployment?",
		"a":                  "write KIND/NAME",
		"pod/ns/a":           "give the namespace with -n",
	} {
		if ref, err := wait.ParseTarget(text); !strings.Contains(fmt.Sprint(ref, err), want) {
			t.Errorf("%s: got %v and %v, want %q", text, ref, err, want)
		}
	}
}
