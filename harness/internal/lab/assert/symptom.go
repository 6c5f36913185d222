// Package assert checks symptoms and recovery against the raw state of a cluster, without using the detection rules.
package assert

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// Checker reads one cluster and its cloud.
type Checker struct {
	Client     *kube.Client
	CloudState func(context.Context) ([]byte, error)
}

// All returns what it saw for each check, or an error for the first that does not hold.
func (c Checker) All(ctx context.Context, checks []scenario.Check) ([]string, error) {
	seen := make([]string, len(checks))
	for i, check := range checks {
		line, err := c.check(ctx, check)
		if err != nil {
			return nil, err
		}
		seen[i] = line
	}
	return seen, nil
}

func (c Checker) check(ctx context.Context, check scenario.Check) (string, error) {
	switch {
	case check.TaintedNodes != nil:
		return c.taintedNodes(ctx, *check.TaintedNodes)
	case check.PendingPods != nil:
		return c.pendingPods(ctx, *check.PendingPods)
	case check.Event != nil:
		return c.event(ctx, *check.Event)
	case check.Log != nil:
		return c.log(ctx, *check.Log)
	case check.Field != nil:
		return c.field(ctx, *check.Field)
	case check.Pod != nil:
		return c.pod(ctx, *check.Pod)
	}
	var state any
	if err := c.readCloud(ctx, &state); err != nil {
		return "", err
	}
	return compare("the cloud", state, check.Cloud.Value)
}

func (c Checker) readCloud(ctx context.Context, into any) error {
	state, err := c.CloudState(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(state, into)
}

func (c Checker) taintedNodes(ctx context.Context, want uint) (string, error) {
	nodes, err := c.Client.Typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	var tainted uint
	for i := range nodes.Items {
		if ready.IsTainted(&nodes.Items[i]) {
			tainted++
		}
	}
	seen := fmt.Sprintf("%d of %d nodes are tainted", tainted, len(nodes.Items))
	if tainted != want {
		return "", fmt.Errorf("%s, not %d", seen, want)
	}
	return seen, nil
}

func (c Checker) pendingPods(ctx context.Context, least uint) (string, error) {
	unscheduled := metav1.ListOptions{FieldSelector: "spec.nodeName=,status.phase=Pending"}
	pods, err := c.Client.Typed.CoreV1().Pods(metav1.NamespaceAll).List(ctx, unscheduled)
	if err != nil {
		return "", err
	}
	seen := fmt.Sprintf("%d pods are Pending with no node", len(pods.Items))
	if uint(len(pods.Items)) < least {
		return "", fmt.Errorf("%s, not %d", seen, least)
	}
	return seen, nil
}

func (c Checker) podsOf(ctx context.Context, ref object.Ref) ([]*corev1.Pod, error) {
	workload, err := c.Client.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	return c.Client.PodsOf(ctx, workload)
}

func (c Checker) event(ctx context.Context, check scenario.EventCheck) (string, error) {
	pods, err := c.podsOf(ctx, check.Of.Ref)
	if err != nil {
		return "", err
	}
	events, err := c.Client.Typed.CoreV1().Events(check.Of.Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	last := "none"
	for _, event := range events.Items {
		if !isAbout(event.InvolvedObject, check.Of.Ref, pods) {
			continue
		}
		last = cmp.Or(event.Source.Component, event.ReportingController) + ": " + event.Message
		if event.Reason == check.Reason && strings.Contains(event.Message, check.Contains) {
			return last, nil
		}
	}
	return "", fmt.Errorf("%s has no %s event with %q; its last event: %s", check.Of, check.Reason, check.Contains, last)
}

// isAbout reports whether an event's subject is a workload, one of its ReplicaSets, or one of its pods.
func isAbout(subject corev1.ObjectReference, workload object.Ref, pods []*corev1.Pod) bool {
	isWorkload := subject.Kind == workload.Kind && subject.Name == workload.Name
	// A ReplicaSet's name is that of its Deployment, a hyphen and a hash.
	hyphen := max(0, strings.LastIndex(subject.Name, "-"))
	isItsReplicaSet := subject.Kind == object.ReplicaSet && subject.Name[:hyphen] == workload.Name
	isItsPod := slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.UID == subject.UID })
	return isWorkload || isItsReplicaSet || isItsPod
}

func (c Checker) log(ctx context.Context, check scenario.LogCheck) (string, error) {
	pods, err := c.podsOf(ctx, check.Of.Ref)
	if err != nil {
		return "", err
	}
	last := "none"
	for _, pod := range pods {
		for _, container := range pod.Spec.Containers {
			for _, previous := range []bool{true, false} {
				options := &corev1.PodLogOptions{Container: container.Name, Previous: previous}
				text, err := c.Client.Typed.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
				if err != nil {
					continue // The container has not started, or has not restarted, yet.
				}
				for line := range strings.Lines(string(text)) {
					last = strings.TrimSpace(line)
					if strings.Contains(line, check.Contains) {
						return container.Name + ": " + last, nil
					}
				}
			}
		}
	}
	return "", fmt.Errorf("%s has not logged %q; its last line: %s", check.Of, check.Contains, last)
}

func (c Checker) field(ctx context.Context, check scenario.FieldCheck) (string, error) {
	found := kube.Empty(check.Of.Kind)
	if found == nil || check.APIVersion != "" {
		found = &unstructured.Unstructured{Object: map[string]any{"apiVersion": check.APIVersion, "kind": check.Of.Kind}}
	}
	key := client.ObjectKey{Namespace: check.Of.Namespace, Name: check.Of.Name}
	if err := c.Client.Objects.Get(ctx, key, found); err != nil {
		return "", fmt.Errorf("%s: %w", check.Of, err)
	}
	return compareObject(check.Of.String(), found, check.Value)
}

func (c Checker) pod(ctx context.Context, check scenario.FieldCheck) (string, error) {
	pods, err := c.podsOf(ctx, check.Of.Ref)
	if err != nil {
		return "", err
	}
	err = fmt.Errorf("%s has no pod", check.Of)
	for _, pod := range pods {
		var seen string
		seen, err = compareObject("pod "+pod.Name, pod, check.Value)
		if err == nil {
			return seen, nil
		}
	}
	return "", err
}

func compareObject(what string, found client.Object, want scenario.Value) (string, error) {
	document, err := runtime.DefaultUnstructuredConverter.ToUnstructured(found)
	if err != nil {
		return "", err
	}
	return compare(what, document, want)
}

func compare(what string, document any, want scenario.Value) (string, error) {
	value, err := want.Path.Select(document)
	if err != nil {
		return "", fmt.Errorf("%s: %w", what, err)
	}
	seen := fmt.Sprintf("%s: %s is %q", what, want.Path, value)
	if !want.Matches.Match(value) {
		return "", fmt.Errorf("%s, which does not match %q", seen, want.Matches)
	}
	return seen, nil
}
