package remedy_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A mutation changes the workload that a recording's first cause is about.
type mutation func(t *testing.T, s *snapshot.Snapshot, found cause.Cause)

func inContainers(change func(*corev1.Container)) mutation {
	return func(_ *testing.T, s *snapshot.Snapshot, found cause.Cause) {
		for _, container := range object.Containers(object.PodSpec(s.Find(found.Object).(client.Object))) {
			change(container)
		}
	}
}

// asBarePod takes a workload away from its first pod.
func asBarePod(change func(*snapshot.Snapshot, *corev1.Pod)) mutation {
	return func(_ *testing.T, s *snapshot.Snapshot, found cause.Cause) {
		pod := lists.Find(s.Pods, kube.Owns(s.Find(found.Object)))
		if pod == nil {
			return
		}
		s.Deployments, s.ReplicaSets, s.DaemonSets, s.Jobs = nil, nil, nil, nil
		s.Pods = slices.DeleteFunc(s.Pods, func(other *corev1.Pod) bool { return other != pod && other.GenerateName == pod.GenerateName })
		pod.OwnerReferences = nil
		change(s, pod)
	}
}

var mutations = map[string]mutation{
	"a script": inContainers(func(c *corev1.Container) {
		c.Command, c.Args = []string{"/bin/sh", "-c"}, []string{"exec /ccm " + strings.Join(c.Args, " ")}
	}),
	"variables": inContainers(func(c *corev1.Container) {
		for i, arg := range c.Args {
			name := "ARG" + string(rune('A'+i))
			c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: arg})
			c.Args[i] = "$(" + name + ")"
		}
	}),
	"the image's arguments":   inContainers(func(c *corev1.Container) { c.Command, c.Args = nil, nil }),
	"a tag without a version": inContainers(func(c *corev1.Container) { c.Image = "example.test/cloud-controller-manager:latest" }),
	"a digest":                inContainers(func(c *corev1.Container) { c.Image += "@sha256:" + strings.Repeat("a", 64) }),
	"no controller": inContainers(func(c *corev1.Container) {
		c.Args = slices.DeleteFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "--controllers") })
		c.Args = append(c.Args, "--controllers=-route")
	}),
	"a static pod": asBarePod(func(_ *snapshot.Snapshot, pod *corev1.Pod) {
		pod.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "hash"}
	}),
	"a finalizer": asBarePod(func(_ *snapshot.Snapshot, pod *corev1.Pod) { pod.Finalizers = []string{"example.test/hold"} }),
	"a silent kubelet": asBarePod(func(s *snapshot.Snapshot, _ *corev1.Pod) {
		for _, node := range s.Nodes {
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
		}
	}),
	"a deletion": func(_ *testing.T, s *snapshot.Snapshot, found cause.Cause) {
		s.Find(found.Object).SetDeletionTimestamp(new(metav1.Now()))
		s.Find(found.Object).SetFinalizers([]string{metav1.FinalizerDeleteDependents})
	},
	"the change already made": func(t *testing.T, s *snapshot.Snapshot, found cause.Cause) {
		c := clusterOf(s)
		best, err := must(remedy.Make(t.Context(), c, found, remedy.Inputs{RegistryMirror: remedy.NoRegistry})).Choose("")
		if err != nil || len(best.Changes) == 0 || best.Changes[0].Action != remedy.Patch {
			return
		}
		apply(t, c, best)
		*object.PodSpec(s.Find(found.Object).(client.Object)) = *object.PodSpec(must(c.Get(t.Context(), found.Object)))
	},
}

func clusterOf(s *snapshot.Snapshot) *kube.Client {
	api := fakeapi.New()
	for o := range s.Objects() {
		if _, isEvent := o.(*corev1.Event); !isEvent {
			api.Add(o.(client.Object))
		}
	}
	for _, d := range s.Deployments { // A snapshot has no namespaces.
		api.Add(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: d.Namespace}})
	}
	return api.Client()
}

// fixWith does what 'repro fix' does with the words of a command line.
func fixWith(t *testing.T, c *kube.Client, found cause.Cause, words []string) (remedy.Option, error) {
	inputs := remedy.Inputs{RegistryMirror: remedy.NoRegistry}
	var id cause.FixID
	for i, word := range words {
		switch word {
		case "--fix":
			id = cause.FixID(words[i+1])
		case "--cloud-config":
			inputs.CloudConfig = []byte("content")
		case "--cluster-cidr":
			inputs.ClusterCIDR = "10.0.0.0/8"
		case "--host-path":
			inputs.HostPath = "/elsewhere"
		case "--image":
			inputs.Image = "example.test/other:v1"
		case "--manifests":
			inputs.Manifests = check.ForInstall(must(manifest.Parse("ccm.yaml", []byte(ownManifests), "")))
		case "--provider":
			inputs.Provider = "other"
		case "--setting":
			first := found.Detail.Settings[0]
			inputs.Setting = first.Name
			if first.KeysOf.Name != "" { // Its name is only the prefix of its variables.
				inputs.Setting += "TOKEN"
			}
		}
	}
	return must(remedy.Make(t.Context(), c, found, inputs)).Choose(id)
}

// checkOffers runs each command that a diagnosis prints, and each that it withholds. It returns how many it withholds.
func checkOffers(t *testing.T, s *snapshot.Snapshot) (withheld int) {
	t.Helper()
	verdict := diagnose.Run(s)
	found, broken := verdict.FirstError()
	if !broken {
		return 0
	}
	remedy.Vet(t.Context(), s, verdict.Causes)
	c := clusterOf(s)
	vetted := verdict.Causes[0].Fixes
	for i, fix := range found.Fixes {
		if fix.ID == cause.Manual {
			continue
		}
		if vetted[i].ID == cause.Manual {
			withheld++
			_, err := fixWith(t, c, found, strings.Fields("--fix "+string(fix.ID)+" "+fix.Needs))
			if err == nil || len(vetted[i].Steps) == 0 {
				t.Errorf("%s is withheld with the steps %q, and the plan says: %v", fix.ID, vetted[i].Steps, err)
			}
			if _, err = fixWith(t, c, found, []string{"--fix", string(fix.ID)}); strings.Contains(err.Error(), "it needs --") {
				t.Errorf("the plan asks for an input that would not help: %v", err)
			}
			continue
		}
		lines := report.DescribeFixes(vetted[:i+1])
		command := lists.Find(reversed(lines), func(line string) bool { return strings.HasPrefix(line, "  repro fix") })
		if !strings.Contains(command, "--apply") {
			continue
		}
		option, err := fixWith(t, c, found, strings.Fields(command))
		if option.ID != fix.ID || len(option.Changes) == 0 {
			t.Errorf("%q is offered for %s, and gives %q: %v", command, fix.ID, option.ID, err)
		}
	}
	return withheld
}

func reversed(lines []string) []string {
	slices.Reverse(lines)
	return lines
}

func TestACommandIsOfferedExactlyWhereItIsTaken(t *testing.T) {
	withheld := map[string]int{}
	for _, name := range fixtures.Names(t, "*.[0-9]") {
		recorded := fixtures.Load(t, name)
		found, _ := diagnose.Run(recorded).FirstError()
		t.Run(name, func(t *testing.T) { checkOffers(t, recorded) })
		isAutomatic := func(fix cause.Fix) bool { return fix.ID != cause.Manual }
		workload, _ := recorded.Find(found.Object).(client.Object)
		if !slices.ContainsFunc(found.Fixes, isAutomatic) || workload == nil || object.PodSpec(workload) == nil {
			continue
		}
		for kind, mutate := range mutations {
			t.Run(name+" with "+kind, func(t *testing.T) {
				s := fixtures.Load(t, name)
				mutate(t, s, found)
				withheld[kind] += checkOffers(t, s)
			})
		}
	}
	for kind := range mutations {
		if withheld[kind] == 0 {
			t.Errorf("no fix is ever refused with %s", kind)
		}
	}
}

// A fix that reads the cluster has to end its preview with errNeedsCluster, since any other error counts as a refusal.
func TestTheBestFixOfARecordedFaultIsNeverWithheld(t *testing.T) {
	for _, name := range fixtures.Names(t, "*.[0-9]") {
		s := fixtures.Load(t, name)
		causes := diagnose.Run(s).Causes
		best := causes[0].Fixes[0]
		remedy.Vet(t.Context(), s, causes)
		if got := causes[0].Fixes[0]; got.ID != best.ID {
			t.Errorf("%s: %s is withheld: %q", name, best.ID, got.Steps)
		}
	}
}

func vettedText(t *testing.T, s *snapshot.Snapshot, causes []cause.Cause) string {
	remedy.Vet(t.Context(), s, causes)
	return strings.Join(report.DescribeFixes(causes[0].Fixes), "\n")
}

func TestARefusedFixHasItsReasonAndSteps(t *testing.T) {
	s := fixtures.Load(t, "stackit-node-controller-disabled.1")
	found, _ := diagnose.Run(s).FirstError()
	mutations["no controller"](t, s, found)
	causes := diagnose.Run(s).Causes
	var planned strings.Builder
	report.New(&planned).Plan(must(remedy.Make(t.Context(), clusterOf(s), causes[0], remedy.Inputs{})), remedy.Option{})
	for _, text := range []string{planned.String(), vettedText(t, s, causes)} {
		hasReasonAndSteps := strings.Contains(text, "turns no controller on") && strings.Contains(text, "kubectl edit")
		if strings.Contains(text, "repro fix") || !hasReasonAndSteps {
			t.Errorf("got\n%s", text)
		}
	}
}

func TestWhatOnlyARegistryKnowsIsPlannedFirst(t *testing.T) {
	for _, name := range []string{"stackit-image-tag.1", "wrong-entrypoint.1"} {
		s := fixtures.Load(t, name)
		if lines := strings.Split(vettedText(t, s, diagnose.Run(s).Causes), "\n"); lines[1] != "  repro fix" {
			t.Errorf("%s: got %q", name, lines)
		}
	}
}

func TestNoCommandIsOfferedForACauseThatFixDoesNotTake(t *testing.T) {
	s := fixtures.Load(t, "unknown-flag.1")
	for name, isTaken := range map[string]bool{"unknown-flag.1": true, "healthy.recovered": false, "dns-deadlock.1": false} {
		causes := diagnose.Run(s).Causes
		remedy.VetFirst(fixtures.Load(t, name), causes)
		if text := vettedText(t, s, causes); strings.Contains(text, "repro fix --apply") != isTaken {
			t.Errorf("%s: got\n%s", name, text)
		}
	}
}
