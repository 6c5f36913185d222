package fromsnapshot

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"al.essio.dev/pkg/shellescape"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func notInstalled(d *draft) error {
	if d.subject.ref == d.Cause.Object {
		d.subject.replicas = 0
		d.fault.Fix = cause.ScaleUp
		d.noteFaithful("It is scaled to zero.")
		return nil
	}
	d.omitsSubject = true
	if d.real == nil && d.original.Spec == nil { // A made-up CCM is sure to pass the check.
		d.fault.Fix = cause.InstallManifests
		d.fault.Inputs.Manifests = mendedFile
	}
	d.noteFaithful("No cloud controller manager is installed until the fix.")
	return nil
}

// The replay's webhook refuses pods that have this label.
const refusedLabel = "ccm-repro/refused"

func refusedAdmission(d *draft) error {
	ref := d.subject.ref
	if ref.Kind == object.Pod {
		return errors.New("a bare pod that is refused leaves no trace in a cluster")
	}
	d.expectEvent("FailedCreate", "")

	// The install waits until a pod like the subject's is refused, as the API server learns of a rule a moment late.
	namespace := shellescape.Quote(ref.Namespace)
	tryPod := "kubectl -n " + namespace + " run probe --image=none --labels=" + refusedLabel + "=true --dry-run=server 2>&1"
	awaitRefusal := "until [[ $(" + tryPod + ") =~ violates|webhook ]]; do sleep 0.1; done"

	if d.evidenceHas("PodSecurity") && !podrefs.IsBuiltInNamespace(ref.Namespace) {
		enforce := "kubectl label --overwrite namespace " + namespace + " pod-security.kubernetes.io/enforce="
		d.breakWith(enforce+"restricted", awaitRefusal)
		d.fault.Fix = cause.SetPodSecurity
		d.noteFaithful("Pod Security refuses its pod.")
		return nil
	}

	applyWebhook, err := d.addManifest("webhook.yaml", unservedWebhook())
	if err != nil {
		return err
	}
	d.subject.labels = maps.Clone(d.subject.labels)
	d.subject.labels[refusedLabel] = "true"
	d.beforeInstall = append(d.beforeInstall, applyWebhook...)
	d.breakWith(awaitRefusal)
	d.fixWith("kubectl delete validatingwebhookconfiguration/replay")
	d.noteSimulated("A webhook that nothing serves refuses its pod, in place of the cluster's own rule.")
	return nil
}

func unservedWebhook() *admissionv1.ValidatingWebhookConfiguration {
	newPods := admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
	}
	absent := &admissionv1.ServiceReference{Namespace: metav1.NamespaceDefault, Name: "absent"}
	return &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "replay"},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name:                    "refuses.ccm-repro.test",
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(admissionv1.SideEffectClassNone),
			ClientConfig:            admissionv1.WebhookClientConfig{Service: absent},
			ObjectSelector:          &metav1.LabelSelector{MatchLabels: map[string]string{refusedLabel: "true"}},
			Rules:                   []admissionv1.RuleWithOperations{newPods},
		}},
	}
}

func mismatchedSelector(d *draft) error {
	isThisCause := func(c cause.Cause) bool { return c.ID == d.Cause.ID }
	if !slices.ContainsFunc(d.errorsInSpec(d.subject), isThisCause) {
		d.subject.spec.NodeSelector = map[string]string{"ccm-repro/absent": "true"}
		d.noteSimulated("It asks for a label that no node has, in place of an architecture or a node's name.")
	}
	if len(d.Cause.Detail.Relabel) == 0 {
		d.fixed.dropSelectors()
	}
	d.expect(d.isUnscheduled())
	return nil
}

func removeSelectors(d *draft, _ cause.Cause) {
	d.subject.dropSelectors()
	d.noteSimulated("It had a node all the same, so its selectors are left out.")
}

func missingToleration(d *draft) error {
	for _, taint := range d.Cause.Detail.Taints {
		if taint.Key == workloads.CloudTaintKey {
			continue
		}
		if !workloads.IsPermanentTaint(taint) {
			return fmt.Errorf("only the controller that owns the taint %s could lift it", taint.Key)
		}
		if d.originalNode == nil {
			d.taintNode(taint)
		}
	}
	d.expect(d.isUnscheduled())
	return nil
}

func addTolerations(d *draft, c cause.Cause) {
	d.subject.tolerate(c.Detail.Taints...)
	d.noteSimulated("It had a node all the same, so it is given the tolerations that it lacks.")
}

func tooLarge(d *draft) error {
	d.subject.container().Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4096")}
	d.expectEvent("FailedScheduling", "Insufficient")
	d.fault.Fix = cause.LowerRequests
	d.noteSimulated("It requests more cores than any machine has, since a kind node is as large as its host.")
	return nil
}

// blockedRollout installs an earlier version of the subject, and updates that once it has a node.
func blockedRollout(d *draft) error {
	d.subject.keepsOldPod = true
	earlier := d.subject.clone()
	earlier.setFlag("controllers", "service")
	earlier.tolerate(notReadyTaint)
	d.omitsSubject = true
	d.others = append(d.others, earlier.build())

	applyUpdate, err := d.addManifest("update.yaml", d.subject.build())
	if err != nil {
		return err
	}
	ref := d.subject.ref
	isScheduled := hasPodWith(ref, "{.spec.nodeName}", firstNode.Name)
	d.afterInstall = append([]scenario.Step{{Await: &isScheduled}}, applyUpdate...)
	d.expect(hasPodWith(ref, "{.spec.nodeName}", ""), hasPodWith(ref, "{.status.phase}", "Running"))
	d.noteSimulated("The old pod is the new one with its node controller off.")
	return nil
}

// replaceCNI returns a stand-in that takes the place of the harness's own CNI. It has the name of the input's CNI, if that has one.
func (d *draft) replaceCNI() (*workload, error) {
	if d.subject.spec.HostNetwork && slices.ContainsFunc(d.subject.spec.Tolerations, toleratesNotReady) {
		return nil, errors.New("the CCM waits on a taint of that CNI's own, which the stand-in CNI does not set")
	}
	ref := object.Ref{Kind: object.DaemonSet, Namespace: metav1.NamespaceSystem, Name: "cni"}
	agent := lists.Find(d.source.Workloads, func(w *workloads.Workload) bool { return w.IsCNIAgent() && isValidName(w.Ref) })
	if agent != nil {
		ref = agent.Ref
	}
	cni := madeUpWorkload(ref, "cni")
	cni.role = workloads.PodNetwork
	cni.spec.HostNetwork = true
	cni.spec.ServiceAccountName = "replay-cni"
	cni.tolerate(d.permanentTaints()...)
	cni.tolerate(notReadyTaint)
	d.scenario.Cluster.CNI = scenario.None
	return cni, d.prepare(cni)
}

func toleratesNotReady(toleration corev1.Toleration) bool {
	matchesKey := toleration.Key == "" || toleration.Key == notReadyTaint.Key
	matchesEffect := toleration.Effect == "" || toleration.Effect == corev1.TaintEffectNoSchedule
	return matchesKey && matchesEffect
}

func deadlockedCNI(d *draft) error {
	cni, err := d.replaceCNI()
	if err != nil {
		return err
	}
	d.others = append(d.others, cni.build())
	d.expect(hasField(cni.ref, desiredPods, "1 0"))
	d.noteSimulated("%s is a stand-in, and waits for the CCM because it does not tolerate the taint.", cni.ref)
	return nil
}

func brokenCNI(d *draft) error {
	cni, err := d.replaceCNI()
	if err != nil {
		return err
	}
	cni.tolerate(workloads.CloudTaint)
	d.withheld = append(d.withheld, cni.build())

	atFault := d.source.Workload(d.Cause.Object)
	if atFault == nil || !atFault.IsCNIAgent() {
		d.expect(hasField(firstNode, `{.status.conditions[?(@.type=="Ready")].status}`, "False"))
		d.noteFaithful("No CNI is installed until the fix.")
		return nil
	}
	cni.container().Args = []string{"--device=absent"}
	d.others = append(d.others, cni.build())
	d.expect(hasLogged(cni.ref, "failed to find device"))
	d.noteSimulated("%s is a stand-in, and fails for a made-up reason: a device that the node lacks.", cni.ref)
	return nil
}
