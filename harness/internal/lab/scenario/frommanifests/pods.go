package frommanifests

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const nonRootUser = 65532

// These point at servers of the real cluster.
var foreignVariables = []string{"KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "HTTP_PROXY", "HTTPS_PROXY"}

// Cast gives containers their stand-ins, and remembers what it had to change for that.
type Cast struct {
	// Controller has the settings of every CCM's stand-in.
	Controller scenario.Image
	// IsReal picks the images that run as they are. It may be nil.
	IsReal func(image string) bool

	Images   []scenario.Image
	Adjusted []string
}

// Pod edits a workload's pod spec so that stand-ins can run in it.
func (c *Cast) Pod(w *workloads.Workload) error {
	ref, spec := w.Ref, w.Spec
	main := w.MainContainer().Name
	containers := object.Containers(spec)
	// Where containers share an image, the one that does the job keeps its name.
	slices.SortStableFunc(containers, func(a, b *corev1.Container) int {
		return rank(b.Name == main) - rank(a.Name == main)
	})
	for _, container := range containers {
		adjust := func(what string) {
			c.Adjusted = append(c.Adjusted, fmt.Sprintf("%s, container %s: %s", ref, container.Name, what))
		}
		image := c.imageFor(w, container, container.Name == main)
		if c.IsReal == nil || !c.IsReal(container.Image) {
			image.Command = takeOver(container, adjust)
			suit(spec, container, image.Program, adjust)
			if image.Program == "ccm" && w.Role == workloads.NodeManager {
				container.Args = append(container.Args, "--controllers=cloud-node", "--leader-elect=false", "--secure-port=0")
			}
		}
		if err := c.serve(container, image, adjust); err != nil {
			return fmt.Errorf("%s: %w", ref, err)
		}
	}
	return nil
}

func rank(first bool) int {
	if first {
		return 1
	}
	return 0
}

func (c *Cast) imageFor(w *workloads.Workload, container *corev1.Container, isMain bool) scenario.Image {
	isInit := slices.ContainsFunc(w.Spec.InitContainers, func(other corev1.Container) bool { return other.Name == container.Name })
	switch {
	case isMain && w.IsCCM():
		return c.Controller
	case isMain && w.IsCNIAgent():
		return scenario.Image{Program: "cni"}
	case container.RestartPolicy == nil && (isInit || w.Ref.Kind == object.Job):
		return scenario.Image{Program: "job"}
	}
	return scenario.Image{Program: "workload"}
}

// takeOver returns the command under which the stand-in has to be in the image.
func takeOver(container *corev1.Container, adjust func(string)) string {
	if len(container.Command) == 0 {
		return ""
	}
	command := container.Command[0]
	mounted, _ := podrefs.MountOf(container, command)
	plainPath := path.Clean(command) == command && (path.IsAbs(command) || !strings.Contains(command, "/")) && !strings.ContainsAny(command, "$ ") && strings.Trim(command, "./") != ""
	if podflags.IsScript(container) || mounted != "" || !plainPath {
		container.Command, container.Args = nil, podflags.Arguments(container)
		adjust("the stand-in runs in place of " + command + ", with its flags")
		return ""
	}
	return command
}

// suit removes what would need the real program or the real cluster.
func suit(spec *corev1.PodSpec, container *corev1.Container, program string, adjust func(string)) {
	container.Lifecycle = nil
	for _, probe := range []**corev1.Probe{&container.StartupProbe, &container.LivenessProbe, &container.ReadinessProbe} {
		if *probe != nil && (program != "ccm" || !asksLibrary(container, *probe)) {
			*probe = nil
			adjust("a probe that the stand-in cannot answer is left out")
		}
	}
	container.Env = slices.DeleteFunc(container.Env, func(variable corev1.EnvVar) bool {
		foreign := slices.Contains(foreignVariables, strings.ToUpper(variable.Name))
		if foreign {
			adjust(variable.Name + " is left out")
		}
		return foreign || strings.HasPrefix(variable.Name, "STAND_IN_")
	})
	if program == "ccm" && configComesLater(spec, container) {
		podflags.Edit(container, "cloud-config", func(string) (string, bool) { return "", false })
		adjust("--cloud-config is left out, as no placeholder could supply its file")
	}
	if container.ImagePullPolicy == corev1.PullNever {
		container.ImagePullPolicy = corev1.PullIfNotPresent
	}
	// The real image names its user, and the stand-in's does not.
	pod, own := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{}), ptr.Deref(container.SecurityContext, corev1.SecurityContext{})
	if ptr.Deref(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot), false) && cmp.Or(own.RunAsUser, pod.RunAsUser) == nil {
		own.RunAsUser = new(int64(nonRootUser))
		container.SecurityContext = &own
	}
	if program == "cni" {
		asPodNetwork(spec, container)
	}
	if _, ownLogin := podflags.Value(container, "kubeconfig"); program == "cni" || (program == "ccm" && ownLogin) {
		spec.AutomountServiceAccountToken = new(true)
	}
}

func asksLibrary(container *corev1.Container, probe *corev1.Probe) bool {
	ports := []string{podflags.SecurePort(container), podflags.DefaultSecurePort, podflags.InsecurePort}
	return slices.Contains(ports, podflags.ProbedPort(container, probe)) && !podflags.OnControllerRuntime(container)
}

// configComesLater spots a --cloud-config that only another container, a driver or an optional object would supply.
func configComesLater(spec *corev1.PodSpec, container *corev1.Container) bool {
	file, _ := podflags.Value(container, "cloud-config")
	holder, _ := podrefs.MountOf(container, file)
	return slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool {
		required := (v.Secret != nil && !ptr.Deref(v.Secret.Optional, false)) || (v.ConfigMap != nil && !ptr.Deref(v.ConfigMap.Optional, false))
		return v.Name == holder && v.HostPath == nil && !required
	})
}

// asPodNetwork keeps where a CNI may run, which is what can deadlock, and replaces the rest.
func asPodNetwork(spec *corev1.PodSpec, container *corev1.Container) {
	const folder, volume = "/etc/cni/net.d", "stand-in-cni"
	container.Command, container.Args = container.Command[:min(1, len(container.Command))], nil
	container.Env = []corev1.EnvVar{{Name: "NODE_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}}}}
	container.SecurityContext = &corev1.SecurityContext{
		RunAsUser: new(int64(0)), RunAsNonRoot: new(false), Capabilities: &corev1.Capabilities{Add: []corev1.Capability{"NET_ADMIN"}},
	}
	container.VolumeMounts = []corev1.VolumeMount{{Name: volume, MountPath: folder}}
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{
		HostPath: &corev1.HostPathVolumeSource{Path: folder, Type: new(corev1.HostPathDirectoryOrCreate)},
	}})
}

// serve puts the image in the registry under the container's own name for it, wherever that is possible.
func (c *Cast) serve(container *corev1.Container, image scenario.Image, adjust func(string)) error {
	wanted, _, pinned := strings.Cut(container.Image, "@")
	tag, err := name.NewTag(wanted)
	if err != nil {
		return fmt.Errorf("%q is not an image's name: %w", container.Image, err)
	}
	if pinned {
		adjust("its image is taken by name, not by digest")
	}
	for n := 2; ; n++ {
		image.Name = wanted
		i := slices.IndexFunc(c.Images, func(other scenario.Image) bool { return other.Path() == image.Path() })
		if i < 0 {
			c.Images = append(c.Images, image)
		}
		if i < 0 || (c.Images[i].Program == image.Program && c.Images[i].Command == image.Command) || (c.IsReal != nil && c.IsReal(container.Image)) {
			container.Image = wanted
			return nil
		}
		wanted = fmt.Sprintf("%s:%s-%d", tag.Context(), tag.TagStr(), n)
	}
}
