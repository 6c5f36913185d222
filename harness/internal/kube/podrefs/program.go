package podrefs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

// Program is what a container's flags ask of k8s.io/cloud-provider's command, as far as that takes permissions.
type Program struct {
	// The controllers that are on.
	node, lifecycle, service, route bool
	// hasAccounts means that each controller acts as a built-in account in kube-system, whose token the program asks for.
	hasAccounts bool
	// The HTTPS port asks the API server who its callers are, and what they may do. It looks up its authorities at the start.
	authenticates, authorises, looksUpAuthorities, survivesFailedLookup bool

	// HasKubeconfig means that the controllers and the election act as someone other than the pod's account.
	HasKubeconfig bool
	// Lock is the zero value without leader election.
	Lock Lock
}

// Lock is the object for which replicas compete.
type Lock struct {
	// Kind is a value of --leader-elect-resource-lock.
	Kind, Namespace, Name string
}

// CloudController reads the flags of a CCM that runs in a namespace.
func CloudController(namespace string, c *corev1.Container) Program {
	serves := value(c, "secure-port") != "0"
	authenticates := serves && value(c, "authentication-kubeconfig") == ""
	hasAuthorities := value(c, "requestheader-client-ca-file") != ""
	return Program{
		node:                 !podflags.NodeControllerOff(c),
		lifecycle:            runs(c, "cloud-node-lifecycle", "cloud-node-lifecycle-controller"),
		service:              runs(c, "service", "service-lb-controller"),
		route:                runs(c, "route", "node-route-controller") && isOn(c, "configure-cloud-routes", true),
		hasAccounts:          isOn(c, "use-service-account-credentials", false),
		authenticates:        authenticates,
		authorises:           serves && value(c, "authorization-kubeconfig") == "",
		looksUpAuthorities:   authenticates && !isOn(c, "authentication-skip-lookup", false),
		survivesFailedLookup: hasAuthorities || isOn(c, "authentication-tolerate-lookup-failure", false),
		HasKubeconfig:        value(c, "kubeconfig") != "",
		Lock:                 lockOf(namespace, c, true),
	}
}

// NodeManager reads the flags of a program that only initialises its own node.
func NodeManager(namespace string, c *corev1.Container) Program {
	return Program{node: true, HasKubeconfig: value(c, "kubeconfig") != "", Lock: lockOf(namespace, c, false)}
}

func lockOf(namespace string, c *corev1.Container, electsByDefault bool) Lock {
	if !isOn(c, "leader-elect", electsByDefault) {
		return Lock{}
	}
	resolve := ownNamespaceVariables(namespace, c).Replace
	return Lock{
		Kind:      cmp.Or(value(c, "leader-elect-resource-lock"), Leases),
		Namespace: cmp.Or(resolve(value(c, "leader-elect-resource-namespace")), metav1.NamespaceSystem),
		Name:      cmp.Or(resolve(value(c, "leader-elect-resource-name")), "cloud-controller-manager"),
	}
}

// IsKnown is false without an election, and where a variable hides the lock's place.
func (l Lock) IsKnown() bool { return l.Name != "" && !strings.Contains(l.Namespace+l.Name, "$") }

// ownNamespaceVariables expands the variables that the kubelet sets to the pod's namespace.
func ownNamespaceVariables(namespace string, c *corev1.Container) *strings.Replacer {
	var pairs []string
	for _, variable := range c.Env {
		from := variable.ValueFrom
		if from != nil && from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace" {
			pairs = append(pairs, "$("+variable.Name+")", namespace)
		}
	}
	return strings.NewReplacer(pairs...)
}

// runs reports whether --controllers leaves a controller on. The first entry with one of its names decides.
func runs(c *corev1.Container, names ...string) bool {
	entries := podflags.Controllers(c)
	for _, entry := range entries {
		name, off := strings.CutPrefix(entry, "-")
		if slices.Contains(names, name) {
			return !off
		}
	}
	return len(entries) == 0 || slices.Contains(entries, "*")
}

func value(c *corev1.Container, flag string) string {
	text, _ := podflags.Value(c, flag)
	return text
}

func isOn(c *corev1.Container, flag string, byDefault bool) bool {
	text, given := podflags.Value(c, flag)
	if !given {
		return byDefault
	}
	on, err := strconv.ParseBool(text)
	return on || err != nil
}
