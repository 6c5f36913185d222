package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// clusterScoped are client-go's kinds that have no namespace. A test holds it to the clientset.
var clusterScoped = sets.New(
	"CSIDriver",
	"CSINode",
	"CertificateSigningRequest",
	"ClusterRole",
	"ClusterRoleBinding",
	"ClusterTrustBundle",
	"ComponentStatus",
	"DeviceClass",
	"DeviceTaintRule",
	"FlowSchema",
	"IPAddress",
	"IngressClass",
	"MutatingAdmissionPolicy",
	"MutatingAdmissionPolicyBinding",
	"MutatingWebhookConfiguration",
	"Namespace",
	"Node",
	"PersistentVolume",
	"PriorityClass",
	"PriorityLevelConfiguration",
	"ResourcePoolStatusRequest",
	"ResourceSlice",
	"RuntimeClass",
	"SelfSubjectAccessReview",
	"SelfSubjectReview",
	"SelfSubjectRulesReview",
	"ServiceCIDR",
	"StorageClass",
	"StorageVersion",
	"StorageVersionMigration",
	"SubjectAccessReview",
	"TokenReview",
	"ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding",
	"ValidatingWebhookConfiguration",
	"VolumeAttachment",
	"VolumeAttributesClass",
)

type workload struct {
	apiVersion string
	podSpec    []any
}

var (
	inTemplate = []any{"spec", "template", "spec"}
	workloads  = map[string]workload{
		object.Pod:              {"v1", []any{"spec"}},
		"ReplicationController": {"v1", inTemplate},
		object.DaemonSet:        {"apps/v1", inTemplate},
		object.Deployment:       {"apps/v1", inTemplate},
		object.ReplicaSet:       {"apps/v1", inTemplate},
		object.StatefulSet:      {"apps/v1", inTemplate},
		object.Job:              {"batch/v1", inTemplate},
		"CronJob":               {"batch/v1", slices.Concat([]any{"spec", "jobTemplate"}, inTemplate)},
	}
)

// checkVersion refuses a workload that no cluster serves, which would otherwise go unchecked.
func checkVersion(kind schema.GroupVersionKind) *fieldError {
	served, isWorkload := workloads[kind.Kind]
	written := kind.GroupVersion().String()
	switch {
	// The group of a custom resource always has a dot.
	case !isWorkload || written == served.apiVersion || strings.Contains(kind.Group, "."):
		return nil
	case strings.Contains(kind.Version, "beta"):
		return fieldErrorf([]any{"apiVersion"}, "%s %s was removed from Kubernetes: "+
			"write apiVersion: %s, and add what that version requires",
			written, kind.Kind, served.apiVersion)
	}
	return fieldErrorf([]any{"apiVersion"}, "%s has no %s: write apiVersion: %s", written, kind.Kind, served.apiVersion)
}

var validKind = regexp.MustCompile(`^[A-Za-z][-A-Za-z0-9]*$`)

// checkSpelling refuses a misspelling of a built-in kind. One that is unlike them all may just be newer, but not in a settled group.
func checkSpelling(kind schema.GroupVersionKind) *fieldError {
	if scheme.Scheme.Recognizes(kind) {
		return nil
	}
	for _, known := range slices.Sorted(maps.Keys(scheme.Scheme.KnownTypes(kind.GroupVersion()))) {
		distance := levenshtein.ComputeDistance(strings.ToLower(kind.Kind), strings.ToLower(known))
		if distance <= min(2, 1+len(known)/8) {
			return fieldErrorf([]any{"kind"}, "%s has no kind %q, so write kind: %s", kind.GroupVersion(), kind.Kind, known)
		}
	}
	isSettled := kind.Group == appsv1.GroupName || kind.Group == rbacv1.GroupName
	if isSettled || !validKind.MatchString(kind.Kind) {
		return fieldErrorf([]any{"kind"}, "%s has no kind %q: correct it", kind.GroupVersion(), kind.Kind)
	}
	return nil
}

func checkPod(o Object, node *yaml.Node) *fieldError {
	w, ok := workloads[o.Ref.Kind]
	if !ok || o.Typed == nil {
		return nil
	}
	path := slices.Concat(w.podSpec, []any{"containers"})
	if len(items(nodeAt(node, path...))) == 0 {
		return fieldErrorf(path, "%s has no containers: list them at %s; if this is a patch, give the kustomization that applies it",
			o.Ref, formatPath(path))
	}
	return findAction(node, w.podSpec, podNames)
}
