package diagnose

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Install is a set of manifests, and what is known of where they will go.
type Install struct {
	Objects []runtime.Object
	Profile profile.Profile
	// Architectures each have to work, and the nodes have the first. Without any, the nodes are amd64
	// unless the CCM asks for arm64, and the other of the two is only warned of.
	Architectures []string
	Library       upstream.Version
	// Images has what registries said, if they were asked.
	Images map[string]Image
}

// Image is a registry's answer.
type Image struct {
	Exists    bool
	Platforms []string
	// Refusal is set where the registry would not say.
	Refusal string
}

// Forecast is what the rules expect of an install.
type Forecast struct {
	// Causes have the errors first. Notes are causes that the installer is trusted to prevent.
	Causes, Notes []cause.Cause
	Roles
}

// A plan is the part of a view that only manifests have.
type plan struct {
	Install
	held         podrefs.Set
	architecture string
}

var usualArchitectures = []string{"amd64", "arm64"}

// Foresee places manifests on a profile's fresh nodes, and runs the rules on them.
func Foresee(install Install) Forecast {
	forecast := foresee(install)
	forecast.publish(install)
	return forecast
}

// foresee gives a forecast that still has the credentials of what it quotes.
func foresee(install Install) Forecast {
	s := &snapshot.Snapshot{Whole: true}
	for _, o := range install.Objects {
		if object.PodSpec(o) != nil {
			s.Add(o)
		}
	}
	p := &plan{Install: install, held: podrefs.Of(install.Objects), architecture: chooseArchitecture(install, newView(s, nil))}
	s.Nodes = freshNodes(install.Profile, p.architecture)
	v := newView(s, nil)
	v.plan = p

	forecast := Forecast{Roles: v.roles()}
	for _, rule := range rules {
		for _, find := range []func(*view) []*finding{rule.find, rule.foresee} {
			if find != nil {
				v.record(rule, find(v))
			}
		}
	}
	for _, f := range v.findings {
		switch {
		case f.on == nil || (forecast.Controller.Name == "" && f.on.role != installer): // The CCM may be in other files.
		case f.note:
			forecast.Notes = append(forecast.Notes, v.explain(f))
		default:
			forecast.Causes = append(forecast.Causes, v.explain(f))
		}
	}
	sortCauses(forecast.Causes)
	sortCauses(forecast.Notes)
	return forecast
}

func chooseArchitecture(install Install, v *view) string {
	if len(install.Architectures) > 0 {
		return install.Architectures[0]
	}
	if w := v.controller(); w != nil && w.spec != nil && askedLabels(w.spec)[corev1.LabelArchStable] == usualArchitectures[1] {
		return usualArchitectures[1]
	}
	return usualArchitectures[0]
}

// The not-ready taint is left out: it goes by itself, so what waits for that is only warned of.
func freshNodes(p profile.Profile, architecture string) []*corev1.Node {
	nodes := make([]*corev1.Node, len(p.Nodes))
	for i, node := range p.Nodes {
		labels := map[string]string{
			corev1.LabelHostname: node.Role, corev1.LabelOSStable: "linux", "beta.kubernetes.io/os": "linux",
			corev1.LabelArchStable: architecture, "beta.kubernetes.io/arch": architecture,
		}
		maps.Copy(labels, node.Labels)
		nodes[i] = &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: node.Role, Labels: labels},
			Spec:       corev1.NodeSpec{Taints: slices.Concat([]corev1.Taint{cloudTaint}, node.Taints)},
		}
	}
	return nodes
}

func (p *plan) node(node *corev1.Node) profile.Node {
	return find(p.Profile.Nodes, func(known profile.Node) bool { return known.Role == node.Name })
}

// eachPlanned makes foresight of a test on each suspect that the profile's nodes are meant to run.
func eachPlanned(examine func(*view, *workload) []*finding) func(*view) []*finding {
	return func(v *view) []*finding {
		var found []*finding
		for _, w := range v.suspects {
			if w.spec == nil || w.scaledOff || !runsOnLinux(w.spec) {
				continue
			}
			for _, f := range examine(v, w) {
				f.on, found = w, append(found, f)
			}
		}
		return found
	}
}

// eachImage makes foresight of a test on what a registry said of each container's image.
func eachImage(examine func(*view, *workload, *corev1.Container, Image) *finding) func(*view) []*finding {
	return func(v *view) []*finding {
		var found []*finding
		for _, w := range filter(v.workloads, func(w *workload) bool { return w.spec != nil }) {
			for _, c := range object.Containers(w.spec) {
				image, asked := v.plan.Images[c.Image]
				if !asked {
					continue
				}
				if f := examine(v, w, c, image); f != nil {
					f.on, f.detail.Container, f.detail.Word, f.detail.Field = w, c.Name, c.Image, w.containerField(c, "image")
					f.warning = f.warning || !w.holdsNodesUp() || !runsOnLinux(w.spec)
					found = append(found, f)
				}
			}
		}
		return found
	}
}

// isBystanderToPlan reports whether nodes would be initialised whatever became of w. A CCM that leaves
// them to a node manager is still the provider's own, and has to run.
func (v *view) isBystanderToPlan(w *workload) bool {
	paired := len(v.withRole(nodeManager)) > 0 && !loadBalancerOnlyWords.in(w.ref.Name)
	return w.role == machineController || (v.isAuxiliary(w) && !paired)
}

func (w *workload) containerField(c *corev1.Container, part ...any) object.Field {
	if w.spec == nil {
		return nil
	}
	return w.ref.InPodSpec(object.ContainerField(w.spec, c.Name, part...)...)
}

// wordField leads to the first word of the command line that has a text in it.
func (w *workload) wordField(c *corev1.Container, text string) object.Field {
	has := func(word string) bool { return strings.Contains(strings.ReplaceAll(word, "_", "-"), text) }
	if i := slices.IndexFunc(c.Command, has); i >= 0 {
		return w.containerField(c, "command", i)
	}
	return w.containerField(c, "args", max(0, slices.IndexFunc(c.Args, has)))
}

// judgeByLibrary reports a flag or gate that the given version rejects. Without a version, one that the
// newest rejects gets a note.
func (v *view) judgeByLibrary(what string, judge func(upstream.Version) upstream.Verdict, f *finding) []*finding {
	version := v.plan.Library
	if version.IsZero() {
		version = upstream.Latest()
	}
	verdict := judge(version)
	if !verdict.Rejected {
		return nil
	}
	f.facts = fact("k8s.io/cloud-provider", "%s %s", what, verdict.Reason)
	switch {
	case v.plan.Library.IsZero():
		f.note, f.summary = true, fmt.Sprintf("%s %s of k8s.io/cloud-provider; pass --cloud-provider-version to have that checked", what, verdict.Reason)
	case !verdict.Certain:
		f.warning, f.unsure, f.summary = true, true, f.summary+", unless the provider adds it"
	}
	return []*finding{f}
}

func flagIsOn(c *corev1.Container, flag string) bool {
	value, given := podflags.Value(c, flag)
	return given && (value == "" || value == "true")
}

// patchOf sets one top-level field of an object. Only manifests get patches.
func (v *view) patchOf(ref object.Ref, apiVersion, field string, value any) json.RawMessage {
	if v.plan == nil {
		return nil
	}
	return ref.Patch(apiVersion, map[string]any{field: value})
}
