package diagnose

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// This file says where a controller's variables, flags and files get their values. It never says what the values are.

var (
	variableName       = regexp.MustCompile(`\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b`)
	credentialVariable = regexp.MustCompile(`TOKEN|KEY|SECRET|PASS|CRED|USER|AUTH`)
)

// describeSetting says in a sentence where a variable, a flag or a key of the cloud config comes from.
func describeSetting(c *clue, name string) string {
	w := c.workload
	container := c.containerSpec()
	isVariable := name == strings.ToUpper(name)
	switch {
	case strings.HasPrefix(name, "--"):
		return describeFlag(w, container, name)
	case isVariable:
		return describeVariable(w, container, name)
	}
	return strings.TrimSpace("The setting is " + name + ", in its cloud config. " + describeConfigFile(w, container))
}

func describeFlag(w *workload, container *corev1.Container, flag string) string {
	_, given := podflags.Value(container, strings.TrimPrefix(flag, "--"))
	switch {
	case w.Spec == nil:
		return "The flag is " + flag + ", in its container's command or args."
	case !given:
		return fmt.Sprintf("%s does not pass %s.", w.Ref, flag)
	case flag == "--cloud-config":
		return describeConfigFile(w, container)
	}
	return fmt.Sprintf("%s is among the arguments of %s.", flag, w.Ref)
}

func describeVariable(w *workload, container *corev1.Container, name string) string {
	if w.Spec == nil {
		return name + " is a variable of its container. 'kubectl describe' on its pod shows which Secret, if any, it comes from."
	}
	for _, variable := range slices.Backward(container.Env) {
		if variable.Name == name {
			return name + " " + variableSource(w, variable) + "."
		}
	}
	if sources := wholeObjectSources(w, container); len(sources) > 0 {
		return fmt.Sprintf("%s can only come from %s, whose keys become its variables.", name, lists.Join(sources, "or"))
	}
	return fmt.Sprintf("%s does not set %s.", w.Ref, name)
}

func variableSource(w *workload, variable corev1.EnvVar) string {
	from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
	switch {
	case from.SecretKeyRef != nil:
		return fmt.Sprintf("comes from the key %s of %s", from.SecretKeyRef.Key, inNamespaceOf(w, object.Secret, from.SecretKeyRef.Name))
	case from.ConfigMapKeyRef != nil:
		config := inNamespaceOf(w, object.ConfigMap, from.ConfigMapKeyRef.Name)
		return fmt.Sprintf("comes from the key %s of %s", from.ConfigMapKeyRef.Key, config)
	case from.FieldRef != nil:
		return "comes from the pod's " + from.FieldRef.FieldPath
	}
	return "is written out in " + w.Ref.String()
}

// wholeObjectSources names the objects of a container's envFrom.
func wholeObjectSources(w *workload, container *corev1.Container) []string {
	var sources []string
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			sources = append(sources, inNamespaceOf(w, object.Secret, from.SecretRef.Name).String())
		}
		if from.ConfigMapRef != nil {
			sources = append(sources, inNamespaceOf(w, object.ConfigMap, from.ConfigMapRef.Name).String())
		}
	}
	return sources
}

func inNamespaceOf(w *workload, kind, name string) object.Ref {
	return object.Ref{Kind: kind, Namespace: w.Ref.Namespace, Name: name}
}

// describeConfigFile says where the file that --cloud-config names comes from. It is empty if there is no such flag.
func describeConfigFile(w *workload, container *corev1.Container) string {
	file, _ := podflags.Value(container, "cloud-config")
	if file == "" {
		return ""
	}
	name, inVolume := podrefs.MountOf(container, file)
	source := describeVolume(w, w.Volume(name), inVolume)
	if source == "" {
		return "Its cloud config is " + file + ", which no Secret, ConfigMap or hostPath of its pod provides."
	}
	return "Its cloud config, " + file + ", is " + source + "."
}

// describeVolume names what holds a file of a volume, or all of it if inVolume is empty. It returns "" for other kinds of volume.
func describeVolume(w *workload, volume *corev1.Volume, inVolume string) string {
	if volume != nil && volume.HostPath != nil {
		return path.Join(volume.HostPath.Path, inVolume) + " on the node"
	}
	if volume != nil && volume.Projected != nil {
		return describeProjection(w, volume, inVolume)
	}
	source, items := volumeSource(volume)
	if source.Name == "" {
		return ""
	}
	source.Namespace = w.Ref.Namespace
	if inVolume == "" {
		return source.String()
	}
	key := inVolume
	for _, item := range items {
		if item.Path == inVolume {
			key = item.Key
		}
	}
	return fmt.Sprintf("the key %s of %s", key, source)
}

// describeProjection names the source that lists a file, or else those that may have it among their keys.
func describeProjection(w *workload, volume *corev1.Volume, inVolume string) string {
	var candidates []string
	for _, source := range slices.Backward(podrefs.FileSources(w.Ref.Namespace, volume)) {
		item := lists.Find(source.Items, func(item corev1.KeyToPath) bool { return item.Path == inVolume })
		if item.Key != "" {
			return fmt.Sprintf("the key %s of %s", item.Key, source.Object)
		}
		if len(source.Items) == 0 {
			candidates = append(candidates, source.Object.String())
		}
	}
	if len(candidates) == 0 {
		return ""
	}
	return "in " + lists.Join(candidates, "or")
}

// variableNamedIn returns a variable that an error names, or "".
func variableNamedIn(c *clue) string {
	isSaidToBeOne := strings.Contains(strings.ToLower(c.entry.InnerError), "env")
	return lists.Find(variableName.FindAllString(c.entry.InnerError, -1), func(name string) bool {
		// client-go suggests this one for any empty kubeconfig, and no longer reads it.
		if name == "KUBERNETES_MASTER" {
			return false
		}
		return isSaidToBeOne || slices.ContainsFunc(c.containerSpec().Env, func(v corev1.EnvVar) bool { return v.Name == name })
	})
}

// describeConfigSources has a sentence for each place that may hold a controller's credentials and settings.
func describeConfigSources(c *clue) []string {
	w := c.workload
	container := c.containerSpec()
	var sentences []string
	if file := describeConfigFile(w, container); file != "" {
		sentences = append(sentences, file)
	}
	for _, variable := range container.Env {
		isFromObject := variable.ValueFrom != nil && variable.ValueFrom.FieldRef == nil
		if isFromObject || credentialVariable.MatchString(variable.Name) {
			sentences = append(sentences, variable.Name+" "+variableSource(w, variable)+".")
		}
	}
	if sources := wholeObjectSources(w, container); len(sources) > 0 {
		sentences = append(sentences, "The keys of "+joinWords(sources)+" become its variables.")
	}
	configFile, _ := podflags.Value(container, "cloud-config")
	configVolume, _ := podrefs.MountOf(container, configFile)
	for _, mount := range container.VolumeMounts {
		source, _ := volumeSource(w.Volume(mount.Name))
		if source.Name != "" && mount.Name != configVolume {
			sentences = append(sentences, fmt.Sprintf("%s is mounted at %s.", inNamespaceOf(w, source.Kind, source.Name), mount.MountPath))
		}
	}
	if len(sentences) == 0 {
		return []string{"Its settings are in its variables and in the file that --cloud-config names, which mostly come from a Secret."}
	}
	return sentences
}
