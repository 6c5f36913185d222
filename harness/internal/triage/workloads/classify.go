package workloads

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

func (c *Cluster) assignRoles() {
	for _, w := range c.Workloads {
		w.Role = classify(w.Ref, w.Labels, w.Spec)
		if w.Role == NoRole && w.Spec == nil && c.logsAsCCM(w) {
			w.Role = CloudController
		}
	}
	c.demoteCompanions()
	c.hasController = len(c.WithRole(CloudController))+len(c.WithRole(NodeManager)) > 0
}

// classify looks at names, flags and tolerations together, because providers have no single one in common.
func classify(ref object.Ref, labels map[string]string, spec *corev1.PodSpec) Role {
	names := allNames(ref, labels, spec)
	isNamedCCM := namesCCM(names...)
	switch {
	case nodeManagerWords.In(names...):
		return NodeManager
	case companionWords.In(ref.Name):
		return NoRole
	case isNamedCCM && (ref.Kind == object.Job || installerWords.In(ref.Name)):
		return Installer
	case isNamedCCM:
		return CloudController
	case !companionWords.In(names...) && actsAsCCM(spec):
		return CloudController
	case machineControllerWords.In(names...):
		return MachineController
	case podNetworkWords.In(ref.Name):
		return PodNetwork
	case ref.Kind == object.DaemonSet && mountsCNIConfig(spec):
		return PodNetwork
	case ref.Kind != object.Job && clusterDNSWords.In(names...):
		return ClusterDNS
	}
	return NoRole
}

var endsAsCCM = regexp.MustCompile(`(ccm|cpi|cloud-provider|controller|controller-manager)$`)

// demoteCompanions takes the role from workloads that only share a chart's name with the CCM, as acme-ccm-metrics does.
func (c *Cluster) demoteCompanions() {
	controllers := c.WithRole(CloudController)
	if !slices.ContainsFunc(controllers, runsCCMProgram) {
		return
	}
	for _, w := range controllers {
		if w.Spec != nil && !runsCCMProgram(w) && !endsAsCCM.MatchString(w.Ref.Name) {
			w.Role = NoRole
		}
	}
}

// runsCCMProgram reports whether the image, the command or a flag shows that a workload is a CCM.
func runsCCMProgram(w *Workload) bool {
	container := w.MainContainer()
	return namesCCM(programNames(container)...) || hasAnyFlag(container, "cloud-provider", "cloud-config", "controllers")
}

func runsCloudController(container corev1.Container) bool {
	_, takesProvider := podflags.Value(&container, "cloud-provider")
	return takesProvider || namesCCM(container.Name) || namesCCM(programNames(&container)...)
}

func hasAnyFlag(container *corev1.Container, flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return len(podflags.Values(container, flag)) > 0 })
}

// Few programs other than a CCM take these.
var ccmFlags = []string{"allow-untagged-cloud", "configure-cloud-routes", "use-service-account-credentials", "controllers"}

// actsAsCCM recognises a CCM whose names say nothing. It takes two signs together.
func actsAsCCM(spec *corev1.PodSpec) bool {
	if spec == nil {
		return false
	}
	namesCloudTaint := func(toleration corev1.Toleration) bool { return toleration.Key == CloudTaintKey }
	toleratesCloudTaint := slices.ContainsFunc(spec.Tolerations, namesCloudTaint)
	for i := range spec.Containers {
		container := &spec.Containers[i]
		if len(container.Command)+len(container.Args) == 0 {
			continue
		}
		provider, given := podflags.Value(container, "cloud-provider")
		namesProvider := given && provider != "external"
		if namesProvider && (toleratesCloudTaint || hasAnyFlag(container, ccmFlags...)) {
			return true
		}
		if toleratesCloudTaint && hasAnyFlag(container, "cloud-config") {
			return true
		}
	}
	return false
}

// logsAsCCM recognises a CCM of which only a name and a log were pasted.
func (c *Cluster) logsAsCCM(w *Workload) bool {
	if companionWords.In(w.Ref.Name) {
		return false
	}
	for _, log := range c.Logs {
		wroteLog := func(pod *corev1.Pod) bool { return pod.Name == log.Pod }
		if slices.ContainsFunc(w.Pods, wroteLog) && logs.IsFromCCM(log.Text) {
			return true
		}
	}
	return false
}

func mountsCNIConfig(spec *corev1.PodSpec) bool {
	if spec == nil || !spec.HostNetwork {
		return false
	}
	return slices.ContainsFunc(spec.Volumes, func(volume corev1.Volume) bool {
		return volume.HostPath != nil && strings.HasSuffix(path.Clean(volume.HostPath.Path), "cni/net.d")
	})
}
