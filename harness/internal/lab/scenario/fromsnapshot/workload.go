package fromsnapshot

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const (
	// scratch is the only part of a kind node that a stranger's pod gets to see.
	scratch = "/var/lib/ccm-replay"
	// Kubernetes mounts the replay's own token here.
	tokenFolder = "/run/secrets/kubernetes.io"
	// ownLabel selects a workload's pods, whatever other labels they have.
	ownLabel = "ccm-repro/replay"
)

// A workload is one of the replay's, which may be built several times over as its fault is set and mended.
type workload struct {
	ref      object.Ref
	role     workloads.Role
	labels   map[string]string
	spec     corev1.PodSpec
	replicas int32
	// rolling keeps the old pod until a new one is Ready.
	rolling bool
}

func (w *workload) clone() *workload {
	copied := *w
	copied.spec = *w.spec.DeepCopy()
	return &copied
}

// model describes it to package workloads, and shares its spec.
func (w *workload) model() *workloads.Workload {
	return &workloads.Workload{Ref: w.ref, Role: w.role, Spec: &w.spec}
}

// container is the only one that it has.
func (w *workload) container() *corev1.Container { return &w.spec.Containers[0] }

func (w *workload) build() runtime.Object {
	meta := metav1.ObjectMeta{Namespace: w.ref.Namespace, Name: w.ref.Name}
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{ownLabel: strings.Trim(w.ref.Name[:min(len(w.ref.Name), validation.LabelValueMaxLength)], "-.")}}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{}}, Spec: *w.spec.DeepCopy()}
	maps.Copy(template.Labels, w.labels)
	maps.Copy(template.Labels, selector.MatchLabels)
	template.Spec.TerminationGracePeriodSeconds = new(int64(1))
	switch w.ref.Kind {
	case object.Pod:
		meta.Labels = template.Labels
		return &corev1.Pod{ObjectMeta: meta, Spec: template.Spec}
	case object.DaemonSet:
		return &appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template}}
	case object.Job:
		template.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
		return &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: template}}
	}
	deployment := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: new(w.replicas), Selector: selector, Template: template}}
	if !w.rolling {
		deployment.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
	}
	return deployment
}

func isValidName(ref object.Ref) bool {
	return len(validation.IsDNS1123Subdomain(ref.Name))+len(validation.IsDNS1123Label(ref.Namespace)) == 0
}

func validLabels(labels map[string]string, drop ...string) map[string]string {
	valid := map[string]string{}
	for key, value := range labels {
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) == 0 && !slices.Contains(drop, key) {
			valid[key] = value
		}
	}
	return valid
}

// Controllers add these to their pods.
var generatedLabels = []string{
	appsv1.DefaultDeploymentUniqueLabelKey, appsv1.ControllerRevisionHashLabelKey, "pod-template-generation",
	"controller-uid", "job-name", batchv1.ControllerUidLabel, batchv1.JobNameLabel,
}

// adopt rebuilds a stranger's workload from the fields that are known to be harmless. Whatever is not
// named here, such as a security context, a hook or a second container, never reaches a cluster.
func adopt(original *workloads.Workload) *workload {
	ref := original.Ref
	from := original.Spec.DeepCopy()
	if !slices.Contains([]string{object.Pod, object.DaemonSet, object.Job}, ref.Kind) {
		ref.Kind = object.Deployment
	}
	w := &workload{ref: ref, role: original.Role, labels: validLabels(original.Labels, generatedLabels...), replicas: 1, spec: corev1.PodSpec{
		HostNetwork: from.HostNetwork, DNSPolicy: from.DNSPolicy, NodeSelector: from.NodeSelector, Tolerations: from.Tolerations,
		Affinity: ownAffinity(from.Affinity), ServiceAccountName: from.ServiceAccountName,
	}}
	if w.spec.DNSPolicy == corev1.DNSNone {
		w.spec.DNSPolicy = corev1.DNSDefault
	}
	// An account of the cluster's own would bring its permissions along.
	w.spec.ServiceAccountName = "replay-" + cmp.Or(w.spec.ServiceAccountName, "default")

	c := original.MainContainer().DeepCopy()
	w.spec.Containers = []corev1.Container{{
		Name: cmp.Or(c.Name, "main"), Image: c.Image, Command: unmarked(c.Command), Args: unmarked(c.Args), Ports: c.Ports, Env: c.Env, EnvFrom: c.EnvFrom,
		// An image that a node holds already would be the real one.
		ImagePullPolicy: corev1.PullAlways,
	}}
	for i, variable := range c.Env {
		c.Env[i].Value = unmarked([]string{variable.Value})[0]
	}
	for i := range c.Ports {
		c.Ports[i].HostIP = ""
	}
	for _, mount := range c.VolumeMounts {
		if i := slices.IndexFunc(from.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }); i >= 0 && !strings.Contains(mount.MountPath, tokenFolder) {
			w.mount(from.Volumes[i], corev1.VolumeMount{Name: mount.Name, MountPath: mount.MountPath, SubPath: mount.SubPath})
		}
	}
	return w
}

// unmarked puts the placeholder, which the stand-in passes over, where redaction has been.
func unmarked(words []string) []string {
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, redact.Marker, frommanifests.Placeholder)
	}
	return words
}

// Other workloads are not replayed, so nothing could satisfy an affinity to them.
func ownAffinity(affinity *corev1.Affinity) *corev1.Affinity {
	if affinity == nil {
		return nil
	}
	affinity.PodAffinity = nil
	if node := affinity.NodeAffinity; node != nil && node.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		// This is how a DaemonSet ties a pod to a node's name.
		if slices.ContainsFunc(node.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool { return len(term.MatchFields) > 0 }) {
			affinity.NodeAffinity = nil
		}
	}
	return affinity
}

func (w *workload) mount(volume corev1.Volume, mount corev1.VolumeMount) {
	w.container().VolumeMounts = append(w.container().VolumeMounts, mount)
	if w.volume(volume.Name) != nil {
		return
	}
	kept := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	switch {
	case volume.Secret != nil:
		kept = corev1.VolumeSource{Secret: volume.Secret}
	case volume.ConfigMap != nil:
		kept = corev1.VolumeSource{ConfigMap: volume.ConfigMap}
	case volume.Projected != nil:
		projected := &corev1.ProjectedVolumeSource{}
		for _, source := range volume.Projected.Sources {
			if source.Secret != nil || source.ConfigMap != nil {
				projected.Sources = append(projected.Sources, corev1.VolumeProjection{Secret: source.Secret, ConfigMap: source.ConfigMap})
			}
		}
		kept = corev1.VolumeSource{Projected: projected}
	case volume.HostPath != nil:
		kind := corev1.HostPathDirectoryOrCreate
		if was := volume.HostPath.Type; was != nil && (*was == corev1.HostPathFile || *was == corev1.HostPathFileOrCreate) {
			kind = corev1.HostPathFile
		}
		kept = corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: inScratch(volume.HostPath.Path), Type: &kind}}
	}
	w.spec.Volumes = append(w.spec.Volumes, corev1.Volume{Name: volume.Name, VolumeSource: kept})
}

func (w *workload) volume(name string) *corev1.Volume {
	if i := slices.IndexFunc(w.spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }); i >= 0 {
		return &w.spec.Volumes[i]
	}
	return nil
}

func inScratch(hostPath string) string { return path.Join(scratch, path.Clean("/"+hostPath)) }

func (w *workload) tolerate(taints ...corev1.Taint) {
	for _, taint := range taints {
		w.spec.Tolerations = append(w.spec.Tolerations, corev1.Toleration{Key: taint.Key, Operator: corev1.TolerationOpExists})
	}
}

// anyArchitecture lets it onto this machine's nodes, whose kubelet sets that label itself.
func (w *workload) anyArchitecture() {
	isArchitecture := func(key string) bool { return strings.HasSuffix(key, corev1.LabelArchStable) }
	maps.DeleteFunc(w.spec.NodeSelector, func(key, _ string) bool { return isArchitecture(key) })
	if a := w.spec.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		for _, term := range a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
			for i, expression := range term.MatchExpressions {
				if isArchitecture(expression.Key) {
					term.MatchExpressions[i] = corev1.NodeSelectorRequirement{Key: corev1.LabelArchStable, Operator: corev1.NodeSelectorOpExists}
				}
			}
		}
	}
}

// madeUp is a workload that the input does not have.
func madeUp(kind, namespace, name, image string) *workload {
	return &workload{
		ref: object.Ref{Kind: kind, Namespace: namespace, Name: name}, replicas: 1,
		spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "ccm-repro.test/replay/" + image + ":v1"}}},
	}
}
