package remedy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func tolerate(_ context.Context, e *edit) error {
	for _, taint := range e.cause.Detail.Taints {
		if taint.Key == "" {
			return errors.New("a toleration without a key would tolerate every taint")
		}
		toleration := corev1.Toleration{Key: taint.Key, Operator: corev1.TolerationOpExists, Effect: taint.Effect}
		if !slices.Contains(e.spec.Tolerations, toleration) {
			e.spec.Tolerations = append(e.spec.Tolerations, toleration)
		}
	}
	return nil
}

func matchNodeLabels(_ context.Context, e *edit) error {
	for asked, actual := range e.cause.Detail.Relabel {
		if _, selected := e.spec.NodeSelector[asked]; selected {
			delete(e.spec.NodeSelector, asked)
			e.spec.NodeSelector[actual.Key] = actual.Value
		}
		for _, term := range workloads.RequiredNodeTerms(e.spec) {
			for i, expression := range term.MatchExpressions {
				requiresLabel := expression.Operator == corev1.NodeSelectorOpIn || expression.Operator == corev1.NodeSelectorOpExists
				if expression.Key == asked && requiresLabel {
					term.MatchExpressions[i] = labelExists(actual.Key)
				}
			}
		}
	}
	return nil
}

func labelExists(key string) corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpExists}
}

// selectByLabelKey replaces a node selector with an affinity that accepts any value of the label.
// A manifest may be installed on distributions that give the label different values.
func selectByLabelKey(e *edit) {
	for asked, actual := range e.cause.Detail.Relabel {
		e.summary = "Select the control plane by the label " + actual.Key + ", whatever its value"
		if _, selected := e.spec.NodeSelector[asked]; !selected {
			continue
		}
		delete(e.spec.NodeSelector, asked)
		requireNodeLabel(e.spec, actual.Key)
	}
}

// requireNodeLabel adds a label to each term of a pod's required node affinity, which it creates if there is none.
func requireNodeLabel(spec *corev1.PodSpec, key string) {
	spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
	spec.Affinity.NodeAffinity = cmp.Or(spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	affinity := spec.Affinity.NodeAffinity
	if affinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{}}}
	}
	terms := workloads.RequiredNodeTerms(spec)
	for i := range terms {
		terms[i].MatchExpressions = append(terms[i].MatchExpressions, labelExists(key))
	}
}

func allowUnavailable(_ context.Context, e *edit) error {
	d, isDeployment := e.workload.(*appsv1.Deployment)
	if isDeployment && workloads.KeepsOldPods(d) {
		d.Spec.Strategy.RollingUpdate = cmp.Or(d.Spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
		d.Spec.Strategy.RollingUpdate.MaxUnavailable = new(intstr.FromInt32(1))
	}
	return nil
}

func useNodeDNS(_ context.Context, e *edit) error {
	e.spec.DNSPolicy = corev1.DNSDefault
	return nil
}

func useHostNetwork(ctx context.Context, e *edit) error {
	e.spec.HostNetwork = true
	if e.spec.DNSPolicy == corev1.DNSClusterFirstWithHostNet { // Plain ClusterFirst falls back to the node's by itself.
		e.spec.DNSPolicy = corev1.DNSDefault
	}
	return tolerate(ctx, e)
}

func probeOverHTTPS(_ context.Context, e *edit) error {
	probes := diagnose.HTTPProbesOfSecurePort(e.container())
	if len(probes) == 0 {
		return errors.New("no probe speaks HTTP to its --secure-port")
	}
	for _, probe := range probes {
		probe.Scheme = corev1.URISchemeHTTPS
	}
	return nil
}
