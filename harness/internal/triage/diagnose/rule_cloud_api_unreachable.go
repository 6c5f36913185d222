package diagnose

import (
	"cmp"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// CloudAPIUnreachable means that the controller gets no answer from the cloud.
const CloudAPIUnreachable cause.ID = "cloud-api-unreachable"

func init() {
	register(Rule{
		ID:      CloudAPIUnreachable,
		What:    "The cloud's API times out or refuses connections.",
		Signs:   "The CCM logs a network error for an address that is not the Kubernetes API.",
		Remedy:  "Manual: open the way from the node to the API, or correct the endpoint.",
		Example: "https://github.com/outscale/cluster-api-provider-outscale/issues/513",
		Traits:  cause.Traits{Rank: cause.RankConnections + 20, Stage: cause.Running, CanHeal: true},
		find:    eachClue(findCloudAPIUnreachable),
	})
}

var (
	networkFailure = inLog(
		`dial tcp.*(?:i/o timeout|connection refused|no route to host|network is unreachable|`+
			`no such host|connection timed out|misbehaving|not permitted)`,
		`"https?://[^"]+": .*(?:context deadline exceeded|TLS handshake timeout|Client\.Timeout exceeded|connection reset by peer|EOF)`,
		`operation error .*(?:deadline exceeded|request canceled)`,
		`send request failed`,
	).generic()
	// Clouds have /api/ paths too, so Kubernetes' own are told by what follows, or by the port.
	kubernetesAPI = anyOf(
		`/api/v1/(namespaces|nodes|services|endpoints|events|secrets|configmaps)\b`,
		`/apis/[\w.-]*(k8s\.io|apps)/`,
		`/(healthz|version|api)(\?timeout=\w+)?"`,
		`:6443\b|kubernetes\.default|\b10\.(96|43|233)\.0\.1:443`,
		`resource lock|leaderelection\.go|reflector\.go`,
	)
	dialTarget = anyOf(`https?://([^/"\s]+)`, `lookup ([^\s:]+)`, `dial tcp (\S+?:\d+)`)
)

func findCloudAPIUnreachable(v *view, c *clue) *finding {
	if !c.workload.TalksToCloud() || !c.shows(networkFailure) {
		return nil
	}
	if kubernetesAPI.MatchString(c.text) || c.shows(failedProbe) {
		return nil
	}
	// This is logged for nodes that are initialised already, and is tried again.
	nodesWait := len(v.TaintedNodes) > 0 || v.taintMentioned
	if c.contains("metadata for node addresses") && !nodesWait {
		return nil
	}

	target := "its endpoint"
	if groups := dialTarget.FindStringSubmatch(c.text); groups != nil {
		target = cmp.Or(groups[1:]...)
	}
	fix := manual("Open the way to the cloud's API; the CCM then recovers by itself",
		"From "+c.nodeName()+", try: curl --verbose --max-time 10 "+shellescape.Quote(target),
		"Check the firewall's outbound rules, the route or NAT gateway, the proxy, and the endpoint in the cloud config.")
	return &finding{
		summary: "it cannot reach the cloud's API at " + target,
		fixes:   []cause.Fix{fix},
		// Without the pod's spec or the name server, a lookup that times out may be a dns-deadlock.
		likely: c.workload.Spec == nil && c.shows(unansweredLookup),
	}
}
