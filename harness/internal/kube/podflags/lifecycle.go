package podflags

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// OnlyNodeLifecycle reports whether --controllers turns on the controller that deletes the nodes of instances that are gone, and no other.
func OnlyNodeLifecycle(container *corev1.Container) bool {
	isOff := func(entry string) bool { return strings.HasPrefix(entry, "-") }
	isOther := func(entry string) bool { return strings.TrimSuffix(entry, "-controller") != "cloud-node-lifecycle" }
	on := slices.DeleteFunc(Controllers(container), isOff)
	return len(on) > 0 && !slices.ContainsFunc(on, isOther)
}
