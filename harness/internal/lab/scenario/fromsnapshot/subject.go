package fromsnapshot

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
	"github.com/ccm-repro/ccm-repro/images/ccm/lenient"
)

//go:embed machines.yaml
var machinesManifest []byte

// findOriginal returns the workload at fault, or the CCM where the fault is another's. It is empty if the input has neither.
func (d *draft) findOriginal() *workloads.Workload {
	atFault := d.source.Workload(d.Cause.Object)
	isSuspect := atFault != nil && d.source.IsSuspect(atFault)
	if isSuspect && !d.recipe.alwaysMainController {
		return atFault
	}
	return cmp.Or(d.source.MainController(), &workloads.Workload{})
}

func (d *draft) chooseSubject() error {
	d.original = d.findOriginal()
	if d.recipe.anyController && d.original.Spec == nil {
		d.subject = madeUpCCM()
		d.original = &workloads.Workload{Role: workloads.CloudController}
		d.noteSimulated("The cloud controller manager is made up.")
		return nil
	}
	if err := d.checkOriginal(); err != nil {
		return err
	}
	d.originalNode = d.source.NearestNode(d.original)
	d.subject = copyWorkload(d.original)

	if container := d.otherContainerAtFault(); container != "" {
		d.noteSimulated("The fault of the container %s is moved to the controller's own.", container)
	}
	d.noteFaithful("%s has its own image name, arguments, ports, network, mounts, selectors and tolerations, "+
		"but for what is listed as simulated.", d.original.Ref)
	if d.original.Spec.DNSPolicy == corev1.DNSNone {
		d.noteSimulated("It uses the node's resolver in place of its own name servers.")
	}
	if d.subject.ref.Kind != d.original.Ref.Kind {
		d.noteSimulated("It is a Deployment here.")
	}
	d.noteSimulated("It has one pod of one container, with no privileges or resources, and its host paths are under %s.", scratchFolder)
	return nil
}

// checkOriginal fails unless a stand-in for the original can have the fault.
func (d *draft) checkOriginal() error {
	ref := d.original.Ref
	if d.original.Spec == nil || !isValidName(ref) {
		return fmt.Errorf("the input does not show the pod spec of %s; capture the live cluster, or a 'kubectl cluster-info dump -A'",
			cmp.Or(ref.String(), "the cloud controller manager"))
	}
	if d.recipe.anyProgram {
		return nil
	}
	isFittingMachineController := d.original.Role == workloads.MachineController && d.recipe.machineController
	if !d.original.IsCCM() && !isFittingMachineController {
		return fmt.Errorf("%s is not a cloud controller manager, and has no stand-in that could fail so", ref)
	}
	if container := d.otherContainerAtFault(); container != "" {
		return fmt.Errorf("the fault is in the container %s, and only the controller's own has a stand-in", container)
	}
	return nil
}

// otherContainerAtFault returns "" unless the fault is in one of the original's containers other than the main one.
func (d *draft) otherContainerAtFault() string {
	container := d.Cause.Detail.Container
	if d.original.Ref != d.Cause.Object || container == d.original.MainContainer().Name {
		return ""
	}
	return container
}

// useStandIn gives the subject a stand-in, and the files that it needs to work.
func (d *draft) useStandIn() error {
	container := d.subject.container()
	if err := d.serveSubject(); err != nil {
		return err
	}

	before := container.DeepCopy()
	// The real provider has shown that it takes this value, and the stand-in would not.
	provider, isGiven := podflags.Value(container, "cloud-provider")
	if isGiven && !lenient.NamesProvider(provider) {
		d.subject.setFlag("cloud-provider", d.scenario.Cloud.Provider)
	}
	if d.subject.role == workloads.MachineController {
		d.useMachineController()
	}
	d.listEditedFlags(before)
	d.fixed = d.subject.clone()
	d.noteSimulated("A stand-in runs in place of the real program, over a simulated cloud. " +
		"Secrets, ConfigMaps, files and RBAC are placeholders.")
	return nil
}

// serveSubject gives the subject its image, a cloud and its files on the node, and lists what that changes in its container.
func (d *draft) serveSubject() error {
	d.scenario.Cloud = scenario.Cloud{Provider: frommanifests.ProviderOf(d.subject.container()), Token: cloudToken}
	if err := d.standIns.Replace(d.subject.model()); err != nil {
		return err
	}
	for _, adjusted := range d.standIns.Adjusted {
		_, change, _ := strings.Cut(adjusted, ": ")
		d.noteSimulated("In its container, %s.", change)
	}
	d.addHostFiles()
	return nil
}

// addHostFiles puts a placeholder on the node for each file that the subject mounts from it.
func (d *draft) addHostFiles() {
	files := map[string]string{}
	d.node().Files = files

	_, takesConfig := podflags.Value(d.subject.container(), "cloud-config")
	volume, inVolume := d.subject.configVolume()
	switch {
	case takesConfig && volume == nil:
		d.subject.dropFlag("cloud-config")
		d.noteSimulated("--cloud-config is left out, as no volume holds its file.")
	case takesConfig && volume.HostPath != nil:
		file := path.Join(volume.HostPath.Path, path.Clean("/"+inVolume))
		files[file] = d.placeholderFile()
		if inVolume == "" {
			volume.HostPath.Type = new(corev1.HostPathFile)
		}
	}
	for _, volume := range d.subject.spec.Volumes {
		if volume.HostPath != nil && *volume.HostPath.Type == corev1.HostPathFile {
			files[volume.HostPath.Path] = d.placeholderFile()
		}
	}
}

// useMachineController is for a subject that has no part in the taint. It has recovered once it has acted on a Machine.
func (d *draft) useMachineController() {
	container := d.subject.container()
	container.Command = container.Command[:min(1, len(container.Command))]
	container.Args = []string{"--cloud=google"}
	container.Env = append(container.Env, corev1.EnvVar{Name: "CLOUD_TOKEN", Value: cloudToken})
	d.image().Program = "machine-controller"

	d.nodeLosesTaint = true
	d.scenario.Cluster.CloudProvider = scenario.None
	d.scenario.Cloud.Provider = "google"
	d.scenario.Files["machines.yaml"] = machinesManifest
	d.beforeInstall = append(d.beforeInstall, scenario.Step{Apply: "machines.yaml"})
	d.scenario.Recovery.Checks = []scenario.Check{cloudHas("{.instances.worker-1.providerID}", "google://.+")}
	d.noteSimulated("The machine controller takes only --cloud, and has one made-up Machine to act on.")
}
