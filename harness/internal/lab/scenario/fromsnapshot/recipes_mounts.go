package fromsnapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// cannotOpenConfig is in the line with which the stand-in CCM exits if it cannot read --cloud-config.
const cannotOpenConfig = "open cloud provider configuration"

func missingFile(d *draft) error {
	hostPath := d.Cause.Detail.HostPath
	missing := inScratchFolder(hostPath)
	kind := corev1.HostPathFile
	if d.Cause.Detail.WantsDirectory {
		kind = corev1.HostPathDirectory
	}
	d.removeFromNode(missing, kind)
	d.fault.Inputs.CloudConfig = d.placeholderFile()
	d.noteFaithful("%s is not on the node.", hostPath)

	mountsIt := func(volume corev1.Volume) bool { return volume.HostPath != nil && volume.HostPath.Path == missing }
	isMounted := slices.ContainsFunc(d.subject.spec.Volumes, mountsIt)
	if !isMounted && kind == corev1.HostPathFile && d.readsAsConfig(missing) {
		d.expectLog(cannotOpenConfig)
		return nil
	}

	d.editBoth(func(w *workload) {
		if !isMounted {
			source := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: hostPath}}
			w.mount(corev1.Volume{Name: "replay", VolumeSource: source}, corev1.VolumeMount{Name: "replay", MountPath: "/replay/missing"})
		}
		for _, volume := range lists.Filter(w.spec.Volumes, mountsIt) {
			volume.HostPath.Type = &kind
		}
	})
	if !d.evidenceHas("hostPath type check") {
		d.noteSimulated("The kubelet's check of the mount finds that, in place of the real program.")
	}
	d.expectEvent("FailedMount", "hostPath type check failed")
	return nil
}

// removeFromNode keeps a path, and the files under it, off the node until the manual fix creates them.
func (d *draft) removeFromNode(missing string, kind corev1.HostPathType) {
	quoted := shellescape.Quote(missing)
	create := []string{"mkdir -p " + quoted}
	if kind == corev1.HostPathFile {
		create = []string{"mkdir -p " + shellescape.Quote(path.Dir(missing)), "echo " + frommanifests.Placeholder + " >" + quoted}
	}
	files := d.node().Files
	delete(files, missing)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(file, missing+"/") {
			delete(files, file)
			create = append(create, "install -D /dev/null "+shellescape.Quote(file))
		}
	}
	d.fixWith(strings.Join(create, "; "))
}

// readsAsConfig reports whether the subject is a stand-in CCM whose --cloud-config leads to a file on the node.
func (d *draft) readsAsConfig(file string) bool {
	volume, inVolume := d.subject.configVolume()
	if !d.runsCCM() || volume == nil || volume.HostPath == nil {
		return false
	}
	return path.Join(volume.HostPath.Path, inVolume) == file
}

func (d *draft) runsCCM() bool { return d.image().Program == frommanifests.CCMProgram }

func missingConfig(d *draft) error {
	config := d.Cause.Detail.Config
	key := d.Cause.Detail.Key
	uses := podrefs.Set{}.MissingConfig(config.Namespace, &d.subject.spec)
	i := slices.IndexFunc(uses, func(use podrefs.Gap) bool { return use.Object == config })
	if i < 0 {
		return fmt.Errorf("the controller's own container does not use %s", cmp.Or(config.String(), "that object"))
	}
	use := uses[i]
	lacksOnlyKey := d.Cause.Detail.LacksOnlyKey
	if lacksOnlyKey && !slices.Contains(use.Keys, key) {
		return fmt.Errorf("only the real program reads the key %s", key)
	}

	complete := frommanifests.Placeholders{Existing: podrefs.Set{}}
	complete.Fill(use)
	d.withheld = append(d.withheld, complete.Objects...)
	if lacksOnlyKey {
		otherKeys := lists.Filter(use.Keys, func(other string) bool { return other != key })
		d.placeholders.Fill(podrefs.Gap{Object: config, Keys: otherKeys})
		d.noteFaithful("%s has no key %s.", config, key)
	} else {
		d.noteFaithful("%s does not exist.", config)
	}
	// An object that counts as complete gets no further placeholder.
	d.placeholders.Existing[config] = complete.Objects[0]

	// The automatic fix supplies one key only.
	content := d.placeholderFile()
	if lacksOnlyKey || len(use.Keys) <= 1 {
		d.fault.Inputs.CloudConfig = content
	}
	return d.expectMissingConfig(config)
}

func (d *draft) expectMissingConfig(config object.Ref) error {
	programNoticed := d.evidenceHas("no such file") || d.evidenceHas("Err:0x2")
	switch {
	case d.evidenceHas("MountVolume"):
		d.expectEvent("FailedMount", "")
	case !programNoticed:
		d.expectEvent("Failed", config.Name)
	case d.runsCCM():
		d.expectLog(cannotOpenConfig)
	default:
		return errors.New("only the real program reads that file")
	}
	return nil
}
