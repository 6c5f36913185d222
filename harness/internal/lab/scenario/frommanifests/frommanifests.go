// Package frommanifests turns manifests that were written for a real cloud into a scenario that runs on kind.
package frommanifests

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// ErrNoController means that manifests have nothing to try.
var ErrNoController = errors.New(check.NoController)

// Options say how to try manifests.
type Options struct {
	Name    string
	Profile profile.Profile
	// Library decides which flags, values and gates the stand-in refuses.
	Library upstream.Version
	// NodeFiles are paths at which the installer writes a file on each node.
	NodeFiles []string
	// IsReal picks the images that run as they are.
	IsReal func(image string) bool
	// Cloud is emulated for a real controller. It may be nil.
	Cloud *emulated.Cloud
}

// Derive makes a scenario that installs manifests on a profile's nodes. It edits the objects.
func Derive(objects []manifest.Object, options Options) (*scenario.Scenario, error) {
	s, installed, err := derive(objects, options)
	if err != nil {
		return nil, err
	}
	encoded, err := Encode(installed)
	if err != nil {
		return nil, err
	}
	s.Install = []scenario.Step{{Apply: options.Name, Manifest: encoded}}
	return s, nil
}

// derive returns a scenario that has no steps yet, and the objects that it has to install.
func derive(objects []manifest.Object, options Options) (*scenario.Scenario, []runtime.Object, error) {
	typed := check.Typed(objects)
	prediction := diagnose.Predict(diagnose.Install{Objects: typed, Profile: options.Profile, Library: options.Library})
	ccm := prediction.Controller
	if ccm == nil {
		return nil, nil, ErrNoController
	}
	nodes, nodeChanges, err := profileNodes(options, prediction)
	if err != nil {
		return nil, nil, err
	}

	// These go by the manifests as the user wrote them, so they come before the edits.
	container := ccm.MainContainer()
	if err := checkCloud(options, container); err != nil {
		return nil, nil, err
	}
	provider := ProviderOf(container)
	userManifests := &scenario.UserManifests{
		Adjusted: nodeChanges,
		Locate:   func(c cause.Cause) cause.Position { return check.Locate(objects, c) },
	}
	recovery := scenario.Recovery{
		Controller:    scenario.Ref{Ref: ccm.Ref},
		Paired:        pairedControllers(prediction.Cluster),
		BootstrapOnly: true,
	}
	asksOwnFake := options.IsReal(container.Image) && options.Cloud == nil
	if asksOwnFake {
		recovery.ProviderID = new(scenario.Matching(".+"))
	}
	secrets := redact.ForObjects(typed...)

	a := newAdapter(typed, prediction, provider, options)
	for _, o := range objects {
		if err := a.add(o, objects); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", o.Locate(), err)
		}
	}
	for _, change := range slices.Compact(a.standIns.Adjusted) {
		userManifests.Adjusted = append(userManifests.Adjusted, secrets.Text(change))
	}
	recovery.StaysUp.Duration = livenessFailureTime(container)
	userManifests.Placeholders = a.placeholders.Listed
	for _, file := range options.NodeFiles {
		userManifests.Placeholders = append(userManifests.Placeholders, "the file "+file+" on each node")
	}

	s := &scenario.Scenario{
		Name:          options.Name,
		Summary:       fmt.Sprintf("These manifests have to bootstrap fresh %s nodes.", options.Profile.Name),
		UserManifests: userManifests,
		Cloud:         scenario.Cloud{Provider: provider, Token: Placeholder},
		Images:        a.standIns.Images,
		Recovery:      recovery,
		Files:         map[string][]byte{Placeholder: []byte(Placeholder)},
	}
	s.Cluster.Nodes = nodes
	if options.Cloud != nil {
		s.Cloud = a.simulated
	}
	if slices.ContainsFunc(prediction.Cluster.Workloads, (*workloads.Workload).IsCNIAgent) {
		s.Cluster.CNI = scenario.None
	}
	return s, slices.Concat(a.placeholders.Objects, a.installed), nil
}

func pairedControllers(cluster *workloads.Cluster) []scenario.Ref {
	var paired []scenario.Ref
	for _, w := range cluster.Workloads {
		if cluster.DelegatesToNodeManager(w) && w.WantsLinuxPods() {
			paired = append(paired, scenario.Ref{Ref: w.Ref})
		}
	}
	return paired
}

var notInProviderName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`)

// ProviderOf names the simulated cloud after a controller's --cloud-provider.
func ProviderOf(controller *corev1.Container) string {
	const fallback = "example"
	provider, _ := podflags.Value(controller, "cloud-provider")
	if provider == "external" || strings.Contains(provider, "$") {
		return fallback
	}
	provider = notInProviderName.ReplaceAllString(strings.ToLower(provider), "")
	return cmp.Or(provider, fallback)
}

// livenessFailureTime is how long the kubelet would take to restart a container whose liveness probe fails.
func livenessFailureTime(container *corev1.Container) time.Duration {
	const defaultPeriod, defaultFailures = 10, 3
	probe := container.LivenessProbe
	if probe == nil {
		return 0
	}
	period := cmp.Or(probe.PeriodSeconds, defaultPeriod)
	failures := cmp.Or(probe.FailureThreshold, defaultFailures)
	return time.Duration(probe.InitialDelaySeconds+period*(failures+1)) * time.Second
}
