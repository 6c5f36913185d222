package diagnose

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// routeGrace is several rounds of the route controller.
const routeGrace = time.Minute

var (
	noClusterCIDR = logSign(`invalid CIDR address|RouteController: Must specify clusterCIDR`).ofKnownSuspect()
	routeFailure  = []sign{
		logSign(`Couldn't reconcile node routes|Could not create route|FailedToCreateRoute`),
		kubernetesSign(`NoRouteCreated`),
	}
)

var routesNotConfigured = &Rule{
	ID:      cause.RoutesNotConfigured,
	What:    "The route controller has no CIDR or cannot create routes, so network-unavailable never clears.",
	Signs:   "The CCM exits on an empty --cluster-cidr, or logs a route that failed, or a node has had NoRouteCreated for a minute.",
	Remedy:  "Manual: give it --cluster-cidr and --allocate-node-cidrs, or turn cloud routes off where the CNI routes by itself.",
	Example: "https://github.com/kubernetes/cloud-provider-gcp/issues/291",
	stage:   afterwards,
	find: firstOf(
		eachClue(func(_ *view, c *clue) *finding {
			switch {
			case c.of.role != cloudController:
				return nil
			case c.shows(noClusterCIDR):
				f := missingRoutes("its route controller has no valid --cluster-cidr")
				f.permanent, f.effect = true, c.of.noun()+" exits as it starts its controllers"
				return f
			case c.shows(routeFailure...):
				return missingRoutes("it cannot create the routes to the nodes' pods")
			}
			return nil
		}),
		once(func(v *view) *finding {
			nodes := filter(v.nodes, func(node *corev1.Node) bool {
				since := nodeCondition(node, corev1.NodeNetworkUnavailable).LastTransitionTime
				return lacksRoute(node) && !ready.IsTainted(node) && (since.IsZero() || v.age(since.Time) >= routeGrace)
			})
			if line := v.mention(routeFailure[0].pattern); len(v.nodes) == 0 && line != "" {
				f := missingRoutes("the CCM cannot create the routes to the nodes' pods")
				f.facts, f.unsure = fact("route controller", "%s", line), true
				return f
			}
			if len(nodes) == 0 {
				return nil
			}
			f := missingRoutes("no route was created for " + describeNodes(nodes))
			f.object, f.facts = nodeRef(nodes[0]), fact("node "+nodes[0].Name, "NetworkUnavailable is True: NoRouteCreated")
			return f
		}),
	),
	foresee: eachPlanned(func(_ *view, w *workload) []*finding {
		c := w.container("")
		cidr, _ := podflags.Value(c, "cluster-cidr")
		if w.role != cloudController || cidr != "" || !flagIsOn(c, "configure-cloud-routes") {
			return nil
		}
		f := missingRoutes("if its provider has routes, it exits for want of --cluster-cidr")
		f.warning, f.facts, f.detail.Field = true, fact("spec", "--configure-cloud-routes is on"), w.wordField(c, "-configure-cloud-routes")
		return []*finding{f}
	}),
}

func lacksRoute(node *corev1.Node) bool {
	condition := nodeCondition(node, corev1.NodeNetworkUnavailable)
	return condition.Status == corev1.ConditionTrue && condition.Reason == "NoRouteCreated"
}

func missingRoutes(summary string) *finding {
	return &finding{
		summary: summary, effect: "pods on different nodes cannot reach each other", mayEditSpec: true,
		detail: cause.Detail{Taints: []corev1.Taint{{Key: corev1.TaintNodeNetworkUnavailable, Effect: corev1.TaintEffectNoSchedule}}},
		fixes: []cause.Fix{manual("Configure cloud routes, or turn them off",
			"If the cloud routes pod traffic, give the CCM --allocate-node-cidrs=true and the --cluster-cidr that kube-controller-manager has, and let its credentials edit routes.",
			"If the CNI does, give the CCM --configure-cloud-routes=false.")},
	}
}
