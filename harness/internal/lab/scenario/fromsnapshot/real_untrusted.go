package fromsnapshot

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/images/ccm/lenient"
)

// This file decides which of the input's arguments and variables reach the user's real image.

// keepOnlyFlags leaves the image's entrypoint no word that it could take for a program or a script.
func (d *draft) keepOnlyFlags() {
	container := d.subject.container()
	words := podflags.Arguments(&corev1.Container{Args: podflags.Words(container)})
	if len(container.Command) > 0 {
		d.noteSimulated("Its command, %s, is left out.", container.Command[0])
	}
	container.Command = nil
	container.Args = nil
	previous := ""
	for _, word := range words {
		followsBareFlag := isFlag(previous) && !strings.Contains(previous, "=")
		followsSwitch := lenient.KindOf(strings.TrimLeft(previous, "-")) == lenient.Switch
		switch {
		case isFlag(word):
			container.Args = append(container.Args, word)
		case followsBareFlag && !followsSwitch:
			container.Args[len(container.Args)-1] += "=" + word
		case followsBareFlag && (word == "true" || word == "false"):
			// The library refuses a switch's value that stands apart, and to join the two would mend that fault.
			container.Args = append(container.Args, word)
		default:
			d.noteSimulated("Its argument %q is left out, as it is not a flag.", word)
		}
		previous = word
	}
}

// isFlag is false for the two hyphens after which a launcher expects the program.
func isFlag(word string) bool { return strings.HasPrefix(word, "-") && strings.Trim(word, "-") != "" }

// dropUnusableFlags drops those of the library with which the program would fail in the replay, and did not in its cluster.
func (d *draft) dropUnusableFlags() {
	container := d.subject.container()
	for _, flag := range slices.Concat(lenient.ValueFlags, lenient.Switches) {
		value, isGiven := podflags.Value(container, flag)
		switch {
		case isGiven && lenient.NeedsRealCluster(flag, value):
			d.subject.dropFlag(flag)
			d.noteSimulated("--%s is left out, as it needs the real cluster.", flag)
		case lenient.IsUnresolved(value) && flag != d.Cause.Detail.Flag:
			d.subject.dropFlag(flag)
			d.noteSimulated("--%s is left out, as the input lacks its value.", flag)
		}
	}
}

// keepOnlySafeVariables drops those that could choose what runs, such as BASH_ENV, and those where a placeholder would be a fault.
func (d *draft) keepOnlySafeVariables() {
	var dropped []string
	container := d.subject.container()
	container.Env = slices.DeleteFunc(container.Env, func(variable corev1.EnvVar) bool {
		if d.isSafe(variable) {
			return false
		}
		dropped = append(dropped, variable.Name)
		return true
	})
	if len(container.EnvFrom) > 0 {
		container.EnvFrom = nil
		dropped = append(dropped, "all of its envFrom")
	}
	if len(dropped) > 0 {
		d.noteSimulated("These variables are left out, so that their defaults apply: %s.", strings.Join(dropped, ", "))
	}
}

func (d *draft) isSafe(variable corev1.EnvVar) bool {
	cloud := d.real.Cloud
	switch {
	case variable.ValueFrom != nil && variable.ValueFrom.FieldRef != nil:
		return isSafeField(variable.Name, variable.ValueFrom.FieldRef.FieldPath)
	case cloud == nil:
		return false
	case cloud.Sets(variable.Name) || slices.Contains(cloud.TextVariables, variable.Name):
		return true
	}
	isPlaceholder := variable.ValueFrom != nil || variable.Value == frommanifests.Placeholder
	return isPlaceholder && d.errorNames(variable.Name)
}

// isSafeField takes a field of the pod that the replay's cluster fills in. The input chooses the pod's labels and names,
// so only a variable that is plainly meant for a name may have one.
func isSafeField(variable, field string) bool {
	switch field {
	case "metadata.name", "metadata.namespace":
		return strings.HasSuffix(variable, "NAME") || strings.HasSuffix(variable, "NAMESPACE")
	case "spec.nodeName", "metadata.uid":
		return true
	}
	return strings.HasPrefix(field, "status.")
}
