package cmdline

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// NodeControllerNames are the two names of the controller that initialises nodes. Every release of
// k8s.io/cloud-provider knows the first, and releases since 1.28 the second too.
var NodeControllerNames = [2]string{"cloud-node", "cloud-node-controller"}

// Controllers returns the entries of every --controllers flag.
func Controllers(container *corev1.Container) []string {
	var entries []string
	for _, value := range Values(container, "controllers") {
		entries = append(entries, strings.Split(value, ",")...)
	}
	return entries
}

// NodeControllerOff reports whether --controllers is known to leave the node controller off: the
// first entry that names it decides, and without one it takes a "*".
func NodeControllerOff(container *corev1.Container) bool {
	entries := Controllers(container)
	for _, entry := range entries {
		if strings.Contains(entry, "$") {
			return false
		}
		if name, off := strings.CutPrefix(entry, "-"); slices.Contains(NodeControllerNames[:], name) {
			return off
		}
	}
	return len(entries) > 0 && !slices.Contains(entries, "*")
}
