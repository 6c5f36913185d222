package diagnose

import (
	"regexp"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	addressInUse = []sign{
		logSign(`:(10253|10258|10260): bind: address already in use`),
		logSign(`:(\d+): bind: address already in use`).ofKnownSuspect(),
	}
	portRefusal = regexp.MustCompile(`didn't have free ports`)
)

var portInUse = &Rule{
	ID:      cause.PortInUse,
	What:    "10258, 10260 or another host port is taken, often by the cloud controller that k3s and RKE2 have built in.",
	Signs:   `The controller exits with "address already in use", or another workload's pod holds its host port on every node.`,
	Remedy:  "Manual: stop what holds the port, or move the CCM to another.",
	Example: "https://github.com/k3s-io/cluster-api-k3s/issues/20",
	stage:   starting,
	find: firstOf(
		eachClue(func(_ *view, c *clue) *finding {
			if groups := c.match(addressInUse...); groups != nil && !c.survived() {
				return takenPort(groups[1], c.nodeName())
			}
			return nil
		}),
		eachSuspect(func(v *view, w *workload) *finding {
			if c := v.refusal(w); c != nil && portRefusal.MatchString(c.text) && !v.hasFinding(w) && len(w.pods) <= 1 {
				f := takenPort("PORT", "the node")
				f.summary, f.clue, f.unsure = "another pod holds its host port", c, true
				return f
			}
			p := v.placementOf(w)
			if p == nil {
				return nil
			}
			holder := v.rival(p, func(pod *corev1.Pod) bool { return OwnerOf(pod) != w.ref && sharedPort(p.pod, pod) != 0 })
			if holder == nil {
				return nil
			}
			f := takenPort(strconv.Itoa(int(sharedPort(p.pod, holder))), holder.Spec.NodeName)
			f.facts, f.effect, f.permanent = fact(refOf(object.Pod, holder).String(), "holds that port"), w.noun()+" cannot be scheduled", true
			return f
		}),
	),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		p, c := v.placementOf(w), w.container("")
		value, _ := podflags.Value(c, "secure-port")
		port, err := strconv.ParseInt(value, 10, 32)
		if p == nil || err != nil || !w.spec.HostNetwork {
			return nil
		}
		taken := filter(p.tolerated, func(node *corev1.Node) bool { return v.plan.node(node).Ports[int32(port)] != "" })
		if len(taken) == 0 {
			return nil
		}
		f := takenPort(value, "the "+taken[0].Name)
		f.facts, f.warning = fact(v.plan.Profile.Name, "%s holds that port", v.plan.node(taken[0]).Ports[int32(port)]), len(taken) < len(p.tolerated)
		f.fixes, f.detail.Field = []cause.Fix{manual("Use another port", "Give it a free --secure-port; the default is "+podflags.DefaultSecurePort+".")}, w.wordField(c, "-secure-port")
		return []*finding{f}
	}),
}

func takenPort(port, node string) *finding {
	return &finding{
		summary: "port " + port + " is taken on " + node, mayEditSpec: true,
		fixes: []cause.Fix{manual("Free the port, or use another",
			"On "+node+", see what holds it: ss -ltnp 'sport = :"+port+"'",
			"If that is k3s or RKE2, restart it with --disable-cloud-controller.",
			"Otherwise stop it, or give the CCM another --secure-port, and --webhook-secure-port=0.")},
	}
}
