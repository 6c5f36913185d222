package diagnose

import (
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	absentObject    = kubernetesSign(`(?i)\b(secret|configmap)s? "([^"]+)" not found`).ofKnownSuspect()
	absentEnvKey    = kubernetesSign(`couldn't find key (\S+) in (Secret|ConfigMap) (?:[^/\s]+/)?([^/\s]+)`).ofKnownSuspect()
	absentVolumeKey = kubernetesSign(`references non-existent (secret|config) key: (\S+)`).ofKnownSuspect()
)

var configObjectMissing = &Rule{
	ID:      cause.ConfigObjectMissing,
	What:    "A Secret, a ConfigMap or one of their keys is absent.",
	Signs:   "The kubelet cannot mount it or fill a variable from it, or the controller finds no file where its key would be.",
	Remedy:  "Automatic, given the key's content (--cloud-config), where the pod shows which single key it wants. Otherwise manual.",
	Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/30",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		config, key := c.absentConfig()
		// Kubernetes publishes this one itself, a moment after a namespace appears.
		if config.Kind == "" || config.Name == "kube-root-ca.crt" {
			return nil
		}
		config.Namespace = c.of.ref.Namespace
		f := &finding{summary: fmt.Sprintf("%s has no key %s", config, key)}
		if key == "" {
			f.summary, key = config.String()+" does not exist", c.of.soleKey(config)
		}
		f.detail = cause.Detail{Config: config, Key: key}
		f.permanent = c.count >= repeatedMountFailures && failedVolume.MatchString(c.text)
		if key != "" {
			f.fixes = []cause.Fix{supplyKey(config, key)}
		}
		f.fixes = append(f.fixes, manual("Create it as the provider's guide says", fmt.Sprintf("Give %s the keys that %s reads.", config, c.of.noun())))
		return f
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		var found []*finding
		for _, gap := range v.plan.held.Config(w.ref.Namespace, w.spec) {
			f := leftToInstaller(w, gap)
			if gap.Contradicted {
				f.note, f.unsure, f.summary = false, true, fmt.Sprintf("%s is in these files, and has no key %s", gap.Object, joinWords(gap.Keys))
				f.fixes = []cause.Fix{manual("Make the pod and the object agree on the key", fmt.Sprintf("Add %s to %s, or ask for a key that it has.", joinWords(gap.Keys), gap.Object))}
			}
			found = append(found, f)
		}
		return found
	}),
}

func supplyKey(config object.Ref, key string) cause.Fix {
	return cause.Fix{ID: cause.SupplyConfig, Summary: fmt.Sprintf("Set the key %s of %s", key, config), Needs: "--cloud-config FILE"}
}

// AsDeletedKey restates a cause that a pod's log shows, once the key whose value the pod holds is known to be gone.
func AsDeletedKey(c cause.Cause, config object.Ref, key string) cause.Cause {
	c.ID = cause.ConfigObjectMissing
	c.Summary = fmt.Sprintf("the key %s of %s is gone, and its pods still hold the old value", key, config)
	c.Fixes = []cause.Fix{supplyKey(config, key)}
	c.Detail = cause.Detail{Container: c.Detail.Container, Config: config, Key: key, HoldsOldValue: true}
	return c
}

func leftToInstaller(w *workload, gap podrefs.Gap) *finding {
	what := gap.Object.String()
	if len(gap.Keys) > 0 {
		what += ", with " + joinWords(gap.Keys) + ","
	}
	return &finding{note: true, summary: what + " is left to the installer", detail: cause.Detail{Field: w.ref.InPodSpec(gap.Field...)}}
}

// absentConfig returns what a clue says is absent. The key is empty if the whole object is.
func (c *clue) absentConfig() (config object.Ref, key string) {
	kind := func(word string) string {
		if strings.EqualFold(word, object.Secret) {
			return object.Secret
		}
		return object.ConfigMap
	}
	if groups := c.match(absentObject); groups != nil && !c.fromCrash && !strings.Contains(c.text, "pull") && !klogHeader.MatchString(c.text) {
		return object.Ref{Kind: kind(groups[1]), Name: groups[2]}, ""
	}
	if groups := c.match(absentEnvKey); groups != nil {
		return object.Ref{Kind: groups[2], Name: groups[3]}, groups[1]
	}
	if groups := c.match(absentVolumeKey); groups != nil {
		config = object.Ref{Kind: kind(groups[1])}
		if name := failedVolume.FindStringSubmatch(c.text); name != nil && c.of.spec != nil {
			volume := find(c.of.spec.Volumes, func(v corev1.Volume) bool { return v.Name == name[1] })
			source, _ := volumeSource(&volume)
			config.Name = source.Name
		}
		return config, groups[2]
	}
	if _, volume, inside := c.unreadableFile(); volume != nil && inside != "" {
		config, _ = volumeSource(volume)
		return config, inside
	}
	return object.Ref{}, ""
}

func volumeSource(volume *corev1.Volume) (object.Ref, []corev1.KeyToPath) {
	switch {
	case volume.Secret != nil:
		return object.Ref{Kind: object.Secret, Name: volume.Secret.SecretName}, volume.Secret.Items
	case volume.ConfigMap != nil:
		return object.Ref{Kind: object.ConfigMap, Name: volume.ConfigMap.Name}, volume.ConfigMap.Items
	}
	return object.Ref{}, nil
}

// soleKey is the one key that the workload is seen to need from an object, or "".
func (w *workload) soleKey(config object.Ref) string {
	if w.spec == nil {
		return ""
	}
	config.Namespace = ""
	keys := sets.New[string]()
	for _, container := range w.spec.Containers {
		for _, variable := range container.Env {
			from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
			if ref := from.SecretKeyRef; ref != nil && config == (object.Ref{Kind: object.Secret, Name: ref.Name}) && !ptr.Deref(ref.Optional, false) {
				keys.Insert(ref.Key)
			}
			if ref := from.ConfigMapKeyRef; ref != nil && config == (object.Ref{Kind: object.ConfigMap, Name: ref.Name}) && !ptr.Deref(ref.Optional, false) {
				keys.Insert(ref.Key)
			}
		}
		file, _ := podflags.Value(&container, "cloud-config")
		for _, mount := range container.VolumeMounts {
			volume := find(w.spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
			source, items := volumeSource(&volume)
			switch {
			case source != config:
			case len(items) > 0:
				for _, item := range items {
					keys.Insert(item.Key)
				}
			case mount.SubPath != "":
				keys.Insert(mount.SubPath)
			case path.Dir(file) == path.Clean(mount.MountPath):
				keys.Insert(path.Base(file))
			}
		}
	}
	if keys.Len() != 1 {
		return ""
	}
	return keys.UnsortedList()[0]
}
