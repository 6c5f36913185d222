package frommanifests

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// connect points a real controller at the emulated cloud.
func (a *adapter) connect(w *workloads.Workload) error {
	edit := &containerEdit{spec: w.Spec, container: w.MainContainer()}
	edit.dropVariables()
	// Flags are read as the program gets them, and may come from a variable.
	flagValue := func(flag string) string {
		value, _ := podflags.Value(withVariablesSet(edit.container, w.Ref.Namespace, a.placeholders.Existing), flag)
		return value
	}
	if a.cloud.DropsConfig && flagValue("cloud-config") != "" {
		DropFlag(edit.container, "cloud-config")
		if flagValue("cloud-config") != "" {
			return errors.New("--cloud has to leave --cloud-config out, as that file could name a real endpoint, " +
				"and cannot edit a script or a variable; remove the flag for this run, or give it as an argument of its own")
		}
		edit.record("--cloud-config is left out, as that file describes a real account and could name a real endpoint")
	}
	// Without a range the controller exits, which is a defect that has to show.
	wantsRoutes := flagValue("cluster-cidr") != "" && flagValue("configure-cloud-routes") != "false"
	if a.cloud.LacksRoutes && wantsRoutes {
		if err := edit.turnRoutesOff(); err != nil {
			return err
		}
	}
	a.standIns.record(w, edit.container, edit.changes)
	a.standIns.record(w, edit.container, a.cloud.Connect(edit.container))

	simulated := SimulatedFor(w, a.cloud, a.placeholders.Existing)
	// Of several controllers, one that names a network decides.
	if a.simulated.Network == "" {
		a.simulated = simulated
	}
	if simulated.Network != "" {
		made := fmt.Sprintf("the network that %s names, with every node in it", a.cloud.NetworkVariable)
		a.placeholders.Listed = append(a.placeholders.Listed, made)
	}
	return nil
}

func (e *containerEdit) turnRoutesOff() error {
	const off = "--configure-cloud-routes=false"
	if podflags.IsScript(e.container) {
		return errors.New("the emulated cloud has no routes, and --cloud cannot edit a script; add " + off + " for this run")
	}
	DropFlag(e.container, "configure-cloud-routes")
	e.container.Args = append(e.container.Args, off)
	e.record("it gets " + off + ", as the emulated cloud has no routes")
	return nil
}

// SimulatedFor returns the simulated cloud that a real controller needs. It has the private network that the controller
// names, if it names one. The installed objects supply the controller's variables.
func SimulatedFor(w *workloads.Workload, cloud *emulated.Cloud, installed podrefs.Set) scenario.Cloud {
	simulated := cloud.Simulated
	for _, variable := range withVariablesSet(w.MainContainer(), w.Ref.Namespace, installed).Env {
		if variable.Name == cloud.NetworkVariable {
			// A stray newline in the controller's value has to stay a mistake.
			simulated.Network = strings.TrimSpace(variable.Value)
		}
	}
	return simulated
}

// checkCloud fails if there is an emulated cloud, and no real controller that could use it.
func checkCloud(options Options, controller *corev1.Container) error {
	image := controller.Image
	switch {
	case options.Cloud == nil:
		return nil
	case !options.IsReal(image):
		return fmt.Errorf("--cloud is for a real controller; add --image %s=SOURCE, with a tar file or an image in the engine", image)
	}
	return options.Cloud.CheckProvider(ProviderOf(controller))
}
