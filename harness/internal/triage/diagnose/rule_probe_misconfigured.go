package diagnose

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// ProbeMisconfigured means that a probe fails a controller that works.
const ProbeMisconfigured cause.ID = "probe-misconfigured"

func init() {
	register(Rule{
		ID:      ProbeMisconfigured,
		What:    "A probe fails a working CCM, as when it speaks HTTP to the HTTPS port.",
		Signs:   "The kubelet reports a probe that gets 400, 401, 403 or 404, uses the wrong scheme, or asks the removed insecure port.",
		Remedy:  "Automatic where the probe needs HTTPS. Otherwise manual.",
		Example: "https://github.com/kubermatic/kubermatic/pull/12372",
		Traits: cause.Traits{
			Rank:       cause.RankConnections + 50,
			Stage:      cause.Running,
			Supersedes: []cause.ID{KubernetesAPIUnreachable, CloudAPIUnreachable, CloudConfigInvalid, CloudPermissionDenied},
		},
		find:    eachClue(findProbeMisconfigured),
		predict: eachSpec(predictProbeMisconfigured),
	})
}

var probeOverHTTPS = cause.Fix{ID: cause.ProbeOverHTTPS, Summary: "Probe over HTTPS"}

const (
	pointAtHealthz = "Point the probe at /healthz on the secure port, over HTTPS"
	speaksHTTP     = "speaks HTTP to an HTTPS port"
)

func findProbeMisconfigured(_ *view, c *clue) *finding {
	if !c.is(signatures.ProbeFailure) || !c.workload.TalksToCloud() {
		return nil
	}
	kind := strings.ToLower(c.known.Group("probe"))
	byHand := manual(pointAtHealthz, editStep(c.workload))
	hasHTTPProbe := len(HTTPProbesOfSecurePort(c.containerSpec())) > 0
	wasReached := !c.contains("connection refused")
	switch {
	case c.known.Group("plainHTTP") != "" || (hasHTTPProbe && wasReached):
		return badProbe(c.workload, kind, speaksHTTP, probeOverHTTPS, byHand)
	case c.known.Group("notServed") != "":
		return badProbe(c.workload, kind, "asks for something that it does not serve", byHand)
	}
	return nil
}

func badProbe(w *workload, kind, fault string, fixes ...cause.Fix) *finding {
	return &finding{
		summary: "its " + kind + " probe " + fault,
		effect:  "the kubelet takes " + noun(w) + " for broken",
		fixes:   fixes,
	}
}

func predictProbeMisconfigured(v *view, w *workload) []*finding {
	container := w.MainContainer()
	if w.Role != workloads.CloudController || podflags.OnControllerRuntime(container) {
		return nil
	}
	first := cmp.Or(
		v.predictBadProbe(w, "liveness", container.LivenessProbe),
		v.predictBadProbe(w, "readiness", container.ReadinessProbe),
		v.predictBadProbe(w, "startup", container.StartupProbe),
	)
	return asList(first)
}

// predictBadProbe only warns, unless something shows that the controller is built on k8s.io/cloud-provider.
func (v *view) predictBadProbe(w *workload, kind string, probe *corev1.Probe) *finding {
	container := w.MainContainer()
	port := podflags.ProbedPort(container, probe)
	securePort := podflags.SecurePort(container)
	_, takesProvider := podflags.Value(container, "cloud-provider")
	_, takesPort := podflags.Value(container, "secure-port")
	knowsVersion := !v.install.Library.IsZero()
	isCertain := (takesProvider && !asksForPlainHTTP(container)) || takesPort || knowsVersion
	byHand := manual(pointAtHealthz, "The default secure port is "+podflags.DefaultSecurePort+".")

	// A port that comes from a variable may be the default one.
	hasMovedPort := securePort != podflags.DefaultSecurePort && !strings.Contains(securePort, "$")
	lacksInsecurePort := !knowsVersion || v.install.Library.Flag("port").Rejected
	var f *finding
	switch {
	case isHTTPToSecurePort(container, probe):
		f = badProbe(w, kind, speaksHTTP, probeOverHTTPS)
	case port == podflags.DefaultSecurePort && hasMovedPort:
		f = badProbe(w, kind, "asks the default port, and --secure-port has moved it", byHand)
	case port == podflags.InsecurePort && lacksInsecurePort:
		f = badProbe(w, kind, "asks the insecure port, which k8s.io/cloud-provider has removed", byHand)
		isCertain = knowsVersion
	default:
		return nil
	}
	f.facts = fact("spec", "it probes port %s, and the secure port is %s", port, securePort)
	f.detail = cause.Detail{Container: container.Name, Field: containerField(w, container, kind+"Probe", "httpGet")}
	f.warning = !isCertain
	return f
}

// asksForPlainHTTP reports whether a program has the flags of an insecure port. Some older commands of their own open that on 10258.
func asksForPlainHTTP(container *corev1.Container) bool {
	port, takesPort := podflags.Value(container, "port")
	_, takesAddress := podflags.Value(container, "address")
	return port != "0" && (takesPort || takesAddress)
}

// HTTPProbesOfSecurePort returns a CCM container's probes that speak HTTP to its secure port.
func HTTPProbesOfSecurePort(container *corev1.Container) []*corev1.HTTPGetAction {
	var plain []*corev1.HTTPGetAction
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe} {
		if isHTTPToSecurePort(container, probe) {
			plain = append(plain, probe.HTTPGet)
		}
	}
	return plain
}

func isHTTPToSecurePort(container *corev1.Container, probe *corev1.Probe) bool {
	if probe == nil || probe.HTTPGet == nil {
		return false
	}
	return probe.HTTPGet.Scheme != corev1.URISchemeHTTPS && podflags.ProbedPort(container, probe) == podflags.SecurePort(container)
}
