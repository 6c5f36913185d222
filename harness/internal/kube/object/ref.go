// Package object names Kubernetes objects.
package object

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The kinds that the harness treats specially.
const (
	ConfigMap      = "ConfigMap"
	DaemonSet      = "DaemonSet"
	Deployment     = "Deployment"
	Job            = "Job"
	Namespace      = "Namespace"
	Node           = "Node"
	PriorityClass  = "PriorityClass"
	ServiceAccount = "ServiceAccount"
	Pod            = "Pod"
	ReplicaSet     = "ReplicaSet"
	Secret         = "Secret"
	Service        = "Service"
	StatefulSet    = "StatefulSet"
)

// The kinds of RBAC.
const (
	ClusterRole        = "ClusterRole"
	ClusterRoleBinding = "ClusterRoleBinding"
	Role               = "Role"
	RoleBinding        = "RoleBinding"
)

var kindsByWord = map[string]string{
	"daemonset":   DaemonSet,
	"ds":          DaemonSet,
	"deployment":  Deployment,
	"deploy":      Deployment,
	"job":         Job,
	"node":        Node,
	"pod":         Pod,
	"po":          Pod,
	"replicaset":  ReplicaSet,
	"service":     Service,
	"svc":         Service,
	"statefulset": StatefulSet,
	"sts":         StatefulSet,
}

// KindNamed returns the kind that kubectl's word stands for, such as "deploy" or "Deployments.apps". It knows
// nodes, Services, pods and their owners, and returns "" for any other word.
func KindNamed(word string) string {
	word, _, _ = strings.Cut(strings.ToLower(word), ".")
	return cmp.Or(kindsByWord[word], kindsByWord[strings.TrimSuffix(word, "s")])
}

// Ref names one object.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// RefOf names an object of a kind.
func RefOf(kind string, meta metav1.Object) Ref {
	return Ref{Kind: kind, Namespace: meta.GetNamespace(), Name: meta.GetName()}
}

// SubjectOf names the object that an event is about.
func SubjectOf(event *corev1.Event) Ref {
	about := event.InvolvedObject
	return Ref{Kind: about.Kind, Namespace: about.Namespace, Name: about.Name}
}

func (r Ref) String() string {
	if r.Namespace == "" {
		return strings.TrimSpace(r.Kind + " " + r.Name)
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// KubectlArgs names the object as kubectl and 'repro wait' take it.
func (r Ref) KubectlArgs() []string {
	target := strings.ToLower(r.Kind) + "/" + r.Name
	if r.Namespace == "" {
		return []string{target}
	}
	return []string{"-n", r.Namespace, target}
}

var refSyntax = regexp.MustCompile(`^([A-Z]\w*) (?:([^/\s]+)/)?([^/\s]+)$`)

// Parse reads what String writes.
func Parse(text string) (Ref, error) {
	parts := refSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Ref{}, fmt.Errorf("%q does not name an object: write it like 'Deployment kube-system/coredns' or 'Node node-1'", text)
	}
	return Ref{Kind: parts[1], Namespace: parts[2], Name: parts[3]}, nil
}
