package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/cmdline"
)

const defaultSecurePort = "10258"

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
			manual("Point the probe at /healthz on the secure port, over HTTPS", kubectl("edit", c.of.ref)),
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
	foresee: eachPlanned(func(_ *view, w *workload) []*finding {
		c := w.container("")
		plain := PlainProbes(c)
		if w.role != cloudController || len(plain) == 0 {
			return nil
		}
		field := "startupProbe"
		if c.LivenessProbe != nil && c.LivenessProbe.HTTPGet == plain[0] {
			field = "livenessProbe"
		} else if c.ReadinessProbe != nil && c.ReadinessProbe.HTTPGet == plain[0] {
			field = "readinessProbe"
		}
		return []*finding{{
			summary: "its " + strings.TrimSuffix(field, "Probe") + " probe speaks HTTP to an HTTPS port", permanent: true,
			effect: "the kubelet takes " + w.noun() + " for broken", facts: fact("spec", "the probe of port %s has no scheme: HTTPS", plain[0].Port.String()),
			fixes: []cause.Fix{probeOverHTTPS}, detail: cause.Detail{Container: c.Name, Field: w.containerField(c, field, "httpGet")},
		}}
	}),
}

var probeOverHTTPS = cause.Fix{ID: cause.ProbeOverHTTPS, Summary: "Probe over HTTPS"}

// PlainProbes returns a CCM container's probes that speak HTTP to its secure port.
func PlainProbes(container *corev1.Container) []*corev1.HTTPGetAction {
	securePort, _ := cmdline.Value(container, "secure-port")
	var plain []*corev1.HTTPGetAction
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe} {
		if probe == nil || probe.HTTPGet == nil || probe.HTTPGet.Scheme == corev1.URISchemeHTTPS {
			continue
		}
		port := probe.HTTPGet.Port.String()
		if named := find(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port }); named.Name != "" {
			port = strconv.Itoa(int(named.ContainerPort))
		}
		if port == cmp.Or(securePort, defaultSecurePort) {
			plain = append(plain, probe.HTTPGet)
		}
	}
	return plain
}
