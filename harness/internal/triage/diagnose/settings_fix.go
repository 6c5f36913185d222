package diagnose

import (
	"cmp"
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
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// This file finds the files and variables that an operator's corrected content can replace.

// A variable with such a name holds the path of a credential, and not the credential.
var pathVariable = regexp.MustCompile(`_(?:FILE|PATH|DIR|CREDENTIALS)$`)

// withReplacement adds the fix that takes the corrected content, where a file or a variable can hold that.
func withReplacement(c *clue, f *finding) *finding {
	if c.workload.Spec == nil || slices.ContainsFunc(c.workload.Pods, isStatic) {
		return f
	}
	name := cmp.Or(c.known.SettingName(), variableNamedIn(c), unreadableFileIn(c).path)
	settings := settingsOf(c.workload, c.containerSpec())
	chosen, isReplaceable := settingAtFault(c, settings, name)
	if !isReplaceable {
		return f
	}
	if chosen != "" && !slices.Contains(settings, cause.Setting{Name: chosen}) {
		settings = append(settings, cause.Setting{Name: chosen})
	}
	f.detail.Container = c.containerSpec().Name
	f.detail.Settings = settings
	f.detail.Setting = chosen

	fix := cause.Fix{ID: cause.ReplaceConfig, Summary: "Take " + chosen + " from a new Secret", Needs: "--cloud-config FILE"}
	if chosen == "" {
		fix.Summary = "Take the setting that you name from a new Secret: " + cause.ListSettings(settings)
		fix.Needs += " --setting NAME"
	}
	// Where a provider's own wording names no setting, its advice may well be about the cloud.
	if f.likely || (name == "" && c.known.IsSpecific()) {
		f.fixes = append(f.fixes, fix)
	} else {
		f.fixes = slices.Insert(f.fixes, 0, fix)
	}
	return f
}

// settingAtFault returns the file or variable that the evidence points to, or "" if it leaves a choice.
func settingAtFault(c *clue, settings []cause.Setting, name string) (chosen string, isReplaceable bool) {
	container := c.containerSpec()
	configFile, _ := podflags.Value(container, "cloud-config")
	isListed := func(name string) bool { return slices.Contains(settings, cause.Setting{Name: name}) }
	switch {
	case name == "":
		return onlyCandidate(c, settings), len(settings) > 0
	case path.IsAbs(name):
		return name, isListed(name)
	case strings.HasPrefix(name, "--"):
		return configFile, name == "--cloud-config" && isListed(configFile)
	case name != strings.ToUpper(name): // It is a key of the cloud config.
		return configFile, isListed(configFile)
	}
	variable := lists.Find(container.Env, func(variable corev1.EnvVar) bool { return variable.Name == name })
	isWantedCredential := credentialVariable.MatchString(name) && !pathVariable.MatchString(name) && c.contains(name)
	switch {
	case path.IsAbs(variable.Value):
		return variable.Value, canReplaceFile(c.workload, container, variable.Value)
	case variable.Name != "":
		return name, !isFromPod(variable) && !pathVariable.MatchString(name)
	case isWantedCredential:
		return name, true
	case len(settings) == 1 && settings[0].KeysOf.Name != "" && !settings[0].IsFile():
		return name, !pathVariable.MatchString(name)
	}
	// The pod does not set the variable, so the program may have the value from any of the other places.
	return "", len(settings) > 0 && credentialVariable.MatchString(name)
}

// onlyCandidate returns the one setting that there is, or the one that the error names.
func onlyCandidate(c *clue, settings []cause.Setting) string {
	named := lists.Filter(settings, func(s cause.Setting) bool {
		return s.KeysOf.Name == "" && (len(settings) == 1 || c.namesSetting(s.Name))
	})
	if len(named) != 1 {
		return ""
	}
	return named[0].Name
}

func (c *clue) namesSetting(name string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\\\"'`:,;=()[]", r) }
	return slices.Contains(strings.FieldsFunc(c.entry.InnerError, isSeparator), name)
}

// settingsOf lists the places that may hold a container's credentials and settings.
func settingsOf(w *workload, container *corev1.Container) []cause.Setting {
	var settings []cause.Setting
	add := func(setting cause.Setting) {
		if !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	configFile, _ := podflags.Value(container, "cloud-config")
	if canReplaceFile(w, container, configFile) {
		add(cause.Setting{Name: configFile})
	}
	for _, variable := range container.Env {
		isCredential := credentialVariable.MatchString(variable.Name)
		switch {
		case path.IsAbs(variable.Value):
			if isCredential && canReplaceFile(w, container, variable.Value) {
				add(cause.Setting{Name: variable.Value})
			}
		case !isFromPod(variable) && (isCredential || variable.ValueFrom != nil):
			add(cause.Setting{Name: variable.Name})
		}
	}
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			add(cause.Setting{Name: from.Prefix, KeysOf: inNamespaceOf(w, object.Secret, from.SecretRef.Name)})
		}
		if from.ConfigMapRef != nil {
			add(cause.Setting{Name: from.Prefix, KeysOf: inNamespaceOf(w, object.ConfigMap, from.ConfigMapRef.Name)})
		}
	}
	for _, mount := range container.VolumeMounts {
		// Of a folder with a file that the pod names, nothing suggests that it reads the others.
		isUnderMount := func(s cause.Setting) bool { return strings.HasPrefix(s.Name, path.Clean(mount.MountPath)+"/") }
		hasNamedFile := slices.ContainsFunc(settings, isUnderMount)
		for _, setting := range mountedSettings(w, mount) {
			if !hasNamedFile || setting.KeysOf.Name == "" {
				add(setting)
			}
		}
	}
	return settings
}

// mountedSettings lists the files that a mount takes from Secrets and ConfigMaps.
func mountedSettings(w *workload, mount corev1.VolumeMount) []cause.Setting {
	volume := w.Volume(mount.Name)
	isServiceAccount := strings.HasPrefix(mount.Name, "kube-api-access-")
	if volume == nil || isServiceAccount || mount.SubPathExpr != "" {
		return nil
	}
	var settings []cause.Setting
	for _, source := range podrefs.FileSources(w.Ref.Namespace, volume) {
		switch {
		case len(source.Items) > 0:
		case mount.SubPath != "":
			settings = append(settings, cause.Setting{Name: mount.MountPath})
		default:
			settings = append(settings, cause.Setting{Name: path.Clean(mount.MountPath) + "/", KeysOf: source.Object})
		}
		for _, item := range source.Items {
			rest, isMounted := strings.CutPrefix(path.Join("/", item.Path)+"/", strings.TrimSuffix(path.Join("/", mount.SubPath), "/")+"/")
			if isMounted {
				settings = append(settings, cause.Setting{Name: path.Join(mount.MountPath, rest)})
			}
		}
	}
	return settings
}

func isFromPod(variable corev1.EnvVar) bool {
	from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
	return from.FieldRef != nil || from.ResourceFieldRef != nil
}

// canReplaceFile is false for a file that the pod, the kubelet or a storage driver may write.
func canReplaceFile(w *workload, container *corev1.Container, file string) bool {
	if !path.IsAbs(file) || strings.Contains(file, "$") || strings.HasSuffix(file, "/") {
		return false
	}
	name, inVolume := podrefs.MountOf(container, file)
	if name == "" {
		return !podflags.IsScript(container)
	}
	volume := w.Volume(name)
	hasUnknownPath := slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool {
		return m.Name == name && m.SubPathExpr != ""
	})
	switch {
	case volume == nil || hasUnknownPath:
		return false
	case volume.HostPath != nil:
		return true
	}
	// Without a path inside the volume, the file is the volume's own folder.
	return inVolume != "" && len(podrefs.FileSources("", volume)) > 0 && !isWrittenByKubelet(volume, inVolume)
}

func isWrittenByKubelet(volume *corev1.Volume, inVolume string) bool {
	if volume.Projected == nil {
		return false
	}
	isField := func(file corev1.DownwardAPIVolumeFile) bool { return file.Path == inVolume }
	return slices.ContainsFunc(volume.Projected.Sources, func(source corev1.VolumeProjection) bool {
		isToken := source.ServiceAccountToken != nil && source.ServiceAccountToken.Path == inVolume
		return isToken || (source.DownwardAPI != nil && slices.ContainsFunc(source.DownwardAPI.Items, isField))
	})
}
