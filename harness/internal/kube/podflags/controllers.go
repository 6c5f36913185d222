package podflags

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// NodeControllerNames are the two names of the controller that initialises nodes. Every release of
// k8s.io/cloud-provider knows the first, and releases since 1.28 the second too.
var NodeControllerNames = [2]string{"cloud-node", "cloud-node-controller"}

// Controllers returns the entries of every --controllers flag. The library reads them as CSV, so each may have double quotes.
func Controllers(container *corev1.Container) []string {
	var entries []string
	for _, value := range Values(container, "controllers") {
		for entry := range strings.SplitSeq(value, ",") {
			entries = append(entries, strings.Trim(entry, "\"\n"))
		}
	}
	return entries
}

// NodeControllerOff reports whether --controllers is known to leave the node controller off: the
// first entry that names it decides, and without one the controller is on only if there is a "*".
func NodeControllerOff(container *corev1.Container) bool {
	entries := Controllers(container)
	for _, entry := range entries {
		// A variable could expand to anything, and CCMs that are not built on the library call the controller "node".
		if strings.Contains(entry, "$") || entry == "node" {
			return false
		}
		name, off := strings.CutPrefix(entry, "-")
		if slices.Contains(NodeControllerNames[:], name) {
			return off
		}
	}
	return len(entries) > 0 && !slices.Contains(entries, "*")
}

// OnControllerRuntime reports whether a container has the flags of controller-runtime, which serves health checks over plain HTTP.
func OnControllerRuntime(container *corev1.Container) bool {
	return slices.ContainsFunc(Flags(container), func(flag string) bool {
		return strings.HasPrefix(flag, "health-probe-bind-addr") || strings.HasPrefix(flag, "metrics-bind-addr")
	})
}
