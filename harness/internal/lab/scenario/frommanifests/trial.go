// Package frommanifests turns manifests that were written for a real cloud into ones that run on kind.
package frommanifests

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// ErrNoController means that manifests have nothing to try.
var ErrNoController = errors.New(check.NoController)

// Options say how to try manifests.
type Options struct {
	Name    string
	Profile profile.Profile
	// Library decides which flags and gates the stand-in refuses.
	Library upstream.Version
	// NodeFiles are paths at which the installer writes a file on each node.
	NodeFiles []string
	// IsReal picks the images that run as they are.
	IsReal func(image string) bool
}

// Trial makes a scenario that installs manifests on a profile's nodes. It edits the objects.
func Trial(objects []manifest.Object, options Options) (*scenario.Scenario, error) {
	typed := check.Typed(objects)
	prediction := diagnose.Predict(diagnose.Install{Objects: typed, Profile: options.Profile, Library: options.Library})
	ccm := prediction.Cluster.MainController()
	if ccm == nil {
		return nil, ErrNoController
	}
	held := podrefs.Of(typed)
	controller := ccm.MainContainer()
	trial := &scenario.UserManifests{
		RealController: options.IsReal(controller.Image),
		Locate:         func(c cause.Cause) cause.Position { return check.Locate(objects, c) },
	}
	for _, w := range prediction.Cluster.Workloads {
		if prediction.Cluster.IsPaired(w) && w.WantsLinuxPods() {
			trial.Paired = append(trial.Paired, w.Ref)
		}
	}
	s := &scenario.Scenario{
		Name: options.Name, Summary: fmt.Sprintf("These manifests have to bootstrap fresh %s nodes.", options.Profile.Name), UserManifests: trial,
		Cloud:    scenario.Cloud{Provider: ProviderOf(controller), Token: Placeholder},
		Recovery: scenario.Recovery{Controller: scenario.Ref{Ref: ccm.Ref}},
		Files:    map[string][]byte{Placeholder: []byte(Placeholder)},
	}
	if err := addNodes(s, options); err != nil {
		return nil, err
	}

	cast := &Cast{IsReal: options.IsReal, Controller: scenario.Image{Program: "ccm", Lenient: true, Endpoint: scenario.CloudByAddress, Rejects: rejected(prediction)}}
	placeholders := &Placeholders{Held: maps.Clone(held)}
	var installed []runtime.Object
	for _, o := range objects {
		if reason := whyLeftOut(o, objects); reason != "" {
			cast.Adjusted = append(cast.Adjusted, fmt.Sprintf("%s is left out: %s", o.Ref, reason))
			continue
		}
		installed = append(installed, cmp.Or(o.Typed, runtime.Object(o.Raw())))
		placeholders.Namespace(o.Ref.Namespace)
		if object.PodSpec(o.Typed) == nil {
			continue
		}
		w := &workloads.Workload{Ref: o.Ref, Spec: object.PodSpec(o.Typed)}
		if grouped := prediction.Cluster.Workload(o.Ref); grouped != nil {
			w.Role = grouped.Role
		}
		if err := prepare(w, cast, placeholders, held); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Locate(), err)
		}
		if w.IsCNIAgent() {
			s.Cluster.CNI = scenario.None
		}
	}
	encoded, err := Encode(slices.Concat(placeholders.Objects, installed))
	s.Images, s.Install = cast.Images, []scenario.Step{{Apply: options.Name, Manifest: encoded}}
	trial.Placeholders, trial.Adjusted, trial.StaysUp = placeholders.Listed, slices.Compact(cast.Adjusted), probeTime(controller)
	for _, file := range options.NodeFiles {
		trial.Placeholders = append(trial.Placeholders, "the file "+file+" on each node")
	}
	return s, err
}

func prepare(w *workloads.Workload, cast *Cast, placeholders *Placeholders, held podrefs.Set) error {
	main := w.MainContainer()
	account := podrefs.Account(w.Ref.Namespace, w.Spec)
	standsIn := !cast.IsReal(main.Image)
	// Keys show in flags that casting may drop.
	for _, gap := range slices.Concat(placeholders.Held.Admission(w.Ref.Namespace, w.Spec), placeholders.Held.Config(w.Ref.Namespace, w.Spec)) {
		placeholders.Fill(gap)
	}
	if err := cast.Pod(w); err != nil {
		return err
	}
	own := held.Grants(account)
	if _, ownLogin := podflags.Value(main, "kubeconfig"); ownLogin {
		own = podrefs.Grants{}
	}
	switch {
	case w.IsCCM() && (standsIn || !own.Complete):
		placeholders.AllowController(account, main, own)
	case w.IsCNIAgent() && standsIn:
		placeholders.Allow(account, podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"list", "watch"}})
	}
	return nil
}

var notInProviderName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`)

// ProviderOf names the simulated cloud after a controller's --cloud-provider.
func ProviderOf(controller *corev1.Container) string {
	provider, _ := podflags.Value(controller, "cloud-provider")
	if provider == "external" || strings.Contains(provider, "$") {
		provider = ""
	}
	return cmp.Or(notInProviderName.ReplaceAllString(strings.ToLower(provider), ""), "example")
}

func rejected(prediction diagnose.Prediction) []string {
	var words []string
	for _, c := range prediction.Causes {
		word := cmp.Or(c.Detail.Flag, c.Detail.FeatureGate)
		if c.Severity == cause.Error && word != "" {
			words = append(words, word)
		}
	}
	return words
}

func addNodes(s *scenario.Scenario, options Options) error {
	files := map[string]string{}
	for _, file := range options.NodeFiles {
		if !path.IsAbs(file) {
			return fmt.Errorf("--node-file is a path on the node, which starts with /, and %q does not", file)
		}
		files[file] = Placeholder
	}
	for _, node := range options.Profile.Nodes {
		s.Cluster.Nodes = append(s.Cluster.Nodes, NodeLike(node.Role, node.Labels, node.Taints))
		s.Cluster.Nodes[len(s.Cluster.Nodes)-1].Files = files
	}
	return nil
}

// NodeLike shapes a kind node to have these labels and taints in place of kubeadm's.
func NodeLike(role string, labels map[string]string, taints []corev1.Taint) scenario.Node {
	node := scenario.Node{Role: role, Labels: labels, Bare: true}
	for _, taint := range taints {
		node.Taints = append(node.Taints, scenario.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	return node
}

func whyLeftOut(o manifest.Object, all []manifest.Object) string {
	kind := o.Raw().GroupVersionKind()
	defines := func(crd manifest.Object) bool {
		if crd.Ref.Kind != "CustomResourceDefinition" {
			return false
		}
		raw := crd.Raw()
		group, _, _ := unstructured.NestedString(raw.Object, "spec", "group")
		name, _, _ := unstructured.NestedString(raw.Object, "spec", "names", "kind")
		return group == kind.Group && name == kind.Kind
	}
	switch {
	case strings.HasSuffix(kind.Kind, "WebhookConfiguration") || kind.Kind == "APIService":
		return "no stand-in serves it"
	case kind.Kind == "PodSecurityPolicy" || kind.Kind == object.Node:
		return "kind has no use for it"
	case o.Typed == nil && kind.Kind != "CustomResourceDefinition" && !slices.ContainsFunc(all, defines):
		return "its CRD is not in the manifests"
	}
	return ""
}

// probeTime is how long the kubelet would take to restart a container whose probes fail.
func probeTime(c *corev1.Container) time.Duration {
	const defaultPeriod, defaultFailures = 10, 3
	if probe := c.LivenessProbe; probe != nil {
		return time.Duration(probe.InitialDelaySeconds+cmp.Or(probe.PeriodSeconds, defaultPeriod)*(cmp.Or(probe.FailureThreshold, defaultFailures)+1)) * time.Second
	}
	return 0
}
