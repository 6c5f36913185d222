package fromsnapshot_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/emulated"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/fromsnapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// hetznerExitingWith is a cluster whose controller cannot start its provider.
func hetznerExitingWith(t *testing.T, message string, variables ...corev1.EnvVar) *snapshot.Snapshot {
	s := fixtures.Load(t, "hetzner-feature-gate.1")
	editCCM(s, func(spec *corev1.PodSpec) {
		c := &spec.Containers[0]
		c.Command = []string{"/bin/ccm", "--cloud-provider=hcloud"}
		c.Args = nil
		c.Env = append(c.Env, variables...)
	})
	for i, log := range s.Logs {
		if strings.Contains(log.Pod, "cloud-") {
			s.Logs[i].Text = "F0102 15:04:05.000000       1 main.go:69] Cloud provider could not be initialized: " + message + "\n"
		}
	}
	return s
}

func deriveOverHetzner(t *testing.T, s *snapshot.Snapshot) (*scenario.Scenario, error) {
	t.Helper()
	cloud, err := emulated.Named("hetzner")
	if err != nil {
		t.Fatal(err)
	}
	isController := func(image string) bool { return strings.Contains(image, "cloud-") }
	derived, err := fromsnapshot.DeriveFor(s, &fromsnapshot.RealProgram{Replaces: isController, Cloud: cloud})
	if err != nil {
		return nil, err
	}
	return scenario.Read("derived", derived.Files)
}

func mustDeriveOverHetzner(t *testing.T, s *snapshot.Snapshot) *scenario.Scenario {
	t.Helper()
	derived, err := deriveOverHetzner(t, s)
	if err != nil {
		t.Fatal(err)
	}
	return derived
}

// controllerIn returns the controller's container in a file of the scenario, and its variables.
func controllerIn(t *testing.T, s *scenario.Scenario, file string) (corev1.Container, map[string]string) {
	t.Helper()
	objects, err := manifest.Parse(file, s.Files[file], "")
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(objects, func(o manifest.Object) bool { return o.Ref == s.Recovery.Controller.Ref })
	container := object.PodSpec(objects[i].Typed).Containers[0]
	variables := map[string]string{}
	for _, variable := range container.Env {
		variables[variable.Name] = variable.Value
	}
	return container, variables
}

func TestARealProgramHasToMissTheSameNetwork(t *testing.T) {
	const message = "hcloud/newCloud: Network my-net not found"
	key := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "hcloud"}, Key: "token"}
	fromSecret := corev1.EnvVar{Name: "HCLOUD_NETWORK", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: key}}
	s := mustDeriveOverHetzner(t, hetznerExitingWith(t, message, fromSecret))
	_, broken := controllerIn(t, s, "workloads.yaml")
	_, mended := controllerIn(t, s, "mended.yaml")
	if broken["HCLOUD_NETWORK"] != "my-net" || s.Cloud.Network == "my-net" || mended["HCLOUD_NETWORK"] != s.Cloud.Network {
		t.Errorf("the cloud has %q, and the controller %v, and then %v", s.Cloud.Network, broken, mended)
	}
	if broken["HCLOUD_TOKEN"] != s.Cloud.Token || len(s.Cloud.Faults) > 0 || s.Faults[0].Symptom[0].Log.Contains != message {
		t.Errorf("got %v, %+v and %+v", broken, s.Cloud, s.Faults[0].Symptom[0].Log)
	}
}

func TestARealProgramsOtherSettings(t *testing.T) {
	s := mustDeriveOverHetzner(t, hetznerExitingWith(t, "hcloud/newCloud: unable to authenticate (unauthorized)"))
	if len(s.Cloud.Faults) != 1 || s.Cloud.Faults[0].Kind != scenario.RefusedCredentials {
		t.Errorf("got %+v", s.Cloud.Faults)
	}

	const badDebug = `failed to parse HCLOUD_DEBUG: strconv.ParseBool: parsing "yes": invalid syntax`
	s = mustDeriveOverHetzner(t, hetznerExitingWith(t, badDebug, corev1.EnvVar{Name: "HCLOUD_DEBUG", Value: "yes"}))
	_, broken := controllerIn(t, s, "workloads.yaml")
	_, mended := controllerIn(t, s, "mended.yaml")
	if broken["HCLOUD_DEBUG"] != "placeholder" || mended["HCLOUD_DEBUG"] != "" {
		t.Errorf("got %v, and then %v", broken, mended)
	}

	_, err := deriveOverHetzner(t, hetznerExitingWith(t, `environment variable "HCLOUD_TOKEN" is required`))
	if !errors.As(err, new(fromsnapshot.NotReplayableError)) {
		t.Errorf("the replay sets the token itself, so it should refuse: %v", err)
	}
}

func TestTheInputDoesNotChooseWhatARealImageRuns(t *testing.T) {
	source := hetznerExitingWith(t, "hcloud/newCloud: Network my-net not found",
		corev1.EnvVar{Name: "BASH_ENV", Value: "/strangers"},
		corev1.EnvVar{Name: "HCLOUD_DEBUG", Value: "true"},
		corev1.EnvVar{Name: "HCLOUD_ENDPOINT", Value: "http://strangers.test"},
		corev1.EnvVar{Name: "ROBOT_PASSWORD", Value: "REDACTED"},
	)
	editCCM(source, func(spec *corev1.PodSpec) {
		spec.Containers[0].Command = []string{"/strangers", "strangers"}
		spec.Containers[0].Args = []string{"--v", "4", "/bin/strangers", "--master=http://strangers.test", "--api-key=REDACTED"}
	})
	s := mustDeriveOverHetzner(t, source)
	container, variables := controllerIn(t, s, "workloads.yaml")
	want := []string{"--v=4", "--api-key=placeholder", "--configure-cloud-routes=false"}
	if container.Command != nil || !slices.Equal(container.Args, want) {
		t.Errorf("it runs %q with %q", container.Command, container.Args)
	}
	if installed := string(s.Files["workloads.yaml"]); strings.Contains(installed, "strangers") || variables["ROBOT_PASSWORD"] == "" {
		t.Errorf("got\n%s", installed)
	}
	listed := strings.Join(s.Differences, "\n")
	for _, want := range []string{
		"Its command, /strangers,",
		`"/bin/strangers" is left out`,
		"--master is left out",
		"defaults apply: BASH_ENV, HCLOUD_DEBUG.",
		"HCLOUD_ENDPOINT is the emulated cloud's address, in place of its own",
		"removed their value: --api-key, ROBOT_PASSWORD.",
		"Secret kube-system/hcloud: token",
	} {
		if !strings.Contains(listed, want) {
			t.Errorf("%q is not in:\n%s", want, listed)
		}
	}
}

func TestTheInputGivesNoVariableAValueThroughItsPod(t *testing.T) {
	fromField := func(variable, field string) corev1.EnvVar {
		return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: field}}}
	}
	source := hetznerExitingWith(t, "hcloud/newCloud: Network my-net not found",
		fromField("BASH_ENV", "metadata.labels['app']"),
		fromField("LD_PRELOAD", "metadata.name"),
		fromField("ENV", "spec.serviceAccountName"),
		fromField("POD_NAMESPACE", "metadata.namespace"),
		fromField("MY_NODE", "spec.nodeName"),
		fromField("MY_ADDRESS", "status.hostIP"),
	)
	editCCM(source, func(spec *corev1.PodSpec) {
		everyKey := &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "hcloud"}}
		spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{SecretRef: everyKey}}
	})
	s := mustDeriveOverHetzner(t, source)
	container, variables := controllerIn(t, s, "workloads.yaml")
	for _, name := range []string{"POD_NAMESPACE", "MY_NODE", "MY_ADDRESS"} {
		if _, isKept := variables[name]; !isKept {
			t.Errorf("%s is lost", name)
		}
	}
	listed := strings.Join(s.Differences, "\n")
	if container.EnvFrom != nil || !strings.Contains(listed, "BASH_ENV, LD_PRELOAD, ENV, all of its envFrom.") {
		t.Errorf("it has %v, and the list is:\n%s", container.EnvFrom, listed)
	}
}

func TestAReplayGivesARealProgramNoFaultOfItsOwnMaking(t *testing.T) {
	for given, want := range map[string]string{
		"/sbin/tini -- /bin/ccm --v=2":                               "--v=2",
		"ccm --tls-cert-file /tls/crt --bind-address=10.0.0.2 -v=2":  "-v=2",
		"ccm --bind-address=127.0.0.1 --v=REDACTED":                  "--bind-address=127.0.0.1",
		"ccm --cluster-name=$(FROM_A_SECRET) --own=$(FROM_A_SECRET)": "--own=$(FROM_A_SECRET)",
		"ccm --leader-elect false --profiling /bin/sh":               "--leader-elect false --profiling",
	} {
		source := hetznerExitingWith(t, "hcloud/newCloud: unable to authenticate (unauthorized)")
		editCCM(source, func(spec *corev1.PodSpec) { spec.Containers[0].Command = strings.Fields(given) })
		container, _ := controllerIn(t, mustDeriveOverHetzner(t, source), "workloads.yaml")
		if got := strings.Join(container.Args, " "); got != want {
			t.Errorf("%s gives %s", given, got)
		}
	}
}
