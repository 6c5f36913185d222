package diagnose

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A mount that has failed this often is not just ahead of whatever writes its file.
const repeatedMountFailures = 3

var (
	hostPathCheck = kubernetesSign(`hostPath type check failed: (.+?) is not a (file|directory|socket file)`)
	failedVolume  = regexp.MustCompile(`for volume "([^"]+)"`)
	// The first is k8s.io/cloud-provider's own wording.
	unreadableConfig = []sign{
		logSign(`Couldn't open cloud provider configuration (/\S+): .*(?:no such file|Err:0x2\b)`),
		logSign(`(?:open|read|stat) (/\S*(?:cloud|conf|cred|secret|key|token)\S*): (?:is a directory|no such file or directory)`).ofKnownSuspect(),
	}
)

var hostFileMissing = &Rule{
	ID:      cause.HostFileMissing,
	What:    "A hostPath file is absent from the node, or is a directory.",
	Signs:   "The kubelet's hostPath type check fails, or the controller cannot read a file that lies in a hostPath volume.",
	Remedy:  "Automatic, given the file (--cloud-config), which goes into a Secret, or the path where it really is (--host-path).",
	Example: "https://github.com/ranchergovernment/rancher-cluster-templates/issues/55",
	stage:   starting,
	find: eachClue(func(_ *view, c *clue) *finding {
		if check := c.match(hostPathCheck); check != nil && (check[2] == "file" || !c.of.anonymous) {
			f := missingHostPath(c, check[1], check[2])
			f.permanent = c.count >= repeatedMountFailures
			if volume := failedVolume.FindStringSubmatch(c.text); volume != nil {
				f.detail.Volume = volume[1]
			}
			return f
		}
		file, volume, inside := c.unreadableFile()
		switch {
		case file == "":
			return nil
		case c.of.spec == nil:
			f := missingHostPath(c, file, "file")
			f.unsure = true
			return f
		case volume == nil || volume.HostPath == nil:
			return nil
		}
		f := missingHostPath(c, path.Join(volume.HostPath.Path, inside), "file")
		if f.detail.Volume = volume.Name; inside != "" {
			f.fixes = f.fixes[len(f.fixes)-1:] // The volume is a folder, which may hold other files.
		}
		return f
	}),
	foresee: eachPlanned(func(_ *view, w *workload) []*finding {
		config, _ := podflags.Value(w.container(""), "cloud-config")
		holder, inside := podrefs.MountOf(w.container(""), config)
		var found []*finding
		for i, volume := range w.spec.Volumes {
			if volume.HostPath == nil || (volume.Name != holder && ptr.Deref(volume.HostPath.Type, "") != corev1.HostPathFile) {
				continue
			}
			file, fixes := volume.HostPath.Path, []cause.Fix{{ID: cause.SupplyFile, Summary: "Mount the file from a Secret"}}
			if volume.Name == holder && inside != "" {
				file, fixes = path.Join(file, inside), nil
			}
			found = append(found, &finding{
				summary: "it cannot start unless the installer puts " + file + " on its node", warning: true, facts: fact("spec", "the volume %s is a hostPath", volume.Name),
				fixes:  append(fixes, manual("Put it on the nodes", "Have the installer write "+file+" on every node that may run it.")),
				detail: cause.Detail{Word: file, Volume: volume.Name, Field: w.ref.InPodSpec("volumes", i, "hostPath")},
			})
		}
		return found
	}),
}

func missingHostPath(c *clue, hostPath, kind string) *finding {
	fixes := []cause.Fix{
		{ID: cause.SupplyFile, Summary: "Mount the file from a Secret", Needs: "--cloud-config FILE"},
		{ID: cause.RepointMount, Summary: "Point the mount at where it really is on the node", Needs: "--host-path PATH"},
		manual("Put it on the node", fmt.Sprintf("Create the %s %s on %s, in place of anything else by that name, and delete the pod if it has an owner that makes a new one.", kind, hostPath, c.nodeName())),
	}
	if kind != "file" {
		fixes = fixes[1:]
	}
	return &finding{summary: fmt.Sprintf("%s is not a %s on %s", hostPath, kind, c.nodeName()), detail: cause.Detail{Word: hostPath}, fixes: fixes}
}

// unreadableFile returns the path that a log line fails to read, its volume, and its path within that.
func (c *clue) unreadableFile() (file string, volume *corev1.Volume, inside string) {
	groups := c.match(unreadableConfig...)
	if groups == nil || strings.Contains(groups[1], "kubernetes.io/serviceaccount") || (c.origin == fromLog && !c.decisive) {
		return "", nil, ""
	}
	file = path.Clean(groups[1])
	name, inside := podrefs.MountOf(c.of.container(c.container), file)
	if name == "" {
		return file, nil, ""
	}
	if i := slices.IndexFunc(c.of.spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }); i >= 0 {
		return file, &c.of.spec.Volumes[i], inside
	}
	return file, nil, ""
}
