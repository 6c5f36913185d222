package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

func notEditable(what string) error {
	return fmt.Errorf("%s is not written out in the container's command or arguments: change the script or variable that sets it", what)
}

func dropFlag(_ context.Context, e *edit) error {
	flag := e.cause.Detail.Flag
	dropped := podflags.Edit(e.container(), flag, func(string) (string, bool) { return "", false })
	if !dropped {
		return notEditable("--" + flag)
	}
	return nil
}

// dropListEntries removes entries from a flag whose value is a comma-separated list, and the flag itself if none is left.
// It reports whether it changed the container.
func dropListEntries(container *corev1.Container, flag string, drop func(entry string) bool) bool {
	return podflags.Edit(container, flag, func(value string) (string, bool) {
		kept := slices.DeleteFunc(strings.Split(value, ","), drop)
		return strings.Join(kept, ","), len(kept) > 0
	})
}

// addListEntry appends an entry to the first use of a flag whose value is a comma-separated list.
// It reports whether it changed the container.
func addListEntry(container *corev1.Container, flag, entry string) bool {
	added := false
	return podflags.Edit(container, flag, func(value string) (string, bool) {
		if added {
			return value, true
		}
		added = true
		return strings.TrimPrefix(value+","+entry, ","), true
	})
}

func dropFeatureGate(_ context.Context, e *edit) error {
	gate := e.cause.Detail.FeatureGate
	dropped := dropListEntries(e.container(), "feature-gates", func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.TrimSpace(name) == gate
	})
	if !dropped {
		return notEditable("the gate " + gate)
	}
	return nil
}

func setProvider(_ context.Context, e *edit) error {
	provider := e.inputs.Provider
	rejected := e.cause.Detail.Provider
	container := e.container()
	if provider == "" {
		return missingInput("--provider NAME")
	}
	if provider == rejected {
		return fmt.Errorf("%q is the name that it rejects", provider)
	}
	for _, flag := range []string{"cloud-provider", "cloud", "provider"} {
		value, given := podflags.Value(container, flag)
		namesProvider := flag == "cloud-provider" || value == rejected
		if !given || !namesProvider {
			continue
		}
		edited := podflags.Edit(container, flag, func(string) (string, bool) { return provider, true })
		if !edited {
			return notEditable("--" + flag)
		}
		e.summary = fmt.Sprintf("Set --%s=%s", flag, provider)
		return nil
	}
	// Adding an argument to such a container would replace the arguments of its image.
	usesImageArgs := len(container.Command) == 0 && len(container.Args) == 0
	if rejected != "" || podflags.IsScript(container) || usesImageArgs {
		return notEditable("the provider's name")
	}
	container.Args = append(container.Args, "--cloud-provider="+provider)
	return nil
}

func enableNodeController(_ context.Context, e *edit) error {
	container := e.container()
	controllers := podflags.Controllers(container)
	if !slices.ContainsFunc(controllers, enablesController) {
		return errors.New("--controllers turns no controller on; choose them by hand, " +
			"or start the list with * for all but those it turns off")
	}
	changed := dropListEntries(container, "controllers", disablesNodeController)
	if podflags.NodeControllerOff(container) {
		changed = addListEntry(container, "controllers", nodeControllerName(controllers))
	}
	if !changed || podflags.NodeControllerOff(container) {
		return notEditable("--controllers")
	}
	return nil
}

func enablesController(entry string) bool { return !strings.HasPrefix(entry, "-") }

func disablesNodeController(entry string) bool {
	name, disables := strings.CutPrefix(entry, "-")
	return disables && slices.Contains(podflags.NodeControllerNames[:], name)
}

// nodeControllerName returns the long name only beside another long name, which shows that this release knows them.
func nodeControllerName(controllers []string) string {
	short, long := podflags.NodeControllerNames[0], podflags.NodeControllerNames[1]
	isLongName := func(entry string) bool { return strings.HasSuffix(entry, "-controller") }
	if slices.ContainsFunc(controllers, isLongName) {
		return long
	}
	return short
}
