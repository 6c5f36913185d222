package remedy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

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
		affinity := ptr.Deref(ptr.Deref(e.spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
		for _, term := range ptr.Deref(affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.NodeSelector{}).NodeSelectorTerms {
			for i, expression := range term.MatchExpressions {
				if expression.Key == asked && (expression.Operator == corev1.NodeSelectorOpIn || expression.Operator == corev1.NodeSelectorOpExists) {
					term.MatchExpressions[i] = corev1.NodeSelectorRequirement{Key: actual.Key, Operator: corev1.NodeSelectorOpExists}
				}
			}
		}
	}
	return nil
}

// selectByPresence suits manifests, which go to distributions that give the label different values.
func selectByPresence(e *edit) {
	for asked, actual := range e.cause.Detail.Relabel {
		e.summary = "Select the control plane by the label " + actual.Key + ", whatever its value"
		if _, selected := e.spec.NodeSelector[asked]; !selected {
			continue
		}
		delete(e.spec.NodeSelector, asked)
		e.spec.Affinity = cmp.Or(e.spec.Affinity, &corev1.Affinity{})
		e.spec.Affinity.NodeAffinity = cmp.Or(e.spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
		required := &e.spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		*required = cmp.Or(*required, &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{}}})
		for i := range (*required).NodeSelectorTerms {
			term := &(*required).NodeSelectorTerms[i]
			term.MatchExpressions = append(term.MatchExpressions, corev1.NodeSelectorRequirement{Key: actual.Key, Operator: corev1.NodeSelectorOpExists})
		}
	}
}

func allowUnavailable(_ context.Context, e *edit) error {
	if d, isDeployment := e.workload.(*appsv1.Deployment); isDeployment && workloads.KeepsOldPods(d) {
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
	probes := diagnose.PlainProbes(e.container())
	if len(probes) == 0 {
		return errors.New("no probe speaks HTTP to its --secure-port")
	}
	for _, probe := range probes {
		probe.Scheme = corev1.URISchemeHTTPS
	}
	return nil
}
