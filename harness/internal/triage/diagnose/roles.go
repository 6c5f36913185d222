package diagnose

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A role is the part that a workload plays in a cluster's bootstrap.
type role int

const (
	bystander role = iota
	cloudController
	// A nodeManager initialises only the node that it runs on.
	nodeManager
	// An installer is the Job or operator that brings the CCM.
	installer
	machineController
	podNetwork
	clusterDNS
)

var roleNouns = map[role]string{
	cloudController: "the cloud controller manager", nodeManager: "the cloud node manager",
	installer: "the cloud controller manager's installer", machineController: "the machine controller",
}

// words matches hyphenated generic words within a name. It is a plain search, as it runs on every workload.
type words []string

func (ws words) in(names ...string) bool {
	for _, name := range names {
		for _, word := range ws {
			for rest, offset := name, 0; ; {
				i := strings.Index(rest, word)
				if i < 0 {
					break
				}
				start, end := offset+i, offset+i+len(word)
				if (start == 0 || isSeparator(name[start-1])) && (end == len(name) || isSeparator(name[end])) {
					return true
				}
				rest, offset = name[start+1:], start+1
			}
		}
	}
	return false
}

func isSeparator(b byte) bool { return b < 'a' || b > 'z' }

var (
	ccmWords = words{"cloud-provider", "ccm", "cpi"}
	// These take --cloud-provider too, or live in a provider's repository, and initialise no node.
	lookAlikeWords = words{
		"autoscaler", "kube-controller-manager", "kube-apiserver", "kubelet", "csi", "webhook", "exporter",
		"ingress", "keystone", "kms", "healer", "karpenter", "credential", "spring-cloud", "provider-ip",
	}
	loadBalancerOnlyWords  = words{"kube-vip", "metallb", "lb", "loadbalancer", "load-balancer"}
	machineControllerWords = words{"machine-controller", "machine-api-controllers", "clusterapi-controllers"}
	podNetworkWords        = words{
		"cni", "cilium", "calico", "canal", "flannel", "weave-net", "kindnet", "kube-router", "antrea", "kube-ovn", "ovnkube", "tigera-operator",
	}
	clusterDNSWords = words{"coredns", "kube-dns"}
	componentLabels = []string{"component", "app.kubernetes.io/component", "k8s-app"}
	imageSuffix     = regexp.MustCompile(`[:@].*`)
)

// classify weighs several signs, since providers share no single one.
func classify(ref object.Ref, labels map[string]string, spec *corev1.PodSpec) role {
	names := []string{ref.Name}
	for _, label := range componentLabels {
		names = append(names, labels[label])
	}
	var containers []corev1.Container
	if spec != nil {
		containers = spec.Containers
	}
	for i := range containers {
		names = append(names, containerNames(&containers[i])...)
	}
	namedCCM := namesCCM(names...)
	switch {
	case (words{"cloud-node-manager"}).in(names...):
		return nodeManager
	case lookAlikeWords.in(ref.Name):
		return bystander
	case namedCCM && (ref.Kind == object.Job || (words{"operator", "helm-install", "helm-delete"}).in(ref.Name)):
		return installer
	case namedCCM || (!lookAlikeWords.in(names...) && actsAsCCM(spec)):
		return cloudController
	case machineControllerWords.in(names...):
		return machineController
	case podNetworkWords.in(ref.Name) || (ref.Kind == object.DaemonSet && mountsCNIConfig(spec)):
		return podNetwork
	case clusterDNSWords.in(names...) && ref.Kind != object.Job:
		return clusterDNS
	}
	return bystander
}

var endsAsCCM = regexp.MustCompile(`(ccm|cpi|cloud-provider|controller|controller-manager)$`)

// dropNamesakes clears those that only share a chart's name with the CCM, as acme-ccm-metrics does.
func (v *view) dropNamesakes() {
	shown := func(w *workload) bool {
		c := w.container("")
		hasFlag := func(flag string) bool { return len(podflags.Values(c, flag)) > 0 }
		return namesCCM(containerNames(c)[1:]...) || slices.ContainsFunc([]string{"cloud-provider", "cloud-config", "controllers"}, hasFlag)
	}
	controllers := v.withRole(cloudController)
	if !slices.ContainsFunc(controllers, shown) {
		return
	}
	for _, w := range controllers {
		if w.spec != nil && !shown(w) && !endsAsCCM.MatchString(w.ref.Name) {
			w.role = bystander
		}
	}
}

// Providers glue their name to the front, as in "hcloud-controller", so that phrase matches anywhere.
func namesCCM(names ...string) bool {
	return ccmWords.in(names...) || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "cloud-controller") })
}

// An image's folders are left out: a provider's CSI driver shares them with its CCM.
func containerNames(c *corev1.Container) []string {
	names := []string{c.Name, imageSuffix.ReplaceAllString(path.Base(c.Image), "")}
	if len(c.Command) > 0 {
		names = append(names, path.Base(c.Command[0]))
	}
	return names
}

func runsCloudController(c corev1.Container) bool {
	_, takesProvider := podflags.Value(&c, "cloud-provider")
	return takesProvider || namesCCM(containerNames(&c)...)
}

// actsAsCCM recognises one whose names say nothing, by two signs together.
func actsAsCCM(spec *corev1.PodSpec) bool {
	if spec == nil {
		return false
	}
	toleratesByKey := slices.ContainsFunc(spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == cloudTaintKey })
	for i := range spec.Containers {
		c := &spec.Containers[i]
		if len(c.Command)+len(c.Args) == 0 {
			continue
		}
		has := func(flag string) bool { return len(podflags.Values(c, flag)) > 0 }
		provider, named := podflags.Value(c, "cloud-provider")
		ownFlag := slices.ContainsFunc([]string{"allow-untagged-cloud", "configure-cloud-routes", "use-service-account-credentials", "controllers"}, has)
		if (named && provider != "external" && (toleratesByKey || ownFlag)) || (toleratesByKey && has("cloud-config")) {
			return true
		}
	}
	return false
}

var ccmLogLine = regexp.MustCompile(`(?i:could not init cloud provider|cloud provider could not be initialized)| (node_controller|controllermanager)\.go:\d+\] |lock \S*cloud-controller-manager`)

// logsAsCCM recognises one of which only a name and a log were pasted.
func (v *view) logsAsCCM(w *workload) bool {
	return !lookAlikeWords.in(w.ref.Name) && slices.ContainsFunc(v.Logs, func(log snapshot.Log) bool {
		return slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return pod.Name == log.Pod }) && ccmLogLine.MatchString(log.Text)
	})
}

func mountsCNIConfig(spec *corev1.PodSpec) bool {
	return spec != nil && spec.HostNetwork && slices.ContainsFunc(spec.Volumes, func(volume corev1.Volume) bool {
		return volume.HostPath != nil && strings.HasSuffix(path.Clean(volume.HostPath.Path), "cni/net.d")
	})
}

func (w *workload) initialises() bool {
	if w.role != cloudController {
		return w.role == nodeManager
	}
	return !loadBalancerOnlyWords.in(w.ref.Name) && !podflags.NodeControllerOff(w.container(""))
}

func (w *workload) bringsCCM() bool {
	return w.role == cloudController || w.role == nodeManager || w.role == installer
}

// holdsNodesUp reports whether nodes keep the taint for as long as w fails.
func (w *workload) holdsNodesUp() bool { return w.bringsCCM() || w.role == podNetwork }

func (w *workload) talksToCloud() bool {
	return w.role == cloudController || w.role == nodeManager || w.role == machineController
}

func (w *workload) noun() string {
	if noun, known := roleNouns[w.role]; known {
		return noun
	}
	return w.ref.Name
}

// Suspects picks the pods whose logs Run would read, given the same awaited objects.
func Suspects(awaited ...object.Ref) snapshot.Suspects {
	return func(pod *corev1.Pod) bool {
		owner := OwnerOf(pod)
		if slices.Contains(awaited, owner) || slices.Contains(awaited, refOf(object.Pod, pod)) {
			return true
		}
		switch classify(owner, pod.Labels, &pod.Spec) {
		case cloudController, nodeManager, installer, machineController:
			return true
		case podNetwork:
			return !isReady(pod) || slices.ContainsFunc(snapshot.ContainerStatuses(pod), hasRestarted)
		default:
			return false
		}
	}
}
