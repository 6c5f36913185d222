// Package remedy turns a cause into a plan, and applies and undoes it through the Kubernetes API.
package remedy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// Inputs are what only an operator knows. A remedy never makes one up.
type Inputs struct {
	CloudConfig []byte
	HostPath    string
	Image       string
	Provider    string
	// RegistryMirror is asked for tags in place of an image's own registry.
	RegistryMirror string
}

// NoRegistry is the Inputs.RegistryMirror that keeps a plan from asking any registry.
const NoRegistry = "none"

// Plan holds each way to repair one cause, the best first.
type Plan struct {
	Cause   cause.Cause `json:"cause"`
	Options []Option    `json:"options"`
	// Owner is a tool that would revert the change, if one manages the object.
	Owner string `json:"owner,omitempty"`
}

// Option is one fix, worked out against the cluster.
type Option struct {
	cause.Fix
	Changes []Change `json:"changes,omitempty"`
	// Afterwards says what Apply does to pods once the changes are made, which no diff shows.
	Afterwards string `json:"afterwards,omitempty"`
	// Unavailable says why an automatic fix has no changes.
	Unavailable string `json:"unavailable,omitempty"`

	restart restart
	// rollsOut is a workload that replaces its own pods after the change, and whose old ones cannot start a container.
	rollsOut object.Ref
	// stopsWithin is the grace period of a pod that is recreated.
	stopsWithin time.Duration
}

// An edit is the work area of one fix. The fix changes spec, and may add further changes.
type edit struct {
	client   *kube.Client
	inputs   Inputs
	cause    cause.Cause
	workload client.Object
	spec     *corev1.PodSpec

	// summary replaces the fix's own once the particulars are known.
	summary string
	others  []Change
}

// Make works out every fix of a cause. It changes nothing.
func Make(ctx context.Context, c *kube.Client, found cause.Cause, inputs Inputs) (Plan, error) {
	plan := Plan{Cause: found}
	var workload client.Object
	if object.PodSpec(kube.Empty(found.Object.Kind)) != nil {
		var err error
		if workload, err = c.Get(ctx, found.Object); err != nil {
			return plan, fmt.Errorf("reading %s: %w", found.Object, err)
		}
		plan.Owner = ownerOf(ctx, c, workload)
	}
	for _, fix := range found.Fixes {
		option := Option{Fix: fix}
		if fix.ID != cause.Manual {
			if err := option.workOut(ctx, &edit{client: c, inputs: inputs, cause: found}, workload); err != nil {
				option.Changes, option.Unavailable = nil, err.Error()
			} else {
				option.Afterwards = option.describeAfterwards()
			}
		}
		plan.Options = append(plan.Options, option)
	}
	r := redact.ForObjects(workload)
	for i := range plan.Options {
		option := &plan.Options[i]
		option.Summary, option.Unavailable = r.Text(option.Summary), r.Text(option.Unavailable)
	}
	return plan, ctx.Err()
}

func (o *Option) workOut(ctx context.Context, e *edit, workload client.Object) error {
	if workload == nil {
		return fmt.Errorf("repro cannot edit %s; make this change by hand", e.cause.Object)
	}
	e.workload = clone(workload)
	e.spec = object.PodSpec(e.workload)
	if err := fixers[o.ID](ctx, e); err != nil {
		return err
	}
	o.Summary, o.Changes = cmp.Or(e.summary, o.Summary), e.others
	if digest(e.workload) == digest(workload) {
		if len(o.Changes) == 0 {
			return errors.New("this change is already made")
		}
		o.restart = restart{of: e.cause.Object, evenIfReady: e.cause.Detail.HoldsOldValue}
		return nil
	}
	if _, static := workload.GetAnnotations()[corev1.MirrorPodAnnotationKey]; static {
		return errors.New("this is a static pod: make the change in its file on the node")
	}
	if err := e.clearTheWay(ctx); err != nil {
		return err
	}
	if needsRecreating(e.cause.Object) {
		if err := checkDeletionEnds(ctx, e.client, workload); err != nil {
			return err
		}
		o.stopsWithin = gracePeriod(workload)
	}
	holdsOldValue, err := e.hasPodWithOldValue(ctx)
	if err != nil {
		return err
	}
	if !rollsByItself(workload) || holdsOldValue {
		o.restart = restart{of: e.cause.Object, evenIfReady: true}
	} else if e.cause.Traits.PreventsContainers {
		o.rollsOut = e.cause.Object
	}
	change, err := newChange(e.cause.Object, workload, e.workload)
	o.Changes = append(o.Changes, change)
	return err
}

func (o *Option) describeAfterwards() string {
	switch {
	case o.stopsWithin > corev1.DefaultTerminationGracePeriodSeconds*time.Second:
		return fmt.Sprintf("The old pod may take %s to stop. Once it is deleted, repro does not stop before it has created the new one.",
			o.stopsWithin)
	case releases(o.rollsOut):
		return fmt.Sprintf("Afterwards, any pod of %s that is being deleted and never had a container loses its grace period.", o.rollsOut)
	case !o.restart.deletesPods():
		return ""
	case o.restart.evenIfReady:
		return fmt.Sprintf("Afterwards, all pods of %s are deleted at once, Ready or not, so that new ones start with the change.", o.restart.of)
	}
	return fmt.Sprintf("Afterwards, the pods of %s that are not Ready are deleted, so that new ones start without a back-off.", o.restart.of)
}

// hasPodWithOldValue spots a pod that an earlier try left behind with another value from the Secret that this fix
// supplies. The rollout would take that pod for an up-to-date one.
func (e *edit) hasPodWithOldValue(ctx context.Context) (bool, error) {
	if len(e.others) == 0 {
		return false, nil
	}
	pods, err := e.client.PodsOf(ctx, e.workload)
	hasOldValue := func(pod *corev1.Pod) bool { return usesConfig(pod, e.others[0].Object) }
	return slices.ContainsFunc(pods, hasOldValue), ignoreForbidden(err)
}

// clearTheWay keeps the fixed pod from stalling behind the broken one.
func (e *edit) clearTheWay(ctx context.Context) error {
	d, stalls := e.mayStall()
	if !stalls {
		return nil
	}
	pods, err := e.client.PodsOf(ctx, d)
	if err != nil || !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" }) {
		return err
	}
	return allowUnavailable(ctx, e)
}

func rollsByItself(workload client.Object) bool {
	switch w := workload.(type) {
	case *appsv1.DaemonSet:
		return w.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType
	case *appsv1.StatefulSet, *appsv1.ReplicaSet: // A StatefulSet never replaces a pod that is not Ready.
		return false
	}
	return true
}

// Choose returns the option of that id. Without one it is the first that the operator supplied an
// input for, or else the first that can be carried out, automatic or manual.
func (p Plan) Choose(id cause.FixID) (Option, error) {
	var ids, reasons []string
	best := -1
	for i, option := range p.Options {
		ids = append(ids, string(option.ID))
		switch {
		case id != "" && option.ID != id:
		case option.Unavailable != "":
			reasons = append(reasons, fmt.Sprintf("%s: %s", option.ID, option.Unavailable))
		case option.Needs != "":
			return option, nil
		case best < 0:
			best = i
		}
	}
	switch {
	case best >= 0:
		return p.Options[best], nil
	case len(reasons) == 0:
		return Option{}, fmt.Errorf("%s has no fix named %q; %s", p.Cause.ID, id, suggest.Hint(string(id), ids))
	}
	return Option{}, fmt.Errorf("cannot fix %s: %s", p.Cause.ID, strings.Join(reasons, "; "))
}

// WhyManual says what keeps each automatic fix from being applied.
func (p Plan) WhyManual() error {
	reasons := []string{"the fix is manual, so follow its steps"}
	for _, option := range p.Options {
		if option.Unavailable != "" {
			reasons = append(reasons, fmt.Sprintf("for %s, %s", option.ID, option.Unavailable))
		}
	}
	return errors.New(strings.Join(reasons, "; "))
}

func needs(option string) error { return fmt.Errorf("it needs %s", option) }

func (e *edit) container() *corev1.Container {
	for _, containers := range [][]corev1.Container{e.spec.Containers, e.spec.InitContainers} {
		for i := range containers {
			if name := e.cause.Detail.Container; containers[i].Name == name || (name == "" && containers[i].Image == e.cause.Detail.Image) {
				return &containers[i]
			}
		}
	}
	return &e.spec.Containers[0]
}
