package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

func notEditable(what string) error {
	return fmt.Errorf("%s is not written out in the container's command or arguments: change the script or variable that sets it", what)
}

func dropFlag(_ context.Context, e *edit) error {
	if !podflags.Edit(e.container(), e.cause.Detail.Flag, func(string) (string, bool) { return "", false }) {
		return notEditable("--" + e.cause.Detail.Flag)
	}
	return nil
}

func dropGate(_ context.Context, e *edit) error {
	gate := e.cause.Detail.FeatureGate
	dropped := podflags.Edit(e.container(), "feature-gates", func(value string) (string, bool) {
		others := slices.DeleteFunc(strings.Split(value, ","), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return strings.TrimSpace(name) == gate
		})
		return strings.Join(others, ","), len(others) > 0
	})
	if !dropped {
		return notEditable("the gate " + gate)
	}
	return nil
}

func setProvider(_ context.Context, e *edit) error {
	provider, rejected, container := e.inputs.Provider, e.cause.Detail.Provider, e.container()
	if provider == "" {
		return needs("--provider NAME")
	}
	if provider == rejected {
		return fmt.Errorf("%q is the name that it rejects", provider)
	}
	for _, flag := range []string{"cloud-provider", "cloud", "provider"} {
		if value, given := podflags.Value(container, flag); given && (value == rejected || flag == "cloud-provider") {
			if !podflags.Edit(container, flag, func(string) (string, bool) { return provider, true }) {
				return notEditable("--" + flag)
			}
			e.summary = fmt.Sprintf("Set --%s=%s", flag, provider)
			return nil
		}
	}
	// With no arguments so far, the first would replace those of the image.
	if rejected != "" || podflags.IsScript(container) || len(container.Command)+len(container.Args) == 0 {
		return notEditable("the provider's name")
	}
	container.Args = append(container.Args, "--cloud-provider="+provider)
	return nil
}

func enableNodeController(_ context.Context, e *edit) error {
	container := e.container()
	// The long name is safe only beside another long name, which shows that this release knows them.
	name := podflags.NodeControllerNames[0]
	if slices.ContainsFunc(podflags.Controllers(container), func(entry string) bool { return strings.HasSuffix(entry, "-controller") }) {
		name = podflags.NodeControllerNames[1]
	}
	if !slices.ContainsFunc(podflags.Controllers(container), func(entry string) bool { return !strings.HasPrefix(entry, "-") }) {
		return errors.New("--controllers turns no controller on; choose them by hand")
	}
	changed := podflags.Edit(container, "controllers", func(value string) (string, bool) {
		others := slices.DeleteFunc(strings.Split(value, ","), func(entry string) bool {
			return strings.HasPrefix(entry, "-") && slices.Contains(podflags.NodeControllerNames[:], entry[1:])
		})
		return strings.Join(others, ","), len(others) > 0
	})
	if podflags.NodeControllerOff(container) {
		added := false
		changed = podflags.Edit(container, "controllers", func(value string) (string, bool) {
			if added {
				return value, true
			}
			added = true
			return strings.TrimPrefix(value+","+name, ","), true
		})
	}
	if !changed || podflags.NodeControllerOff(container) {
		return notEditable("--controllers")
	}
	return nil
}
