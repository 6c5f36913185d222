// Package remedy turns a cause into a plan, and applies and undoes it through the Kubernetes API.
package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

// Inputs are what only an operator knows. A remedy never makes one up.
type Inputs struct {
	CloudConfig []byte
	// Setting is the file or variable that CloudConfig replaces, where the evidence leaves a choice.
	Setting   string
	Manifests Manifests
	HostPath  string
	Image     string
	Provider  string
	// ClusterCIDR is the range of the pods' addresses.
	ClusterCIDR string
	// RegistryMirror is asked about images in place of an image's own registry.
	RegistryMirror string
	// KeepsSelector makes the patch for a manifest correct a node selector, where it would replace it with an affinity.
	KeepsSelector bool
}

// NoRegistry is the Inputs.RegistryMirror that keeps a plan from asking any registry.
const NoRegistry = "none"

// Plan holds each way to repair one cause, the best first.
type Plan struct {
	Cause   cause.Cause `json:"cause"`
	Options []Option    `json:"options"`
	// Owner is a tool that would revert the change, if one manages the object.
	Owner string `json:"owner,omitempty"`
	// Source is the chosen fix in the owner's terms. AddSource sets it.
	Source *source.Advice `json:"source,omitempty"`
}

// CauseToFix returns the first error. Without one, it returns the first warning that has the fix of that id, or without an id
// the first that has any automatic fix.
func CauseToFix(verdict cause.Verdict, id cause.FixID) (cause.Cause, bool) {
	if first, broken := verdict.FirstError(); broken {
		return first, true
	}
	isWanted := func(fix cause.Fix) bool { return fix.ID != cause.Manual && (id == "" || fix.ID == id) }
	found := lists.Find(verdict.Causes, func(c cause.Cause) bool { return slices.ContainsFunc(c.Fixes, isWanted) })
	return found, found.ID != ""
}

// Make plans every fix of a cause. It changes nothing.
func Make(ctx context.Context, c *kube.Client, found cause.Cause, inputs Inputs) (Plan, error) {
	plan := Plan{Cause: found}
	var workload client.Object
	if isWorkloadKind(found.Object.Kind) {
		var err error
		workload, err = c.Get(ctx, found.Object)
		if err != nil {
			return plan, fmt.Errorf("reading %s: %w", found.Object, err)
		}
		plan.Owner = source.OwnerOf(ctx, c, workload).String()
	}
	found = withBindingFix(ctx, c, workload, found)
	redactor := redact.ForObjects(workload)
	for _, fix := range found.Fixes {
		option := Option{Fix: fix}
		if fix.ID != cause.Manual {
			if err := option.planChanges(ctx, c, workload, found, inputs); err != nil {
				option.refuse(ctx, c, workload, found, err)
			} else {
				option.Afterwards = option.describeAfterwards()
			}
		}
		option.Summary = redactor.Text(option.Summary)
		option.Unavailable = redactor.Text(option.Unavailable)
		plan.Options = append(plan.Options, option)
	}
	return plan, ctx.Err()
}

func isWorkloadKind(kind string) bool { return object.PodSpec(kube.Empty(kind)) != nil }

// Choose returns the option of that id. Without an id, it returns the first option that the operator supplied an
// input for, or else the first that is available, automatic or manual. An option with a risk is chosen only by its id.
func (p Plan) Choose(id cause.FixID) (Option, error) {
	var ids, reasons []string
	var available []Option
	for _, option := range p.Options {
		ids = append(ids, string(option.ID))
		if id != "" && option.ID != id {
			continue
		}
		switch {
		case option.Unavailable != "":
			reasons = append(reasons, fmt.Sprintf("%s: %s", option.ID, option.Unavailable))
		case option.Risk != "" && id == "":
			reasons = append(reasons, option.whyNotUnasked())
		case option.Needs != "":
			return option, nil
		default:
			available = append(available, option)
		}
	}
	switch {
	case len(available) > 0:
		return available[0], nil
	case len(reasons) == 0:
		return Option{}, fmt.Errorf("%s has no fix named %q; %s", p.Cause.ID, id, suggest.Hint(string(id), ids))
	}
	return Option{}, fmt.Errorf("cannot fix %s: %s", p.Cause.ID, strings.Join(reasons, "; "))
}

// WhyManual says what keeps each automatic fix from being applied.
func (p Plan) WhyManual() error {
	var risky, unavailable []string
	for _, option := range p.Options {
		if option.Unavailable != "" {
			unavailable = append(unavailable, fmt.Sprintf("for %s, %s", option.ID, option.Unavailable))
		} else if option.WaitsForID() {
			risky = append(risky, option.whyNotUnasked())
		}
	}
	byHand := "the fix is manual, so follow its steps"
	if len(risky) > 0 {
		byHand = "or else follow the manual steps"
	}
	return errors.New(strings.Join(slices.Concat(risky, []string{byHand}, unavailable), "; "))
}

// WaitsForID reports whether an option could be applied, and has a risk, so that the operator has to name it.
func (o *Option) WaitsForID() bool { return o.Risk != "" && o.Unavailable == "" }

func (o *Option) whyNotUnasked() string {
	return fmt.Sprintf("%s %s, so it needs --fix %[1]s", o.ID, o.Risk)
}
