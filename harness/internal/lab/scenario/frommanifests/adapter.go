package frommanifests

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
	"github.com/ccm-repro/ccm-repro/images/ccm/lenient"
)

const crdKind = "CustomResourceDefinition"

// An adapter goes through a user's objects, and edits each so that it can be installed on kind.
type adapter struct {
	cluster *workloads.Cluster
	// original has the user's objects, without placeholders.
	original podrefs.Set
	// provider is the name of the simulated cloud.
	provider string
	// cloud is emulated for real controllers, unless it is nil. simulated is what they need of it.
	cloud     *emulated.Cloud
	simulated scenario.Cloud

	standIns     StandIns
	placeholders Placeholders
	installed    []runtime.Object
}

func newAdapter(objects []runtime.Object, prediction diagnose.Prediction, provider string, options Options) *adapter {
	original := podrefs.NewSet(objects)
	controller := ControllerImage()
	controller.Rejects = rejectedOptions(prediction)
	return &adapter{
		cluster:      prediction.Cluster,
		original:     original,
		provider:     provider,
		cloud:        options.Cloud,
		standIns:     StandIns{Controller: controller, IsReal: options.IsReal},
		placeholders: Placeholders{Existing: maps.Clone(original)},
	}
}

// rejectedOptions lists the flags, values and gates that the real controller would refuse, so that the stand-in does too.
func rejectedOptions(prediction diagnose.Prediction) []string {
	var options []string
	for _, c := range prediction.Causes {
		option := cmp.Or(c.Detail.Flag, c.Detail.FeatureGate)
		// These name no option when they are about a single hyphen, a stray word or a space in a flag's name.
		if option == "" && (c.ID == diagnose.UnknownFlag || c.ID == diagnose.WrongEntrypoint) {
			option = lenient.BadSyntax
		}
		if c.Severity != cause.Error || option == "" {
			continue
		}
		if c.ID == diagnose.InvalidFlagValue {
			option += lenient.AnyValue
		}
		if !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	return options
}

func (a *adapter) add(o manifest.Object, all []manifest.Object) error {
	if reason := whyLeftOut(o, all); reason != "" {
		a.standIns.Adjusted = append(a.standIns.Adjusted, fmt.Sprintf("%s is left out: %s", o.Ref, reason))
		return nil
	}
	a.placeholders.Namespace(o.Ref.Namespace)
	if o.Typed == nil {
		a.installed = append(a.installed, o.Raw())
		return nil
	}
	a.installed = append(a.installed, o.Typed)

	spec := object.PodSpec(o.Typed)
	if spec == nil {
		return nil
	}
	w := &workloads.Workload{Ref: o.Ref, Spec: spec}
	// A kind that a snapshot does not hold, such as a CronJob, has no role.
	if grouped := a.cluster.Workload(o.Ref); grouped != nil {
		w.Role = grouped.Role
	}
	return a.adaptWorkload(w)
}

func (a *adapter) adaptWorkload(w *workloads.Workload) error {
	container := w.MainContainer()
	isStandIn := !a.standIns.IsReal(container.Image)
	// The keys of a Secret show in flags, which the stand-in may lose.
	a.placeholders.FillFor(w.Ref.Namespace, w.Spec)
	if err := a.replaceAndList(w); err != nil {
		return err
	}
	if w.IsCCM() && !isStandIn && a.cloud != nil {
		if err := a.connect(w); err != nil {
			return fmt.Errorf("%s: %w", w.Ref, err)
		}
	}

	account := podrefs.Account(w.Ref.Namespace, w.Spec)
	granted := a.original.Grants(account)
	if _, hasOwnKubeconfig := podflags.Value(container, "kubeconfig"); hasOwnKubeconfig {
		granted = podrefs.Grants{}
	}
	switch {
	case w.IsCCM() && (isStandIn || !granted.Complete):
		a.placeholders.AllowController(account, container, granted)
	case w.IsCNIAgent() && isStandIn:
		a.placeholders.Allow(account, CNIPermission)
	}
	return nil
}

// replaceAndList puts stand-ins in a workload, and lists what becomes of each container's arguments.
func (a *adapter) replaceAndList(w *workloads.Workload) error {
	main := w.MainContainer()
	for _, container := range object.Containers(w.Spec) {
		if container != main || !w.IsCCM() {
			a.standIns.record(w, container, a.standIns.IgnoredArguments(container))
		}
	}
	if err := a.standIns.Replace(w); err != nil {
		return err
	}
	if w.IsCCM() {
		a.standIns.record(w, main, a.standIns.ControllerChanges(w, a.provider, a.placeholders.Existing))
	}
	return nil
}

// whyLeftOut returns "" for an object that can be installed.
func whyLeftOut(o manifest.Object, all []manifest.Object) string {
	kind := o.Ref.Kind
	isCustom := o.Typed == nil && kind != crdKind
	switch {
	case strings.HasSuffix(kind, "WebhookConfiguration") || kind == "APIService":
		return "no stand-in serves it"
	case kind == "PodSecurityPolicy" || kind == object.Node:
		return "kind has no use for it"
	case isCustom && !hasDefinition(o, all):
		return "its CRD is not in the manifests"
	}
	return ""
}

func hasDefinition(o manifest.Object, all []manifest.Object) bool {
	wanted := o.Raw().GroupVersionKind()
	return slices.ContainsFunc(all, func(crd manifest.Object) bool {
		if crd.Ref.Kind != crdKind {
			return false
		}
		fields := crd.Raw().Object
		group, _, _ := unstructured.NestedString(fields, "spec", "group")
		kind, _, _ := unstructured.NestedString(fields, "spec", "names", "kind")
		return group == wanted.Group && kind == wanted.Kind
	})
}
