package manifest

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ccm-repro/ccm-repro/harness/internal/object"
)

// clusterScoped are client-go's kinds that have no namespace. A test holds it to the clientset.
var clusterScoped = sets.New(
	"CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding", "ClusterTrustBundle",
	"ComponentStatus", "DeviceClass", "DeviceTaintRule", "FlowSchema", "IPAddress", "IngressClass",
	"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "Namespace", "Node",
	"PersistentVolume", "PriorityClass", "PriorityLevelConfiguration", "ResourcePoolStatusRequest", "ResourceSlice", "RuntimeClass",
	"SelfSubjectAccessReview", "SelfSubjectReview", "SelfSubjectRulesReview", "ServiceCIDR", "StorageClass",
	"StorageVersion", "StorageVersionMigration", "SubjectAccessReview", "TokenReview", "ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "VolumeAttachment", "VolumeAttributesClass",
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
func checkVersion(kind schema.GroupVersionKind) *flaw {
	// The group of a custom resource always has a dot.
	if strings.Contains(kind.Group, ".") {
		return nil
	}
	for name, served := range workloads {
		switch written := kind.GroupVersion().String(); {
		case !strings.EqualFold(name, kind.Kind):
		case name != kind.Kind:
			return flawf([]any{"kind"}, "there is no kind %s: write kind: %s", kind.Kind, name)
		case written != served.apiVersion && strings.Contains(kind.Version, "beta"):
			return flawf([]any{"apiVersion"}, "%s %s was removed from Kubernetes: write apiVersion: %s, and add what that version requires", written, name, served.apiVersion)
		case written != served.apiVersion:
			return flawf([]any{"apiVersion"}, "%s has no %s: write apiVersion: %s", written, name, served.apiVersion)
		}
	}
	return nil
}

func checkPod(o Object) *flaw {
	w, ok := workloads[o.Ref.Kind]
	if !ok || o.Typed == nil {
		return nil
	}
	path := slices.Concat(w.podSpec, []any{"containers"})
	if len(items(descend(o.node, path...))) == 0 {
		return flawf(path, "%s has no containers: list them at %s; if this is a patch, give the kustomization that applies it", o.Ref, spell(path))
	}
	return findAction(o.node, w.podSpec, podNames)
}
