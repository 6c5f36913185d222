package diagnose

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	failedProbe = kubernetesSign(`(Liveness|Readiness|Startup) probe failed: (.*)`)
	// An HTTPS server answers plain HTTP with 400.
	plainToTLS = regexp.MustCompile(`statuscode: 400|HTTP request to an HTTPS server|malformed HTTP response`)
	otherFault = regexp.MustCompile(`statuscode: 40[134]|HTTP response to HTTPS client`)
	deadPort   = regexp.MustCompile(`:10253\b.*connection refused`)
)

var probeMisconfigured = &Rule{
	ID:      cause.ProbeMisconfigured,
	What:    "A probe fails a working CCM, as when it speaks HTTP to the HTTPS port.",
	Signs:   "The kubelet reports a probe that gets 400, 401, 403 or 404, uses the wrong scheme, or asks the removed insecure port.",
	Remedy:  "Automatic where the probe needs HTTPS. Otherwise manual.",
	Example: "https://github.com/kubermatic/kubermatic/pull/12372",
	stage:   working,
	find: eachClue(func(_ *view, c *clue) *finding {
		groups := c.match(failedProbe)
		if groups == nil || !c.of.talksToCloud() {
			return nil
		}
		f := &finding{effect: "the kubelet takes " + c.of.noun() + " for broken", permanent: true, fixes: []cause.Fix{
			manual("Point the probe at /healthz on the secure port, over HTTPS", c.of.editStep()),
		}}
		probe := "its " + strings.ToLower(groups[1]) + " probe"
		container := c.of.container(c.container)
		switch {
		case plainToTLS.MatchString(groups[2]) || (len(PlainProbes(container)) > 0 && !strings.Contains(groups[2], "connection refused")):
			f.summary = probe + " speaks HTTP to an HTTPS port"
			f.fixes = slices.Insert(f.fixes, 0, probeOverHTTPS)
		case otherFault.MatchString(groups[2]) || deadPort.MatchString(groups[2]):
			f.summary = probe + " asks for something that it does not serve"
		default:
			return nil
		}
		return f
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		c := w.container("")
		if w.role != cloudController || podflags.OnControllerRuntime(c) {
			return nil
		}
		for _, probe := range []struct {
			kind string
			*corev1.Probe
		}{{"liveness", c.LivenessProbe}, {"readiness", c.ReadinessProbe}, {"startup", c.StartupProbe}} {
			if f := v.plannedProbeFault(c, probe.Probe); f != nil {
				f.summary, f.effect, f.permanent = "its "+probe.kind+" probe "+f.summary, "the kubelet takes "+w.noun()+" for broken", true
				f.detail = cause.Detail{Container: c.Name, Field: w.containerField(c, probe.kind+"Probe", "httpGet")}
				return []*finding{f}
			}
		}
		return nil
	}),
}

// plannedProbeFault is sure only where something shows that the controller is built on k8s.io/cloud-provider.
func (v *view) plannedProbeFault(c *corev1.Container, probe *corev1.Probe) *finding {
	_, takesProvider := podflags.Value(c, "cloud-provider")
	_, movesPort := podflags.Value(c, "secure-port")
	port, secure := podflags.ProbedPort(c, probe), podflags.SecurePort(c)
	f := &finding{
		warning: !takesProvider && !movesPort && v.plan.Library.IsZero(), facts: fact("spec", "it probes port %s, and the secure port is %s", port, secure),
		fixes: []cause.Fix{manual("Point the probe at /healthz on the secure port, over HTTPS", "The default secure port is "+podflags.DefaultSecurePort+".")},
	}
	switch {
	case port == secure && probe.HTTPGet != nil && probe.HTTPGet.Scheme != corev1.URISchemeHTTPS:
		f.summary, f.fixes = "speaks HTTP to an HTTPS port", []cause.Fix{probeOverHTTPS}
	case port == podflags.DefaultSecurePort && port != secure && !strings.Contains(secure, "$"):
		f.summary = "asks the default port, and --secure-port has moved it"
	case port == podflags.InsecurePort && (v.plan.Library.IsZero() || v.plan.Library.Flag("port").Rejected):
		f.summary, f.warning = "asks the insecure port, which k8s.io/cloud-provider has removed", v.plan.Library.IsZero()
	default:
		return nil
	}
	return f
}

var probeOverHTTPS = cause.Fix{ID: cause.ProbeOverHTTPS, Summary: "Probe over HTTPS"}

// PlainProbes returns a CCM container's probes that speak HTTP to its secure port.
func PlainProbes(container *corev1.Container) []*corev1.HTTPGetAction {
	var plain []*corev1.HTTPGetAction
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe} {
		if podflags.ProbedPort(container, probe) == podflags.SecurePort(container) && probe.HTTPGet != nil && probe.HTTPGet.Scheme != corev1.URISchemeHTTPS {
			plain = append(plain, probe.HTTPGet)
		}
	}
	return plain
}
