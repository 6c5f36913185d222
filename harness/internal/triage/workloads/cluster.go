// Package workloads groups a snapshot's pods into workloads, gives each its role in the cluster's bootstrap,
// and works out where it can be scheduled. It does no I/O, and knows nothing of causes.
package workloads

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Cluster is a snapshot with its pods grouped into workloads. Nothing in it depends on the order of the input.
type Cluster struct {
	*snapshot.Snapshot

	// KnownNodes are the nodes whose taints the input shows, sorted by name. Pasted text may only name a node.
	KnownNodes []*corev1.Node
	// TaintedNodes are the known nodes that wait for a CCM.
	TaintedNodes []*corev1.Node
	// Bootstrapped means that there are known nodes, and that no CCM has work left on any.
	Bootstrapped bool
	// Workloads are sorted by name.
	Workloads []*Workload

	byRef map[object.Ref]*Workload
	// hasController means that a CCM or a node manager is installed.
	hasController bool
}

// Group builds the workloads of a snapshot. They share their objects with it.
func Group(s *snapshot.Snapshot) *Cluster {
	c := &Cluster{Snapshot: s, byRef: map[object.Ref]*Workload{}}
	c.sortNodes()
	c.addControllers()
	owners := c.addReplicaSets()
	c.addPods(owners)
	slices.SortFunc(c.Workloads, compareWorkloads)
	for _, w := range c.Workloads {
		w.sortPods()
	}
	c.assignRoles()
	return c
}

func (c *Cluster) sortNodes() {
	showsTaints := func(node *corev1.Node) bool { return node.Annotations[snapshot.Sketch] != snapshot.Named }
	c.KnownNodes = lists.Filter(c.Nodes, showsTaints)
	slices.SortFunc(c.KnownNodes, func(a, b *corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
	c.TaintedNodes = lists.Filter(c.KnownNodes, ready.IsTainted)

	needsCCM := func(node *corev1.Node) bool {
		return ready.IsTainted(node) || node.Spec.ProviderID == "" || LacksRoute(node)
	}
	c.Bootstrapped = len(c.KnownNodes) > 0 && !slices.ContainsFunc(c.KnownNodes, needsCCM)
}

func compareWorkloads(a, b *Workload) int {
	return cmp.Or(
		cmp.Compare(a.Ref.Name, b.Ref.Name),
		cmp.Compare(a.Ref.Namespace, b.Ref.Namespace),
		cmp.Compare(a.Ref.Kind, b.Ref.Kind),
	)
}

// Workload returns the workload of that name, or nil.
func (c *Cluster) Workload(ref object.Ref) *Workload { return c.byRef[ref] }

// WithRole returns the workloads that have a role.
func (c *Cluster) WithRole(role Role) []*Workload {
	return lists.Filter(c.Workloads, func(w *Workload) bool { return w.Role == role })
}

// Node returns the known node of that name, or nil.
func (c *Cluster) Node(name string) *corev1.Node {
	return lists.Find(c.KnownNodes, func(node *corev1.Node) bool { return node.Name == name })
}

// Age is the time from since until the snapshot was taken. It is zero where either time is unknown.
func (c *Cluster) Age(since time.Time) time.Duration {
	if since.IsZero() || c.Taken.IsZero() {
		return 0
	}
	return max(0, c.Taken.Sub(since))
}

// TaintedSince is when the oldest of the tainted nodes registered.
func (c *Cluster) TaintedSince() time.Time {
	if len(c.TaintedNodes) == 0 {
		return time.Time{}
	}
	byAge := func(a, b *corev1.Node) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }
	return slices.MinFunc(c.TaintedNodes, byAge).CreationTimestamp.Time
}

// HidesPodsOf reports whether the user was not allowed to list a workload's pods.
func (c *Cluster) HidesPodsOf(w *Workload) bool { return c.Hides(object.Pod, w.Ref.Namespace) }
