package diagnose

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// RoutesNotConfigured means that the CCM does not create the routes to the nodes' pods.
const RoutesNotConfigured cause.ID = "routes-not-configured"

func init() {
	register(Rule{
		ID:      RoutesNotConfigured,
		What:    "The route controller has no CIDR or cannot create routes, so network-unavailable never clears.",
		Signs:   "The CCM exits on an empty --cluster-cidr, or logs a route that failed, or a node has had NoRouteCreated for a minute.",
		Remedy:  "Manual: give it --cluster-cidr and --allocate-node-cidrs, or turn cloud routes off where the CNI routes by itself.",
		Example: "https://github.com/kubernetes/cloud-provider-gcp/issues/291",
		Traits: cause.Traits{
			Rank:       cause.RankAfterInitialisation + 10,
			Stage:      cause.AfterTaint,
			Supersedes: []cause.ID{CloudConfigInvalid, ProviderIDInvalid, InstanceNotFound, NodeIPMismatch},
			CanHeal:    true,
		},
		find:    firstOf(eachClue(findRouteError), wholeCluster(findRouteErrorInText), wholeCluster(findNodesWithoutRoute)),
		predict: eachSpec(predictRoutesNotConfigured),
	})
}

// routeGrace is several rounds of the route controller.
const routeGrace = time.Minute

var (
	noClusterCIDR  = inLog(`invalid CIDR address`, `RouteController: Must specify clusterCIDR`).generic()
	routeFailure   = inLog(`Couldn't reconcile node routes`, `Could not create route`, `FailedToCreateRoute`)
	noRouteCreated = inEvent(`NoRouteCreated`)
)

func findRouteError(_ *view, c *clue) *finding {
	switch {
	case c.workload.Role != workloads.CloudController:
		return nil
	case c.shows(noClusterCIDR):
		f := missingRoutes("its route controller has no valid --cluster-cidr")
		f.effect = noun(c.workload) + " exits as it starts its controllers"
		f.permanent = true
		return f
	case c.shows(routeFailure, noRouteCreated):
		return missingRoutes("it cannot create the routes to the nodes' pods")
	}
	return nil
}

func findRouteErrorInText(v *view) *finding {
	if v.showsNodes() {
		return nil
	}
	line := v.findMention(routeFailure.pattern.MatchString)
	if line == "" {
		return nil
	}
	f := missingRoutes("the CCM cannot create the routes to the nodes' pods")
	f.facts = fact("route controller", "%s", line)
	f.likely = true
	return f
}

func findNodesWithoutRoute(v *view) *finding {
	nodes := lists.Filter(v.KnownNodes, func(node *corev1.Node) bool {
		since := workloads.NodeCondition(node, corev1.NodeNetworkUnavailable).LastTransitionTime
		return workloads.LacksRoute(node) && !ready.IsTainted(node) && !v.isYoungerThan(since.Time, routeGrace)
	})
	if len(nodes) == 0 {
		return nil
	}
	f := missingRoutes("no route was created for " + describeNodes(nodes))
	f.object = nodeRef(nodes[0])
	f.facts = fact("node "+nodes[0].Name, "NetworkUnavailable is True: NoRouteCreated")
	return f
}

func predictRoutesNotConfigured(_ *view, w *workload) []*finding {
	container := w.MainContainer()
	cidr, _ := podflags.Value(container, "cluster-cidr")
	routes, given := podflags.Value(container, "configure-cloud-routes")
	routesAreOn := given && (routes == "" || routes == "true")
	if w.Role != workloads.CloudController || !routesAreOn || cidr != "" {
		return nil
	}
	f := missingRoutes("if its provider has routes, it exits for want of --cluster-cidr")
	f.facts = fact("spec", "--configure-cloud-routes is on")
	f.detail.Field = argumentField(w, container, "-configure-cloud-routes")
	f.warning = true
	return asList(f)
}

func missingRoutes(summary string) *finding {
	fix := manual("Configure cloud routes, or turn them off",
		"If the cloud routes pod traffic, give the CCM --allocate-node-cidrs=true "+
			"and the --cluster-cidr that kube-controller-manager has, and let its credentials edit routes.",
		"If the CNI does, give the CCM --configure-cloud-routes=false.")
	taint := corev1.Taint{Key: corev1.TaintNodeNetworkUnavailable, Effect: corev1.TaintEffectNoSchedule}
	return &finding{
		summary:     summary,
		effect:      "pods on different nodes cannot reach each other",
		fixes:       []cause.Fix{fix},
		detail:      cause.Detail{Taints: []corev1.Taint{taint}},
		mayEditSpec: true,
	}
}
