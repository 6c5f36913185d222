package diagnose

import (
	"cmp"
	"regexp"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// PortInUse means that something else holds a port that the controller needs on its node.
const PortInUse cause.ID = "port-in-use"

func init() {
	register(Rule{
		ID:      PortInUse,
		What:    "10258, 10260 or another host port is taken, often by the cloud controller that k3s and RKE2 have built in.",
		Signs:   `The controller exits with "address already in use", or another workload's pod holds its host port on every node.`,
		Remedy:  "Manual: stop what holds the port, or move the CCM to another.",
		Example: "https://github.com/k3s-io/cluster-api-k3s/issues/20",
		Traits:  cause.Traits{Rank: cause.RankStartUp + 50, Stage: cause.Starting, CanHeal: true},
		find:    firstOf(eachClue(findFailedBind), eachSuspect(findHostPortConflict)),
		predict: eachSpec(predictPortInUse),
	})
}

var portRefusal = regexp.MustCompile(`didn't have free ports`)

func findFailedBind(_ *view, c *clue) *finding {
	if !c.is(signatures.PortInUse) || c.wasSurvived() {
		return nil
	}
	return c.withAdvice(takenPort(cmp.Or(c.known.Group("port"), "PORT"), c.nodeName()))
}

func findHostPortConflict(v *view, w *workload) *finding {
	// With several pods, the port may be held by the workload's own.
	message := v.schedulerSays(w, portRefusal)
	if message != nil && len(w.Pods) <= 1 && !v.hasFindingOn(w) {
		f := takenPort("PORT", "the node")
		f.summary = "another pod holds its host port"
		f.clue = message
		f.likely = true
		return f
	}

	p := v.placementOf(w)
	if p == nil {
		return nil
	}
	holder := v.ConflictingPod(p.WithRoom, func(pod *corev1.Pod) bool {
		return workloads.OwnerOf(pod) != w.Ref && workloads.SharedHostPort(&p.Pod.Spec, &pod.Spec) != 0
	})
	if holder == nil {
		return nil
	}
	port := workloads.SharedHostPort(&p.Pod.Spec, &holder.Spec)
	f := takenPort(strconv.Itoa(int(port)), holder.Spec.NodeName)
	f.effect = noun(w) + " cannot be scheduled"
	f.facts = fact(podRef(holder).String(), "holds that port")
	f.permanent = true
	return f
}

func takenPort(port, node string) *finding {
	fix := manual("Free the port, or use another",
		"On "+node+", see what holds it: ss -ltnp 'sport = :"+port+"'",
		"If that is k3s or RKE2, "+disableBuiltInController+" k3s 1.27 to 1.31 keep 10260 while servicelb is on.",
		"Otherwise stop it, or give the CCM another --secure-port, and --webhook-secure-port=0.")
	return &finding{summary: "port " + port + " is taken on " + node, fixes: []cause.Fix{fix}, mayEditSpec: true}
}
