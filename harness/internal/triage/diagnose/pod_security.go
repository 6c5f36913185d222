package diagnose

import (
	"regexp"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var refusingLevel = regexp.MustCompile(`violates PodSecurity \\*"(baseline|restricted):(latest|v1\.\d+)`)

// addPodSecurityFixes offers a lower level only where the workload's own template breaks the level that refused its pod.
// Otherwise a webhook has added what is refused, or the template has been mended since.
func (v *view) addPodSecurityFixes(f *finding, c *clue, namespace string) {
	f.fixes = []cause.Fix{setLevelByHand(namespace, podsecurity.LevelPrivileged)}
	template := podTemplate(v.Find(c.workload.Ref))
	match := refusingLevel.FindStringSubmatch(c.text)
	if template == nil || match == nil {
		return
	}
	version, err := podsecurity.ParseVersion(match[2])
	if err != nil {
		return
	}
	refusing := podsecurity.LevelVersion{Level: podsecurity.Level(match[1]), Version: version}
	level := strictestLevel(template, version)
	if podsecurity.CompareLevels(level, refusing.Level) >= 0 {
		return
	}
	f.fixes = podSecurityFixes(namespace, level)
	f.detail.PodSecurity = refusing
}

func podSecurityFixes(namespace string, level podsecurity.Level) []cause.Fix {
	automatic := cause.Fix{
		ID:      cause.SetPodSecurity,
		Summary: "Enforce the Pod Security level " + string(level) + " in the namespace " + namespace,
		Risk:    "lowers Pod Security for every pod in the namespace",
	}
	return []cause.Fix{automatic, setLevelByHand(namespace, level)}
}

func setLevelByHand(namespace string, level podsecurity.Level) cause.Fix {
	ref := object.Ref{Kind: object.Namespace, Name: namespace}
	return manual("Allow "+string(level)+" pods in the namespace",
		kubectl("label", ref, podsecurity.EnforceLevelLabel+"="+string(level), "--overwrite"))
}

// StrictestPodSecurity returns the strictest level that admits a workload's pods. It is empty for an object that has no template.
func StrictestPodSecurity(workload metav1.Object, version podsecurity.Version) podsecurity.Level {
	template := podTemplate(workload)
	if template == nil {
		return ""
	}
	return strictestLevel(template, version)
}

func strictestLevel(template *corev1.PodTemplateSpec, version podsecurity.Version) podsecurity.Level {
	for _, level := range []podsecurity.Level{podsecurity.LevelRestricted, podsecurity.LevelBaseline} {
		if checkPodSecurity(template, podsecurity.LevelVersion{Level: level, Version: version}).Allowed {
			return level
		}
	}
	return podsecurity.LevelPrivileged
}

// checkPodSecurity runs the API server's own checks.
func checkPodSecurity(template *corev1.PodTemplateSpec, enforced podsecurity.LevelVersion) policy.AggregateCheckResult {
	evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), nil) // It only refuses checks that are malformed.
	return policy.AggregateCheckResults(evaluator.EvaluatePod(enforced, &template.ObjectMeta, &template.Spec))
}

// podTemplate is nil for an object that creates no pods, or that was only pieced together from kubectl's text output.
func podTemplate(workload metav1.Object) *corev1.PodTemplateSpec {
	if workload == nil || workload.GetAnnotations()[snapshot.Sketch] != "" {
		return nil
	}
	switch w := workload.(type) {
	case *appsv1.Deployment:
		return &w.Spec.Template
	case *appsv1.DaemonSet:
		return &w.Spec.Template
	case *appsv1.StatefulSet:
		return &w.Spec.Template
	case *appsv1.ReplicaSet:
		return &w.Spec.Template
	case *batchv1.Job:
		return &w.Spec.Template
	}
	return nil
}
