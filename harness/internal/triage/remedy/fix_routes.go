package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/podrange"
)

const (
	podRangeFlag   = "cluster-cidr"
	podRangeOption = "--cluster-cidr CIDR"
)

func setPodRange(ctx context.Context, e *edit) error {
	cluster, err := podrange.Read(ctx, e.client)
	if err != nil {
		return err
	}
	if e.inputs.ClusterCIDR != "" {
		given, err := cluster.Accept(e.inputs.ClusterCIDR)
		if err != nil {
			return fmt.Errorf("--cluster-cidr: %w", err)
		}
		e.summary = fmt.Sprintf("Set --%s=%s", podRangeFlag, given)
		return setFlag(e.container(), podRangeFlag, given.String())
	}
	record, err := e.recordedPodRange(cluster)
	if err != nil {
		return fmt.Errorf("%w, because %w", missingInput(podRangeOption), err)
	}
	e.summary = fmt.Sprintf("Set --%s=%s, as in %s", podRangeFlag, record.Range, record.Source)
	for _, other := range cluster.Against(record) {
		e.summary += fmt.Sprintf("; %s has %s instead", other.Source, other.Range)
	}
	return setFlag(e.container(), podRangeFlag, record.Range.String())
}

// previewPodRange lacks the ConfigMaps, so it knows the range only if the program that assigns the nodes' ranges shows it.
func (e *edit) previewPodRange() error {
	cluster := podrange.Of(e.snapshot.Nodes, e.snapshot.Pods)
	record, err := e.recordedPodRange(cluster)
	value := "<CIDR>"
	switch {
	case !cluster.ShowsAllocator():
		e.isUnsettled = true
	case err != nil:
		e.needs = podRangeOption
	default:
		value = record.Range.String()
	}
	return setFlag(e.container(), podRangeFlag, value)
}

func (e *edit) recordedPodRange(cluster podrange.Cluster) (podrange.Record, error) {
	record, err := cluster.Choose()
	switch {
	case err != nil:
		return record, err
	case !cluster.HasNodeRanges() && !podrange.Allocates(e.container()):
		// The route controller would have nothing to route, and may mark the nodes' network as unavailable for that.
		return record, errors.New("no node has a pod range, which suggests that the pod network needs no cloud routes")
	case record.Range.IsDualStack() && e.cause.Detail.MayLackDualStack:
		return record, fmt.Errorf("%s has the dual-stack range %s, and this provider may take only one family", record.Source, record.Range)
	}
	return record, nil
}

func disableCloudRoutes(_ context.Context, e *edit) error {
	return setFlag(e.container(), "configure-cloud-routes", "false")
}

// setFlag gives a flag one value, and adds the flag if the container lacks it.
func setFlag(container *corev1.Container, flag, value string) error {
	// Adding an argument to a container that has none would replace those of its image.
	usesImageArgs := len(container.Command) == 0 && len(container.Args) == 0
	if usesImageArgs || mayBeScript(container) {
		return fmt.Errorf("--%s has to go where the container's other flags are, which is in a script or in its image", flag)
	}
	isFromVariable := false
	edited := container.DeepCopy()
	podflags.Edit(edited, flag, func(old string) (string, bool) {
		isFromVariable = isFromVariable || strings.Contains(old, "$")
		return "", false
	})
	if isFromVariable {
		return notEditable("--" + flag)
	}
	words := &edited.Args
	if len(container.Args) == 0 {
		words = &edited.Command
	}
	*words = append(*words, "--"+flag+"="+value)
	*container = *edited
	return nil
}

// mayBeScript also sees a shell that a launcher or the image's entrypoint starts.
func mayBeScript(container *corev1.Container) bool {
	words := slices.Concat(container.Command, container.Args)
	hasFlagsInside := func(word string) bool { return !isFlag(word) && strings.Contains(word, " --") }
	return podflags.IsScript(container) || slices.Contains(words, "-c") || slices.ContainsFunc(words, hasFlagsInside)
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }
