package fromsnapshot

import (
	"encoding/json"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const victimsReplayed = 3

// assemble writes the draft's objects to files, and its steps into the scenario.
func (d *draft) assemble() error {
	if !d.nodeLosesTaint {
		d.expect(taintedNodes(1))
	}
	d.scenario.Recovery.Summary = "The fix of " + d.fault.Cause + " is applied, with made-up inputs."
	d.scenario.Recovery.Controller.Ref = d.subject.ref
	d.addPlaceholders(d.subject)
	if err := d.addVictims(); err != nil {
		return err
	}
	if err := d.addLaterFaults(); err != nil {
		return err
	}
	if err := d.addInstallSteps(); err != nil {
		return err
	}
	d.scenario.Images = d.standIns.Images
	return d.addManualFix()
}

// addPlaceholders makes up what a workload needs, except what the fault withholds.
func (d *draft) addPlaceholders(w *workload) {
	d.placeholders.FillFor(w.ref.Namespace, &w.spec)
	account := podrefs.Account(w.ref.Namespace, &w.spec)
	switch {
	case w.model().IsCCM():
		d.allowController(account, w.container())
	case w.role == workloads.PodNetwork:
		d.placeholders.Allow(account, frommanifests.CNIPermission)
	case w.role == workloads.MachineController:
		machines := podrefs.Permission{Group: "cluster.k8s.io", Resource: "*", Verbs: []string{"list", "watch", "update"}}
		d.placeholders.Allow(account, machines)
	}
}

// allowController grants all but the denied resource at once, and that resource with the manual fix.
func (d *draft) allowController(account object.Ref, container *corev1.Container) {
	all := frommanifests.ControllerPermissions(container)
	atOnce := lists.Filter(all, func(p podrefs.Permission) bool { return p.Resource != d.deniedResource })
	d.placeholders.Allow(account, atOnce...)

	installed := slices.Clip(d.placeholders.Objects)
	d.placeholders.Allow(account, all...)
	d.withheld = append(d.withheld, d.placeholders.Objects[len(installed):]...)
	d.placeholders.Objects = installed
}

func (d *draft) addVictims() error {
	victims := lists.Filter(d.Cause.Blocked, d.canReplayVictim)
	victims = victims[:min(len(victims), victimsReplayed)]
	var names []string
	for _, victim := range victims {
		w := madeUpWorkload(object.Ref{Kind: object.Deployment, Namespace: victim.Namespace, Name: victim.Name}, "victim")
		w.tolerate(d.permanentTaints()...)
		if err := d.prepare(w); err != nil {
			return err
		}
		d.others = append(d.others, w.build())
		names = append(names, victim.Name)
	}
	if len(names) > 0 {
		d.noteSimulated("Beside cluster DNS, these victims wait as plain Deployments: %s.", strings.Join(names, ", "))
	}
	return d.letDNSOnNode()
}

// prepare gives a made-up workload its stand-in and its placeholders.
func (d *draft) prepare(w *workload) error {
	if err := d.standIns.Replace(w.model()); err != nil {
		return err
	}
	d.addPlaceholders(w)
	return nil
}

func (d *draft) canReplayVictim(victim cause.Victim) bool {
	// Every kind cluster has this one, where it waits as a victim by itself. A copy could not be applied over it.
	if victim.Namespace == "local-path-storage" && victim.Name == "local-path-provisioner" {
		return false
	}
	original := d.source.Workload(victim.Ref)
	if original == nil || original.Role != workloads.NoRole {
		return false
	}
	return isValidName(victim.Ref) && len(victim.Name) <= validation.DNS1123LabelMaxLength
}

// letDNSOnNode has CoreDNS tolerate the node's taints. In the real cluster it would find another node.
func (d *draft) letDNSOnNode() error {
	taints := d.permanentTaints()
	if len(taints) == 0 {
		return nil
	}
	podSpec := map[string]any{"tolerations": tolerationsOf(taints)}
	template := map[string]any{"spec": podSpec}
	patch, err := json.Marshal(map[string]any{"spec": map[string]any{"template": template}})
	if err != nil {
		return err
	}
	d.breakWith("kubectl -n kube-system patch deployment/coredns --patch " + shellescape.Quote(string(patch)))
	return nil
}

// addLaterFaults gives a round of its own to each fault that the first one hides.
func (d *draft) addLaterFaults() error {
	switch d.subject.role {
	case workloads.Installer:
		return d.addRoundThatInstallsCCM()
	case workloads.MachineController:
		return nil
	}
	for _, c := range d.errorsInSpec(d.fixed) {
		symptom := recipes[c.ID].symptomInSpec
		if symptom == nil || c.Traits.Rank <= d.Cause.Traits.Rank {
			continue
		}
		fault := scenario.Fault{Cause: string(c.ID), Symptom: []scenario.Check{symptom(d), taintedNodes(1)}}
		d.scenario.Faults = append(d.scenario.Faults, fault)
		d.noteFaithful("Behind it, its spec has %s too.", c.ID)
	}
	return nil
}

// addRoundThatInstallsCCM does what the real installer would have done, once it could run.
func (d *draft) addRoundThatInstallsCCM() error {
	ccm := madeUpCCM()
	ccm.tolerate(d.permanentTaints()...)
	if err := d.prepare(ccm); err != nil {
		return err
	}
	install, err := d.addManifest("ccm.yaml", ccm.build())
	if err != nil {
		return err
	}
	fault := scenario.Fault{Cause: string(diagnose.CCMNotInstalled), Symptom: []scenario.Check{taintedNodes(1)}, Manual: install}
	d.scenario.Faults = append(d.scenario.Faults, fault)
	d.scenario.Recovery.Controller.Ref = ccm.ref
	d.noteSimulated("The installer's stand-in installs nothing, so a made-up CCM follows in a round of its own.")
	return nil
}

func (d *draft) addInstallSteps() error {
	installed := d.others
	if !d.omitsSubject {
		installed = append(installed, d.subject.build())
	}
	applyPlaceholders, err := d.addManifest("placeholders.yaml", d.placeholders.Objects...)
	if err != nil {
		return err
	}
	applyWorkloads, err := d.addManifest("workloads.yaml", installed...)
	if err != nil {
		return err
	}
	d.scenario.Install = slices.Concat(applyPlaceholders, d.beforeInstall, applyWorkloads, d.afterInstall)
	return nil
}

// mendedFile has the subject as it should be, and what was withheld from it.
const mendedFile = "mended.yaml"

// addManualFix replaces the subject with the fixed one, where the cause may come with no automatic fix.
func (d *draft) addManualFix() error {
	isManual := func(fix cause.Fix) bool { return fix.ID == cause.Manual }
	if !slices.ContainsFunc(d.Cause.Fixes, isManual) {
		return nil
	}
	applyFixed, err := d.addManifest(mendedFile, append(d.withheld, d.fixed.build())...)
	if err != nil {
		return err
	}
	remove := slices.Concat([]string{"kubectl", "delete", "--ignore-not-found", "--cascade=foreground"}, d.subject.ref.KubectlArgs())
	// Adding later faults may have moved the first.
	first := &d.scenario.Faults[0]
	first.Manual = slices.Concat(first.Manual, []scenario.Step{{Run: shellescape.QuoteCommand(remove)}}, applyFixed)
	return nil
}
