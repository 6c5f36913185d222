package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// RoutesNotConfigured means that the CCM does not create the routes to the nodes' pods.
const RoutesNotConfigured cause.ID = "routes-not-configured"

func init() {
	register(Rule{
		ID:    RoutesNotConfigured,
		What:  "The route controller has no CIDR or cannot create routes, so network-unavailable never clears.",
		Signs: "The CCM exits on an empty --cluster-cidr, or logs a route that failed, or a node has had NoRouteCreated for a minute.",
		Remedy: "Automatic where the range is missing: pass the one that the cluster records, or on request turn cloud routes off. " +
			"A route that the cloud refuses is manual.",
		Example: "https://github.com/kubernetes/cloud-provider-gcp/issues/291",
		Traits: cause.Traits{
			Rank:       cause.RankAfterInitialisation + 10,
			Stage:      cause.AfterTaint,
			Supersedes: []cause.ID{CloudPermissionDenied, ProviderIDInvalid, InstanceNotFound, InstanceHasNoAddress, NodeIPMismatch},
			CanHeal:    true,
		},
		find:    firstOf(eachClue(findRouteError), wholeCluster(findRouteErrorInText), wholeCluster(findNodesWithoutRoute)),
		predict: eachSpec(predictRoutesNotConfigured),
	})
}

// routeGrace is several rounds of the route controller.
const routeGrace = time.Minute

var (
	routeFailure   = anyOf(`Couldn't reconcile node routes`, `Could not create route`, `FailedToCreateRoute`)
	noRouteCreated = inEvent(`NoRouteCreated`)
	// With these, every call to the cloud fails, and those for routes only happen to be logged.
	notAboutRoutes = []signatures.Class{
		signatures.NetworkFailure,
		signatures.CloudAPIUnreachable,
		signatures.CloudRateLimited,
		signatures.CloudConfigInvalid,
	}
)

func findRouteError(_ *view, c *clue) *finding {
	const cannotCreate = "it cannot create the routes to the nodes' pods"
	isKnown := c.is(signatures.RoutesNotConfigured)
	isRouteCall := c.entry.Operation == logs.ConfigureRoutes || c.contains("FailedToCreateRoute")
	switch {
	case c.workload.Role != workloads.CloudController:
		return nil
	case isKnown && c.known.SettingName() == "--cluster-cidr" && !isRouteCall:
		f := c.withAdvice(missingRoutes("its route controller has no valid --cluster-cidr"))
		f.effect = noun(c.workload) + " exits as it starts its controllers"
		f.permanent = true
		if lacksPodRange(c) {
			f.fixes = slices.Concat([]cause.Fix{setPodRange, disableCloudRoutes}, f.fixes)
			// Only the library's own route controller is known to take both families.
			f.detail.MayLackDualStack = c.known.IsSpecific()
		}
		return f
	case isKnown || (isRouteCall && c.is(signatures.CloudPermissionDenied)):
		return c.withAdvice(missingRoutes(cannotCreate))
	case isRouteCall && !slices.Contains(notAboutRoutes, c.known.Class), c.shows(noRouteCreated):
		return missingRoutes(cannotCreate)
	}
	return nil
}

var (
	setPodRange        = cause.Fix{ID: cause.SetPodRange, Summary: "Give it the cluster's pod range, in --cluster-cidr"}
	disableCloudRoutes = cause.Fix{
		ID:      cause.DisableCloudRoutes,
		Summary: "Turn cloud routes off, if the CNI carries the pods' traffic by itself",
		Risk:    "leaves pods on different nodes cut off from each other if the CNI relies on the cloud's routes",
	}
	quotesWrongRange = anyOf(`invalid CIDR address: [\w$<{]`)
)

// lacksPodRange tells a controller that has no range from one that refuses the range that it has.
func lacksPodRange(c *clue) bool {
	given, _ := podflags.Value(c.containerSpec(), "cluster-cidr")
	return given == "" && !quotesWrongRange.MatchString(c.text)
}

func findRouteErrorInText(v *view) *finding {
	if v.showsNodes() || len(v.findings) > 0 || len(v.suspects) > 0 {
		return nil
	}
	line := v.findMention(routeFailure.MatchString)
	if line == "" {
		return nil
	}
	f := missingRoutes("the CCM cannot create the routes to the nodes' pods")
	f.facts = fact("route controller", "%s", line)
	f.likely = true
	return f
}

func findNodesWithoutRoute(v *view) *finding {
	nodes := lists.Filter(v.CloudNodes, func(node *corev1.Node) bool {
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
