package input

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

var (
	describedMount = regexp.MustCompile(`^(\S+) from (\S+) \(r[ow](?:,path="(.*)")?`)
	describedProbe = regexp.MustCompile(`^http-get (https?)://[^/]*:([\w-]+)`)
	secretVariable = regexp.MustCompile(`^<set to the key '(.+)' in secret '(.+)'>\s+Optional: (\w+)`)
)

func describedPod(meta metav1.ObjectMeta, root *field) *corev1.Pod {
	pod := sketchPod(meta.Namespace, meta.Name)
	maps.Copy(meta.Labels, pod.Labels)
	meta.OwnerReferences = pod.OwnerReferences
	meta.CreationTimestamp = root.get("Start Time").time()
	pod.ObjectMeta = meta
	pod.Spec = describedSpec(root)
	setController(pod, root)

	node, address, _ := strings.Cut(root.get("Node").value, "/")
	if node != "<none>" {
		pod.Spec.NodeName = node
		pod.Spec.HostNetwork = address != "" && address == root.get("IP").value
	}
	if pod.Spec.NodeName == "" {
		// Nothing shows the network of a pod that has no node. Most CCMs use the host's, and to assume so never blames the CNI wrongly.
		pod.Spec.HostNetwork = true
		if !root.has("Tolerations") {
			pod.Spec = corev1.PodSpec{}
		}
	}
	pod.Spec.Priority = new(atoi(root.get("Priority").value))
	phase, _, _ := strings.Cut(root.get("Status").value, " ")
	pod.Status.Phase = cmp.Or(corev1.PodPhase(phase), corev1.PodUnknown)
	if phase == "Terminating" {
		pod.DeletionTimestamp = &metav1.Time{}
	}
	pod.Status.InitContainerStatuses = describedStatuses(root.get("Init Containers"))
	pod.Status.ContainerStatuses = describedStatuses(root.get("Containers"))
	saysReady := func(row string) bool { return slices.Equal(strings.Fields(row), []string{"Ready", "True"}) }
	setReady(pod, slices.ContainsFunc(root.get("Conditions").list(), saysReady))
	return pod
}

func describedSpec(root *field) corev1.PodSpec {
	spec := corev1.PodSpec{NodeSelector: root.get("Node-Selectors").pairs()}
	for _, f := range root.get("Init Containers").children {
		spec.InitContainers = append(spec.InitContainers, describedContainer(f))
	}
	for _, f := range root.get("Containers").children {
		spec.Containers = append(spec.Containers, describedContainer(f))
	}
	for _, f := range root.get("Volumes").children {
		volume := corev1.Volume{Name: f.key}
		kind, _, _ := strings.Cut(f.get("Type").value, " ")
		switch kind {
		case "HostPath":
			volume.HostPath = &corev1.HostPathVolumeSource{Path: f.get("Path").value}
		case object.Secret:
			volume.Secret = &corev1.SecretVolumeSource{SecretName: f.get("SecretName").value}
		case object.ConfigMap:
			volume.ConfigMap = &corev1.ConfigMapVolumeSource{}
			volume.ConfigMap.Name = f.get("Name").value
		}
		spec.Volumes = append(spec.Volumes, volume)
	}
	for _, text := range root.get("Tolerations").list() {
		spec.Tolerations = append(spec.Tolerations, describedToleration(text))
	}
	return spec
}

// describedToleration reads "key=value:Effect op=Exists for 300s", of which any part may be absent.
func describedToleration(text string) corev1.Toleration {
	toleration := corev1.Toleration{}
	if strings.Contains(text, "op=Exists") {
		toleration.Operator = corev1.TolerationOpExists
	}
	first, _, _ := strings.Cut(text, " ")
	if first != "op=Exists" {
		pair, effect, _ := strings.Cut(first, ":")
		toleration.Key, toleration.Value, _ = strings.Cut(pair, "=")
		toleration.Effect = corev1.TaintEffect(effect)
	}
	if toleration.Key == "" { // An older kubectl leaves the operator out, and only this one allows no key.
		toleration.Operator = corev1.TolerationOpExists
	}
	return toleration
}

func describedContainer(f *field) corev1.Container {
	container := corev1.Container{
		Name:           f.key,
		Image:          f.get("Image").value,
		Command:        f.get("Command").list(),
		Args:           f.get("Args").list(),
		Resources:      corev1.ResourceRequirements{Requests: quantities(f.get("Requests"))},
		LivenessProbe:  probe(f.get("Liveness")),
		ReadinessProbe: probe(f.get("Readiness")),
	}
	for _, child := range f.get("Environment").children {
		container.Env = append(container.Env, describedVariable(child))
	}
	for _, text := range f.get("Mounts").list() {
		if mount := describedMount.FindStringSubmatch(text); mount != nil {
			volumeMount := corev1.VolumeMount{MountPath: mount[1], Name: mount[2], SubPath: mount[3]}
			container.VolumeMounts = append(container.VolumeMounts, volumeMount)
		}
	}
	for _, key := range []string{"Host Port", "Host Ports"} {
		for text := range strings.SplitSeq(f.get(key).value, ", ") {
			number, _, _ := strings.Cut(text, "/")
			port := atoi(number)
			if port > 0 {
				container.Ports = append(container.Ports, corev1.ContainerPort{ContainerPort: port, HostPort: port})
			}
		}
	}
	return container
}

func describedVariable(f *field) corev1.EnvVar {
	if from := secretVariable.FindStringSubmatch(f.value); from != nil {
		secret := &corev1.SecretKeySelector{Key: from[1], Optional: new(from[3] == "true")}
		secret.Name = from[2]
		return corev1.EnvVar{Name: f.key, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: secret}}
	}
	if strings.HasPrefix(f.value, "<set to") {
		return corev1.EnvVar{Name: f.key, ValueFrom: &corev1.EnvVarSource{}}
	}
	return corev1.EnvVar{Name: f.key, Value: f.value}
}

func probe(f *field) *corev1.Probe {
	parts := describedProbe.FindStringSubmatch(f.value)
	if parts == nil {
		return nil
	}
	get := &corev1.HTTPGetAction{Scheme: corev1.URIScheme(strings.ToUpper(parts[1])), Port: intstr.Parse(parts[2])}
	return &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: get}}
}

func describedStatuses(containers *field) []corev1.ContainerStatus {
	var statuses []corev1.ContainerStatus
	for _, f := range containers.children {
		if f.has("State") {
			statuses = append(statuses, corev1.ContainerStatus{
				Name:                 f.key,
				RestartCount:         atoi(f.get("Restart Count").value),
				State:                describedState(f.get("State")),
				LastTerminationState: describedState(f.get("Last State")),
			})
		}
	}
	return statuses
}

func describedState(f *field) (state corev1.ContainerState) {
	reason := f.get("Reason").value
	message := strings.Join(f.get("Message").list(), "\n")
	switch f.value {
	case "Waiting":
		state.Waiting = &corev1.ContainerStateWaiting{Reason: reason, Message: message}
	case "Running":
		state.Running = &corev1.ContainerStateRunning{StartedAt: f.get("Started").time()}
	case "Terminated":
		state.Terminated = &corev1.ContainerStateTerminated{
			Reason:     reason,
			Message:    message,
			ExitCode:   atoi(f.get("Exit Code").value),
			StartedAt:  f.get("Started").time(),
			FinishedAt: f.get("Finished").time(),
		}
	}
	return state
}
