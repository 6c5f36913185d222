package fromsnapshot

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	cloudproviderapi "k8s.io/cloud-provider/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const (
	victimsShown = 3
	token        = "example-token"
)

var (
	cloudTaint    = corev1.Taint{Key: cloudproviderapi.TaintExternalCloudProvider}
	notReadyTaint = corev1.Taint{Key: corev1.TaintNodeNotReady}

	//go:embed machines.yaml
	machines []byte
)

func (d *draft) node() *scenario.Node { return &d.scenario.Cluster.Nodes[0] }

// shapeNode needs one node only: the one that has the subject, or comes nearest to taking it.
func (d *draft) shapeNode() error {
	d.scenario.Cluster.Nodes = []scenario.Node{{Role: scenario.ControlPlane}}
	source := d.originalNode
	if source == nil {
		if d.recipe.needsNodeLabels {
			return Cannot("the input shows no node's labels")
		}
		d.subject.spec.NodeSelector, d.subject.spec.Affinity = nil, nil
		d.simulated("The node is a plain one, and nothing selects it.")
		return nil
	}
	// The kubelet sets the first four itself.
	labels := validLabels(source.Labels, corev1.LabelOSStable, corev1.LabelArchStable, "beta.kubernetes.io/os", "beta.kubernetes.io/arch", corev1.LabelNodeExcludeBalancers)
	taints := slices.DeleteFunc(slices.Clone(source.Spec.Taints), func(taint corev1.Taint) bool { return !workloads.IsPermanentTaint(taint) })
	*d.node() = frommanifests.NodeLike(scenario.ControlPlane, labels, taints)
	d.subject.anyArchitecture()
	d.faithful("One node stands for the cluster's, with the labels and lasting taints of %s.", source.Name)
	return nil
}

// letOnNode is for a pod that got its node in some other way: it is static or pinned, or came before the taint.
func (d *draft) letOnNode() error {
	if !d.original.HasScheduledPod() {
		return nil
	}
	for _, c := range d.foresee(d.subject) {
		if remove := recipes[c.ID].removeFromSpec; remove != nil {
			remove(d, c)
		}
	}
	return nil
}

// foresee lists the errors that a workload's spec shows on the replay's node.
func (d *draft) foresee(w *workload) []cause.Cause {
	node := profile.Node{Role: scenario.ControlPlane, Labels: d.node().Labels, Taints: d.nodeTaints()}
	prediction := diagnose.Predict(diagnose.Install{Objects: []runtime.Object{w.build()}, Profile: profile.Profile{Nodes: []profile.Node{node}}})
	return slices.DeleteFunc(prediction.Causes, func(c cause.Cause) bool { return c.Severity != cause.Error })
}

func (d *draft) nodeTaints() []corev1.Taint {
	var taints []corev1.Taint
	for _, taint := range d.node().Taints {
		if taint := (corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect}); workloads.IsPermanentTaint(taint) {
			taints = append(taints, taint)
		}
	}
	return taints
}

// castSubject gives it a stand-in, and all that it needs to work.
func (d *draft) castSubject() error {
	c := d.subject.container()
	d.scenario.Cloud = scenario.Cloud{Provider: frommanifests.ProviderOf(c), Token: token}
	d.cast.Controller = scenario.Image{Program: "ccm", Lenient: true, Endpoint: scenario.CloudByAddress}
	if err := d.cast.Pod(d.subject.model()); err != nil {
		return err
	}
	for _, change := range d.cast.Adjusted {
		_, what, _ := strings.Cut(change, ": ")
		d.simulated("In its container, %s.", what)
	}
	// The real provider has shown that it takes this, and the stand-in would not.
	if provider, _ := podflags.Value(c, "cloud-provider"); provider == "external" {
		setFlag(c, "cloud-provider", d.scenario.Cloud.Provider)
	}
	d.supplyHostFiles()
	if d.subject.role == workloads.MachineController {
		d.stageMachines()
	}
	d.mended = d.subject.clone()
	d.simulated("A stand-in runs in place of the real program, over a simulated cloud. Secrets, ConfigMaps, files and RBAC are placeholders.")
	return nil
}

func (d *draft) supplyHostFiles() {
	c := d.subject.container()
	d.node().Files = map[string]string{}
	config, given := podflags.Value(c, "cloud-config")
	name, inside := podrefs.MountOf(c, config)
	switch holder := d.subject.volume(name); {
	case !given:
	case holder == nil:
		dropFlag(c, "cloud-config")
		d.simulated("--cloud-config is left out, as no volume holds its file.")
	case holder.HostPath != nil:
		if d.node().Files[path.Join(holder.HostPath.Path, path.Clean("/"+inside))] = d.placeholderFile(); inside == "" {
			holder.HostPath.Type = new(corev1.HostPathFile)
		}
	}
	for _, volume := range d.subject.spec.Volumes {
		if volume.HostPath != nil && *volume.HostPath.Type == corev1.HostPathFile {
			d.node().Files[volume.HostPath.Path] = d.placeholderFile()
		}
	}
}

func (d *draft) placeholderFile() string {
	d.scenario.Files[frommanifests.Placeholder] = []byte(frommanifests.Placeholder + "\n")
	return frommanifests.Placeholder
}

// A machine controller has no part in the taint. It has recovered once it has acted on a Machine.
func (d *draft) stageMachines() {
	c := d.subject.container()
	c.Command, c.Args = c.Command[:min(1, len(c.Command))], []string{"--cloud=google"}
	c.Env = append(c.Env, corev1.EnvVar{Name: "CLOUD_TOKEN", Value: token})
	d.image().Program, d.scenario.Cluster.CloudProvider, d.scenario.Cloud.Provider, d.untainted = "machine-controller", scenario.None, "google", true
	d.scenario.Files["machines.yaml"] = machines
	d.setUp = append(d.setUp, scenario.Step{Apply: "machines.yaml"})
	d.scenario.Recovery.Checks = []scenario.Check{cloudHas("{.instances.worker-1.providerID}", "google://.+")}
	d.simulated("The machine controller takes only --cloud, and has one made-up Machine to act on.")
}

// support makes up what a workload needs, less what the fault withholds.
func (d *draft) support(w *workload) {
	for _, gap := range slices.Concat(d.placeholders.Held.Admission(w.ref.Namespace, &w.spec), d.placeholders.Held.Config(w.ref.Namespace, &w.spec)) {
		d.placeholders.Fill(gap)
	}
	account := podrefs.Account(w.ref.Namespace, &w.spec)
	switch {
	case w.model().IsCCM():
		wanted := frommanifests.ControllerPermissions(w.container())
		d.placeholders.Allow(account, slices.DeleteFunc(slices.Clone(wanted), func(p podrefs.Permission) bool { return p.Resource == d.denied })...)
		granted := len(d.placeholders.Objects)
		d.placeholders.Allow(account, wanted...)
		d.withheld, d.placeholders.Objects = append(d.withheld, d.placeholders.Objects[granted:]...), slices.Clip(d.placeholders.Objects[:granted])
	case w.role == workloads.PodNetwork:
		d.placeholders.Allow(account, podrefs.Permission{Resource: podrefs.Nodes, Verbs: []string{"list", "watch"}})
	case w.role == workloads.MachineController:
		d.placeholders.Allow(account, podrefs.Permission{Group: "cluster.k8s.io", Resource: "*", Verbs: []string{"list", "watch", "update"}})
	}
}

// kindsProvisioner is in every kind cluster, where it waits as a victim by itself. A copy could not be applied over it.
var kindsProvisioner = object.Ref{Kind: object.Deployment, Namespace: "local-path-storage", Name: "local-path-provisioner"}

func (d *draft) addVictims() error {
	var names []string
	for _, victim := range d.Cause.Blocked {
		if victim.Namespace == kindsProvisioner.Namespace && victim.Name == kindsProvisioner.Name {
			continue
		}
		original := d.source.Workload(victim.Ref)
		if original == nil || original.Role != workloads.NoRole || !isValidName(victim.Ref) || len(names) == victimsShown || len(victim.Name) > validation.DNS1123LabelMaxLength {
			continue
		}
		w := madeUp(object.Deployment, victim.Namespace, victim.Name, "victim")
		w.tolerate(d.nodeTaints()...)
		if err := d.cast.Pod(w.model()); err != nil {
			return err
		}
		d.support(w)
		d.others, names = append(d.others, w.build()), append(names, victim.Name)
	}
	if len(names) > 0 {
		d.simulated("Beside cluster DNS, these victims wait as plain Deployments: %s.", strings.Join(names, ", "))
	}
	// Elsewhere cluster DNS would find another node.
	if len(d.nodeTaints()) > 0 {
		dns := workload{}
		dns.tolerate(d.nodeTaints()...)
		patch, _ := json.Marshal(map[string]any{"spec": map[string]any{"template": map[string]any{"spec": map[string]any{"tolerations": dns.spec.Tolerations}}}})
		d.setUp = append(d.setUp, scenario.Step{Run: "kubectl -n kube-system patch deployment/coredns --patch " + shellescape.Quote(string(patch))})
	}
	return nil
}

// laterFaults are those that the first one hides, and that the pod spec shows.
func (d *draft) laterFaults() {
	for _, c := range d.foresee(d.mended) {
		symptom := recipes[c.ID].symptomInSpec
		if symptom != nil && c.Traits.Rank > d.Cause.Traits.Rank {
			d.scenario.Faults = append(d.scenario.Faults, scenario.Fault{Cause: string(c.ID), Symptom: []scenario.Check{symptom(d), taintedNodes(1)}})
			d.faithful("Behind it, its spec has %s too.", c.ID)
		}
	}
}

// bringCCM stands in for what an installer would have installed, had it run.
func (d *draft) bringCCM() error {
	ccm := soundCCM()
	ccm.tolerate(d.nodeTaints()...)
	err := d.cast.Pod(ccm.model())
	d.support(ccm)
	apply, encodeErr := d.apply("ccm.yaml", ccm.build())
	d.scenario.Recovery.Controller.Ref = ccm.ref
	d.scenario.Faults = append(d.scenario.Faults, scenario.Fault{Cause: string(diagnose.CCMNotInstalled), Symptom: []scenario.Check{taintedNodes(1)}, Manual: apply})
	d.simulated("The installer's stand-in installs nothing, so a made-up CCM follows in a round of its own.")
	return cmp.Or(err, encodeErr)
}

// assemble writes the draft's objects to files, and its steps into the scenario.
func (d *draft) assemble() error {
	s := d.scenario
	if !d.untainted {
		d.fault.Symptom = append(d.fault.Symptom, taintedNodes(1))
	}
	s.Recovery.Summary, s.Recovery.Controller.Ref = "The fix of "+d.fault.Cause+" is applied, with made-up inputs.", d.subject.ref
	d.support(d.subject)
	if err := d.addVictims(); err != nil {
		return err
	}
	if d.subject.role == workloads.Installer {
		if err := d.bringCCM(); err != nil {
			return err
		}
	} else if d.subject.role != workloads.MachineController {
		d.laterFaults()
	}

	installed := d.others
	if !d.absent {
		installed = append(installed, d.subject.build())
	}
	support, supportErr := d.apply("placeholders.yaml", d.placeholders.Objects...)
	applyWorkloads, workloadsErr := d.apply("workloads.yaml", installed...)
	s.Images, s.Install = d.cast.Images, slices.Concat(support, d.setUp, applyWorkloads, d.afterInstalling)
	if first := &s.Faults[0]; d.needsHands() {
		mended, err := d.apply("mended.yaml", append(d.withheld, d.mended.build())...)
		remove := shellescape.QuoteCommand(slices.Concat([]string{"kubectl", "delete", "--ignore-not-found", "--cascade=foreground"}, d.subject.ref.KubectlArgs()))
		first.Manual = slices.Concat(first.Manual, []scenario.Step{{Run: remove}}, mended)
		supportErr = cmp.Or(supportErr, err)
	}
	return cmp.Or(supportErr, workloadsErr)
}

// needsHands reports whether the cause may come with no automatic fix.
func (d *draft) needsHands() bool {
	return slices.ContainsFunc(d.Cause.Fixes, func(fix cause.Fix) bool { return fix.ID == cause.Manual })
}

func (d *draft) apply(file string, objects ...runtime.Object) ([]scenario.Step, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	content, err := frommanifests.Encode(objects)
	d.scenario.Files[file] = content
	return []scenario.Step{{Apply: file}}, err
}
