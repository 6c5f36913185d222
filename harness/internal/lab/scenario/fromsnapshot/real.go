package fromsnapshot

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// RealProgram is an image of the user's own, which runs in place of the controller's stand-in.
type RealProgram struct {
	// Replaces reports whether it is the image that a container asks for.
	Replaces func(image string) bool
	// Cloud is the one that it works over. Without one it cannot recover.
	Cloud *emulated.Cloud
	// StopsAtFailure means that no repair will be tried.
	StopsAtFailure bool
}

// useRealRecipe fails unless the user's options let the real program replay the cause.
func (d *draft) useRealRecipe() error {
	controller := d.findOriginal()
	if controller.Spec != nil && !d.real.Replaces(controller.MainContainer().Image) {
		return fmt.Errorf("--image has to name the image of %s, which is %q", controller.Ref, controller.MainContainer().Image)
	}
	recipe, isKnown := realRecipes[d.Cause.ID]
	if !isKnown || (controller.Spec != nil && !controller.IsCCM()) {
		return notReplayable("%s cannot be replayed with a real program; leave --image out", d.Cause.ID)
	}
	d.recipe.setUp = recipe.setUp

	needsCloud := "add --cloud " + lists.Join(emulated.ReplayNames(), "or")
	switch {
	case d.real.Cloud != nil:
		return d.checkProvider(controller)
	case !recipe.needsNoCloud:
		return fmt.Errorf("the real program needs its cloud to replay %s: %s, or leave --image out", d.Cause.ID, needsCloud)
	case !d.real.StopsAtFailure:
		return fmt.Errorf("the real program needs its cloud to recover: %s, or --keep to stop at the failure", needsCloud)
	}
	return nil
}

// checkProvider leaves it to chooseSubject to refuse an input without a pod spec.
func (d *draft) checkProvider(controller *workloads.Workload) error {
	if controller.Spec == nil {
		return nil
	}
	return d.real.Cloud.CheckProvider(frommanifests.ProviderOf(controller.MainContainer()))
}

// useRealProgram is useStandIn for the user's image.
func (d *draft) useRealProgram() error {
	container := d.subject.container()
	d.standIns.IsReal = d.real.Replaces
	d.keepOnlyFlags()
	d.dropUnusableFlags()
	d.keepOnlySafeVariables()
	if err := d.serveSubject(); err != nil {
		return err
	}

	// The draft's own placeholders are made later, since a recipe may withhold one.
	config := frommanifests.Placeholders{Existing: podrefs.Set{}}
	for _, gap := range config.Existing.MissingConfig(d.subject.ref.Namespace, &d.subject.spec) {
		config.Fill(gap)
	}
	if cloud := d.real.Cloud; cloud != nil {
		for _, change := range cloud.Connect(container) {
			d.noteSimulated("In its container, %s.", change)
		}
		d.scenario.Cloud = frommanifests.SimulatedFor(d.subject.model(), cloud, config.Existing)
		d.noteSimulated("Its cloud is the emulation of --cloud %s.", d.scenario.Cloud.API)
	}
	for _, listed := range config.Listed {
		d.noteSimulated("This has placeholders for values that the input lacks: %s.", listed)
	}
	d.fixed = d.subject.clone()
	d.noteSimulated("Your image runs its own entrypoint, with the input's flags. Files and RBAC are placeholders.")
	return nil
}

// finishRealProgram comes after the recipe, which may set a variable or add a network.
func (d *draft) finishRealProgram() error {
	if d.real != nil {
		d.noteRedacted()
		d.avoidRoutesWithoutRange()
	}
	return nil
}

// avoidRoutesWithoutRange is for a controller that the replay gives a network, where routes are on by default.
func (d *draft) avoidRoutesWithoutRange() {
	_, hasRange := podflags.Value(d.subject.container(), "cluster-cidr")
	if d.scenario.Cloud.Network != "" && !hasRange {
		d.editBoth(func(w *workload) { w.setFlag("configure-cloud-routes", "false") })
		d.noteSimulated("It gets --configure-cloud-routes=false, as it has no --cluster-cidr for routes in the network.")
	}
}

// noteRedacted lists the flags and variables that have a placeholder where redaction removed their value.
func (d *draft) noteRedacted() {
	original := d.original.MainContainer()
	container := d.subject.container()
	isRedacted := func(value string) bool { return strings.Contains(value, redact.Marker) }
	var names []string
	for _, flag := range podflags.Flags(container) {
		if slices.ContainsFunc(podflags.Values(original, flag), isRedacted) {
			names = append(names, "--"+flag)
		}
	}
	for _, variable := range original.Env {
		isKept := slices.Contains(container.Env, corev1.EnvVar{Name: variable.Name, Value: replaceRedacted(variable.Value)})
		if isKept && isRedacted(variable.Value) {
			names = append(names, variable.Name)
		}
	}
	if len(names) > 0 {
		d.noteSimulated("These have a placeholder where redaction removed their value: %s.", strings.Join(names, ", "))
	}
}
