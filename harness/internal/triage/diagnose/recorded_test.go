package diagnose_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// The property tests draw the same cases each time, unless RAPID_SEED asks for others.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
	m.Run()
}

// summarise gives a verdict as "broken: host-file-missing, warning:port-in-use".
func summarise(v cause.Verdict) string {
	var ids []string
	for _, c := range v.Causes {
		ids = append(ids, strings.TrimPrefix(string(c.Severity)+":"+string(c.ID), "error:"))
	}
	return strings.TrimSuffix(string(v.Status)+": "+strings.Join(ids, ", "), ": ")
}

func expect(t testing.TB, v cause.Verdict, want string) {
	t.Helper()
	if got := summarise(v); got != want {
		t.Errorf("got %q, want %q\n%s\n%+v", got, want, v.Summary, v.Causes)
	}
}

// recordings maps each fixture to its whole verdict, so that an unexpected cause fails too.
func recordings(t testing.TB) map[string]string {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for _, s := range all {
		want[s.Name+".recovered"] = "healthy"
		if len(s.Faults) == 0 {
			want[s.Name+".converging"] = "converging"
		}
		for i, fault := range s.Faults {
			verdict := "broken: " + fault.Cause
			for _, later := range s.Faults[i+1:] {
				if later.ShowsFromStart {
					verdict += ", " + later.Cause
				}
			}
			want[fmt.Sprintf("%s.%d", s.Name, i+1)] = verdict
		}
	}
	return want
}

func TestEveryRuleOnEveryRecording(t *testing.T) {
	for name, want := range recordings(t) {
		t.Run(name, func(t *testing.T) { expect(t, diagnose.Run(fixtures.Load(t, name)), want) })
	}
}

func TestEveryCauseHasAScenario(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range diagnose.Rules() {
		if len(scenario.Reproducing(all, rule.ID)) == 0 {
			t.Errorf("no scenario reproduces %s", rule.ID)
		}
	}
}

func TestEveryErrorHasEvidenceAndAFix(t *testing.T) {
	for name := range recordings(t) {
		for _, c := range diagnose.Run(fixtures.Load(t, name)).Causes {
			if c.Object.Name == "" || len(c.Evidence) == 0 || len(c.Chain) == 0 || len(c.Fixes) == 0 {
				t.Errorf("%s: %+v", name, c)
			}
		}
	}
}

func TestTheVendorsNameChangesNoVerdict(t *testing.T) {
	want := recordings(t)
	names := slices.Sorted(maps.Keys(want))
	for _, name := range names {
		expect(t, diagnose.Run(fixtures.Load(t, name, vendorRenames("zork")...)), want[name])
	}
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom(names).Draw(r, "fixture")
		vendor := rapid.StringMatching(`[qxz][a-z]{3,9}`).Draw(r, "vendor")
		if got := summarise(diagnose.Run(fixtures.Load(t, name, vendorRenames(vendor)...))); got != want[name] {
			r.Fatalf("got %q, want %q", got, want[name])
		}
	})
}

func vendorRenames(to string) []string {
	var renames []string
	for _, vendor := range []string{"harvester", "rancher", "stackit", "hetznercloud", "hcloud", "google", "terraform", "example"} {
		renames = append(renames, vendor, to, strings.ToUpper(vendor), strings.ToUpper(to))
	}
	return renames
}

func TestTheOrderOfObjectsChangesNothing(t *testing.T) {
	names := slices.Sorted(maps.Keys(recordings(t)))
	rapid.Check(t, func(r *rapid.T) {
		s := fixtures.Load(t, rapid.SampledFrom(names).Draw(r, "fixture"))
		want := diagnose.Run(s)
		shuffle(r, &s.Nodes)
		shuffle(r, &s.Pods)
		shuffle(r, &s.Events)
		shuffle(r, &s.Services)
		shuffle(r, &s.Deployments)
		shuffle(r, &s.ReplicaSets)
		shuffle(r, &s.DaemonSets)
		shuffle(r, &s.Jobs)
		shuffle(r, &s.Logs)
		if got := diagnose.Run(s); !reflect.DeepEqual(got, want) {
			r.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func shuffle[T any](r *rapid.T, items *[]T) {
	order := make([]int, len(*items))
	for i := range order {
		order[i] = i
	}
	original := slices.Clone(*items)
	for i, from := range rapid.Permutation(order).Draw(r, "order") {
		(*items)[i] = original[from]
	}
}

func TestTheHarvesterVerdict(t *testing.T) {
	c := diagnose.Run(fixtures.Load(t, "harvester-cloud-config.1")).Causes[0]
	got := append([]string{c.Object.String(), c.Summary}, c.Chain...)
	want := []string{
		"Deployment kube-system/harvester-cloud-provider",
		"/etc/kubernetes/cloud-config is not a file on node-1",
		"the cloud controller manager cannot start",
		"1 of 1 nodes keep the taint node.cloudprovider.kubernetes.io/uninitialized",
		"11 pods are Pending: coredns, cattle-cluster-agent and 7 more workloads",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
