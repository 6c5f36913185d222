package workloads

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Words are generic words to look for in the names of workloads, containers and images.
type Words []string

var (
	ccmWords               = Words{"cloud-provider", "cloud-controller", "ccm", "cpi"}
	shortCCMNames          = Words{"cloud-provider", "ccm", "cpi"}
	fullCCMName            = Words{"cloud-controller-manager"}
	clusterAPIWords        = Words{"cluster-api"}
	nodeManagerWords       = Words{"cloud-node-manager"}
	installerWords         = Words{"operator", "helm-install", "helm-delete"}
	loadBalancerOnlyWords  = Words{"kube-vip", "metallb", "lb", "loadbalancer", "load-balancer"}
	machineControllerWords = Words{"machine-controller", "machine-api-controllers", "clusterapi-controllers"}
	clusterDNSWords        = Words{"coredns", "kube-dns"}
	podNetworkWords        = Words{
		"cni", "cilium", "calico", "canal", "flannel", "weave-net", "kindnet",
		"kube-router", "antrea", "kube-ovn", "ovnkube", "tigera-operator",
	}
	// These take --cloud-provider too, or live in a provider's repository, and initialise no node.
	companionWords = Words{
		"autoscaler", "kube-controller-manager", "kube-apiserver", "kubelet", "csi", "webhook", "exporter",
		"ingress", "keystone", "kms", "healer", "karpenter", "credential", "spring-cloud", "provider-ip",
		"flexvolume", "volume-provisioner",
	}

	// The name of a static pod ends in that of its node, which may have any word in it.
	systemPodName = regexp.MustCompile(`^(etcd|kube-scheduler|kube-proxy)(-|$)`)

	componentLabels = []string{"component", "app.kubernetes.io/component", "k8s-app"}
	tagOrDigest     = regexp.MustCompile(`[:@].*`)
)

// In reports whether one of the names has one of the words as a whole word.
func (words Words) In(names ...string) bool {
	for _, name := range names {
		for _, word := range words {
			if hasWord(name, word) {
				return true
			}
		}
	}
	return false
}

// hasWord uses no regular expression, because it runs on every workload of a large cluster.
func hasWord(name, word string) bool {
	from := 0
	for {
		i := strings.Index(name[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		end := start + len(word)
		startsWord := start == 0 || isSeparator(name[start-1])
		endsWord := end == len(name) || isSeparator(name[end])
		if startsWord && endsWord {
			return true
		}
		from = start + 1
	}
}

// isSeparator is false for a digit, so that the random end of a pod's name holds no word.
func isSeparator(b byte) bool { return (b < 'a' || b > 'z') && (b < '0' || b > '9') }

func namesCCM(names ...string) bool { return ccmWords.In(names...) }

// hasGluedName finds a name such as "hcloud-controller-manager". Cluster API's providers have such names too.
func hasGluedName(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "cloud-controller") })
}

// ownName is a workload's name, without the node's name that a static pod has at its end.
func ownName(ref object.Ref, spec *corev1.PodSpec) string {
	if ref.Kind != object.Pod || spec == nil {
		return ref.Name
	}
	return strings.TrimSuffix(ref.Name, "-"+spec.NodeName)
}

// allNames returns the names that a workload, its component labels and its containers go by.
func allNames(ref object.Ref, labels map[string]string, spec *corev1.PodSpec) []string {
	names := []string{ownName(ref, spec)}
	for _, label := range componentLabels {
		names = append(names, labels[label])
	}
	if spec == nil {
		return names
	}
	for i := range spec.Containers {
		container := &spec.Containers[i]
		names = append(names, container.Name)
		names = append(names, programNames(container)...)
	}
	return names
}

// programNames returns the names of a container's image and command.
// The image's folders are left out, because a provider's CSI driver shares them with its CCM.
func programNames(container *corev1.Container) []string {
	image := tagOrDigest.ReplaceAllString(path.Base(container.Image), "")
	if len(container.Command) == 0 {
		return []string{image}
	}
	return []string{image, path.Base(container.Command[0])}
}
