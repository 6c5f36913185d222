// Package object names Kubernetes objects.
package object

import (
	"fmt"
	"regexp"
	"strings"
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

// Ref names one object.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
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
