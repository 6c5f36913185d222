package remedy

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

// setPodSecurity changes the level alone. The version of the checks, and the levels that warn and audit, stay as they are.
func setPodSecurity(ctx context.Context, e *edit) error {
	// A snapshot has no namespaces, so a preview starts from one without labels.
	before := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: e.workload.GetNamespace()}}
	if e.client != nil {
		if err := e.client.Objects.Get(ctx, client.ObjectKeyFromObject(before), before); err != nil {
			return fmt.Errorf("reading the namespace %s: %w", e.workload.GetNamespace(), err)
		}
	}
	// What no label sets comes from the cluster's default, which only the refusal shows.
	// A label that does not parse counts as it does for the API server.
	policy, _ := podsecurity.PolicyToEvaluate(before.Labels, podsecurity.Policy{Enforce: e.cause.Detail.PodSecurity})
	level := diagnose.StrictestPodSecurity(e.workload, policy.Enforce.Version)
	if level == "" {
		return fmt.Errorf("%s has no pod template", e.cause.Object)
	}
	e.retriesPodCreation = true
	if podsecurity.CompareLevels(policy.Enforce.Level, level) <= 0 {
		e.summary = "The namespace admits the pod by now, so only end its owner's back-off"
		return e.annotateForRetry()
	}
	after := before.DeepCopy()
	metav1.SetMetaDataLabel(&after.ObjectMeta, podsecurity.EnforceLevelLabel, string(level))
	e.summary = fmt.Sprintf("Enforce the Pod Security level %s, and not %s, in the namespace %s", level, policy.Enforce.Level, before.Name)
	return e.change(before, after)
}
