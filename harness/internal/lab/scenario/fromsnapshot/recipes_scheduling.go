package fromsnapshot

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func notInstalled(d *draft) error {
	if d.subject.ref == d.Cause.Object {
		d.subject.replicas = 0
		d.faithful("It is scaled to zero.")
		return nil
	}
	d.absent = true
	d.faithful("No cloud controller manager is installed until the fix.")
	return nil
}

func (d *draft) evidenceHas(text string) bool {
	return slices.ContainsFunc(d.Cause.Evidence, func(e cause.Evidence) bool { return strings.Contains(e.Text, text) })
}

func refusedAdmission(d *draft) error {
	ref := d.subject.ref
	if ref.Kind == object.Pod {
		return errors.New("a bare pod that is refused leaves no trace in a cluster")
	}
	d.shows(d.event("FailedCreate", ""))
	// The install waits until a pod like the subject's is refused, as the API server learns of a rule a moment late.
	refuses := "until [[ $(kubectl -n " + shellescape.Quote(ref.Namespace) +
		" run probe --image=none --labels=ccm-repro/refused=true --dry-run=server 2>&1) =~ violates|webhook ]]; do sleep 0.1; done"
	if d.evidenceHas("PodSecurity") && !podrefs.IsBuiltInNamespace(ref.Namespace) {
		label := "kubectl label --overwrite namespace " + shellescape.Quote(ref.Namespace) + " pod-security.kubernetes.io/enforce="
		d.script(label+"restricted\n"+refuses, label+"privileged")
		d.faithful("Pod Security refuses its pod.")
		return nil
	}
	d.subject.labels = maps.Clone(d.subject.labels)
	d.subject.labels["ccm-repro/refused"] = "true"
	webhook, err := d.apply("webhook.yaml", &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "replay"},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "refuses.ccm-repro.test", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			ClientConfig:   admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: metav1.NamespaceDefault, Name: "absent"}},
			ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"ccm-repro/refused": "true"}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}},
		}},
	})
	d.setUp = append(d.setUp, webhook...)
	d.script(refuses, "kubectl delete validatingwebhookconfiguration/replay")
	d.simulated("A webhook that nothing serves refuses its pod, in place of the cluster's own rule.")
	return err
}

func mismatchedSelector(d *draft) error {
	if !slices.ContainsFunc(d.foresee(d.subject), func(c cause.Cause) bool { return c.ID == diagnose.NodeSelectorMismatch }) {
		d.subject.spec.NodeSelector = map[string]string{"ccm-repro/absent": "true"}
		d.simulated("It asks for a label that no node has, in place of an architecture or a node's name.")
	}
	if len(d.Cause.Detail.Relabel) == 0 {
		d.mended.spec.NodeSelector, d.mended.spec.Affinity = nil, nil
	}
	d.shows(d.unscheduled())
	return nil
}

func dropSelectors(d *draft, _ cause.Cause) {
	d.subject.spec.NodeSelector = nil
	d.subject.spec.Affinity = nil
	d.simulated("It had a node all the same, so its selectors are left out.")
}

func addTolerations(d *draft, c cause.Cause) {
	d.subject.tolerate(c.Detail.Taints...)
	d.simulated("It had a node all the same, so it is given the tolerations that it lacks.")
}

func missingToleration(d *draft) error {
	for _, taint := range d.Cause.Detail.Taints {
		if taint.Key != cloudTaint.Key && !workloads.IsPermanentTaint(taint) {
			return fmt.Errorf("only the controller that owns the taint %s could lift it", taint.Key)
		}
		if d.originalNode == nil && taint.Key != cloudTaint.Key {
			d.node().Taints = append(d.node().Taints, scenario.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	d.shows(d.unscheduled())
	return nil
}

func tooLarge(d *draft) error {
	d.subject.container().Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4096")}
	d.shows(d.event("FailedScheduling", "Insufficient"))
	d.simulated("It requests more cores than any machine has, since a kind node is as large as its host.")
	return nil
}

func blockedRollout(d *draft) error {
	d.subject.rolling, d.absent = true, true
	earlier := d.subject.clone()
	earlier.setFlag("controllers", "service")
	earlier.tolerate(notReadyTaint)
	update, err := d.apply("update.yaml", d.subject.build())
	d.others = append(d.others, earlier.build())
	d.afterInstalling = append([]scenario.Step{{Await: &scenario.Check{Pod: fieldOf(d.subject.ref, "{.spec.nodeName}", "node-1")}}}, update...)
	d.shows(scenario.Check{Pod: fieldOf(d.subject.ref, "{.spec.nodeName}", "")}, scenario.Check{Pod: fieldOf(d.subject.ref, "{.status.phase}", "Running")})
	d.simulated("The old pod is the new one with its node controller off.")
	return err
}

// podNetwork has the name of the input's CNI, if it has one.
func (d *draft) podNetwork() (*workload, error) {
	ref := object.Ref{Kind: object.DaemonSet, Namespace: metav1.NamespaceSystem, Name: "cni"}
	agent := lists.Find(d.source.Workloads, func(w *workloads.Workload) bool { return w.IsCNIAgent() && isValidName(w.Ref) })
	if agent != nil {
		ref = agent.Ref
	}
	cni := madeUp(ref.Kind, ref.Namespace, ref.Name, "cni")
	cni.role = workloads.PodNetwork
	cni.spec.HostNetwork, cni.spec.ServiceAccountName = true, "replay-cni"
	cni.tolerate(append(d.nodeTaints(), notReadyTaint)...)
	d.scenario.Cluster.CNI = scenario.None
	err := d.cast.Pod(cni.model())
	d.support(cni)

	waits := !d.subject.spec.HostNetwork || !slices.ContainsFunc(d.subject.spec.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == "" || t.Key == notReadyTaint.Key) && (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule)
	})
	if !waits {
		return nil, errors.New("the CCM waits on a taint of that CNI's own, which the stand-in CNI does not set")
	}
	return cni, err
}

func deadlockedCNI(d *draft) error {
	cni, err := d.podNetwork()
	if err != nil {
		return err
	}
	d.others = append(d.others, cni.build())
	d.shows(scenario.Check{Field: fieldOf(cni.ref, "{.status.observedGeneration} {.status.desiredNumberScheduled}", "1 0")})
	d.simulated("%s is a stand-in, and waits for the CCM because it does not tolerate the taint.", cni.ref)
	return nil
}

func brokenCNI(d *draft) error {
	cni, err := d.podNetwork()
	if err != nil {
		return err
	}
	cni.tolerate(cloudTaint)
	d.withheld = append(d.withheld, cni.build())
	atFault := d.source.Workload(d.Cause.Object)
	if atFault == nil || !atFault.IsCNIAgent() {
		d.shows(scenario.Check{Field: fieldOf(object.Ref{Kind: object.Node, Name: "node-1"}, `{.status.conditions[?(@.type=="Ready")].status}`, "False")})
		d.faithful("No CNI is installed until the fix.")
		return nil
	}
	cni.container().Args = []string{"--device=absent"}
	d.others = append(d.others, cni.build())
	d.shows(logOf(cni.ref, "failed to find device"))
	d.simulated("%s is a stand-in, and fails for a made-up reason: a device that the node lacks.", cni.ref)
	return nil
}
