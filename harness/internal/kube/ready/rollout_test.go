package ready_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
)

// pods counts those of a workload.
type pods struct{ wanted, existing, updated, ready int32 }

func deployment(n pods) *appsv1.Deployment {
	return &appsv1.Deployment{
		Spec:   appsv1.DeploymentSpec{Replicas: &n.wanted},
		Status: appsv1.DeploymentStatus{Replicas: n.existing, UpdatedReplicas: n.updated, AvailableReplicas: n.ready},
	}
}

func paused(d *appsv1.Deployment) *appsv1.Deployment {
	d.Spec.Paused = true
	return d
}

func daemonSet(strategy appsv1.DaemonSetUpdateStrategyType, n pods) *appsv1.DaemonSet {
	return &appsv1.DaemonSet{
		Spec: appsv1.DaemonSetSpec{UpdateStrategy: appsv1.DaemonSetUpdateStrategy{Type: strategy}},
		Status: appsv1.DaemonSetStatus{
			DesiredNumberScheduled: n.wanted, CurrentNumberScheduled: n.existing,
			UpdatedNumberScheduled: n.updated, NumberAvailable: n.ready,
		},
	}
}

// statefulSet still has the old revision as its current one, as an OnDelete set may have for good.
func statefulSet(strategy appsv1.StatefulSetUpdateStrategyType, n pods) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		Spec: appsv1.StatefulSetSpec{Replicas: &n.wanted, UpdateStrategy: appsv1.StatefulSetUpdateStrategy{Type: strategy}},
		Status: appsv1.StatefulSetStatus{
			Replicas: n.existing, UpdatedReplicas: n.updated, ReadyReplicas: n.ready, CurrentRevision: "old", UpdateRevision: "new",
		},
	}
}

func partitioned(partition int32, n pods) *appsv1.StatefulSet {
	set := statefulSet("RollingUpdate", n)
	set.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: &partition}
	return set
}

func atOneRevision(set *appsv1.StatefulSet) *appsv1.StatefulSet {
	set.Status.CurrentRevision = set.Status.UpdateRevision
	return set
}

func edited(o metav1.Object) metav1.Object {
	o.SetGeneration(1)
	return o
}

func TestRollouts(t *testing.T) {
	const done = "<nil>"
	for name, test := range map[string]struct {
		workload metav1.Object
		want     string
	}{
		"Deployment, done":                     {deployment(pods{2, 2, 2, 2}), done},
		"Deployment, not yet observed":         {edited(deployment(pods{2, 2, 2, 2})), "has not seen yet"},
		"Deployment, half updated":             {deployment(pods{2, 3, 1, 2}), "1 of 2 pods up to date"},
		"Deployment, with an old pod left":     {deployment(pods{2, 3, 2, 2}), "old template"},
		"Deployment, with a surplus not Ready": {deployment(pods{2, 3, 3, 2}), "2 of 3 pods Ready"},
		"Deployment, paused halfway":           {paused(deployment(pods{2, 2, 0, 2})), "resume"},
		"Deployment, paused when done":         {paused(deployment(pods{2, 2, 2, 2})), done},
		"Deployment of no pods":                {deployment(pods{}), "wants no pods"},

		"DaemonSet, done":                  {daemonSet("RollingUpdate", pods{2, 2, 2, 2}), done},
		"DaemonSet, half updated":          {daemonSet("RollingUpdate", pods{2, 2, 1, 2}), "1 of 2 pods up to date"},
		"DaemonSet, half Ready":            {daemonSet("RollingUpdate", pods{2, 2, 2, 1}), "1 of 2 pods Ready"},
		"DaemonSet of no pods":             {daemonSet("RollingUpdate", pods{}), "wants no pods"},
		"OnDelete DaemonSet, done":         {daemonSet("OnDelete", pods{2, 2, 2, 2}), done},
		"OnDelete DaemonSet, all old":      {daemonSet("OnDelete", pods{2, 2, 0, 2}), "delete the old pods"},
		"OnDelete DaemonSet, old and down": {daemonSet("OnDelete", pods{2, 2, 1, 0}), "delete the old pods"},
		"OnDelete DaemonSet, starting":     {daemonSet("OnDelete", pods{2, 0, 0, 0}), "0 of 2 pods Ready"},
		"OnDelete DaemonSet of no pods":    {daemonSet("OnDelete", pods{}), "wants no pods"},

		"partition, done":                  {partitioned(2, pods{3, 3, 1, 3}), done},
		"partition, under way":             {partitioned(1, pods{3, 3, 1, 3}), "1 of 2 pods up to date"},
		"partition, an old pod not Ready":  {partitioned(2, pods{3, 3, 1, 2}), "2 of 3 pods Ready"},
		"partition above all pods":         {partitioned(5, pods{3, 3, 0, 3}), done},
		"partition, not yet observed":      {edited(partitioned(2, pods{3, 3, 1, 3})), "has not seen yet"},
		"partition of no pods":             {partitioned(2, pods{}), "wants no pods"},
		"partition 0, under way":           {partitioned(0, pods{3, 3, 2, 3}), "2 of 3 pods up to date"},
		"no partition, two revisions":      {statefulSet("RollingUpdate", pods{3, 3, 3, 3}), "old template"},
		"no partition, done":               {atOneRevision(statefulSet("RollingUpdate", pods{3, 3, 3, 3})), done},
		"OnDelete StatefulSet, done":       {statefulSet("OnDelete", pods{3, 3, 3, 3}), done},
		"OnDelete StatefulSet, partly old": {statefulSet("OnDelete", pods{3, 3, 2, 3}), "delete the old pods"},
		"OnDelete StatefulSet, starting":   {statefulSet("OnDelete", pods{3, 1, 1, 0}), "0 of 3 pods Ready"},
	} {
		got := fmt.Sprint(ready.Object(test.workload))
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
