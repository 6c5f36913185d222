package cluster

import (
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

var midMonth = time.Date(2026, time.March, 15, 0, 0, 0, 0, time.UTC)

func twoNodes() Spec {
	return Spec{
		Scenario: &scenario.Scenario{Name: "a", Cluster: scenario.Cluster{Nodes: []scenario.Node{{Role: scenario.ControlPlane}, {Role: "worker"}}}},
		Engine:   engine.Engine{ID: "engine"},
		Image:    build.NodeImage{Name: "node", ID: "sha256:1"},
	}
}

func keyOf(t *testing.T, spec Spec, now time.Time) string {
	t.Helper()
	key, err := seedKey(spec, now)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestOfAScenarioOnlyTheRolesMakeItsShapeAndSeed(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*scenario.Scenario)
		same   bool
	}{
		"another name":      {func(s *scenario.Scenario) { s.Name = "b" }, true},
		"kubelet flags":     {func(s *scenario.Scenario) { s.Cluster.Nodes[1].KubeletArgs = map[string]string{"v": "4"} }, true},
		"no cloud provider": {func(s *scenario.Scenario) { s.Cluster.CloudProvider = scenario.None }, true},
		"no CNI":            {func(s *scenario.Scenario) { s.Cluster.CNI = scenario.None }, true},
		"labels and taints": {func(s *scenario.Scenario) {
			s.Cluster.Nodes[0] = scenario.Node{Role: scenario.ControlPlane, Bare: true, Labels: map[string]string{"a": "b"}, Taints: []scenario.Taint{{Key: "k"}}}
		}, true},
		"another role": {func(s *scenario.Scenario) { s.Cluster.Nodes[1].Role = scenario.ControlPlane }, false},
		"fewer nodes":  {func(s *scenario.Scenario) { s.Cluster.Nodes = s.Cluster.Nodes[:1] }, false},
	} {
		first, other := twoNodes(), twoNodes()
		test.change(other.Scenario)
		if shape, key := SameShape(first.Scenario, other.Scenario), keyOf(t, first, midMonth) == keyOf(t, other, midMonth); shape != test.same || key != test.same {
			t.Errorf("%s: the same shape: %t, the same seed: %t", name, shape, key)
		}
	}
}

func TestASeedIsForOneImageAndEngineButAnyPort(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*Spec)
		same   bool
	}{
		"a rebuilt image": {func(s *Spec) { s.Image.ID = "sha256:2" }, false},
		"another engine":  {func(s *Spec) { s.Engine.ID = "other" }, false},
		"a kept cluster":  {func(s *Spec) { s.Kept = true }, true},
		"a fixed port":    {func(s *Spec) { s.APIServerPort = 6443 }, true},
	} {
		other := twoNodes()
		test.change(&other)
		if same := keyOf(t, twoNodes(), midMonth) == keyOf(t, other, midMonth); same != test.same {
			t.Errorf("%s: the same seed: %t", name, same)
		}
	}
}

func TestASeedLastsForItsMonth(t *testing.T) {
	for now, want := range map[time.Time]bool{midMonth.AddDate(0, 0, 16): true, midMonth.AddDate(0, 0, 17): false, midMonth.AddDate(1, 0, 0): false} {
		if same := keyOf(t, twoNodes(), midMonth) == keyOf(t, twoNodes(), now); same != want {
			t.Errorf("%s: the same seed: %t", now.Format(time.DateOnly), same)
		}
	}
}

func TestASeedFollowsEachProxyVariable(t *testing.T) {
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "")
			without := keyOf(t, twoNodes(), midMonth)
			if t.Setenv(variable, "proxy.test"); keyOf(t, twoNodes(), midMonth) == without {
				t.Error("the seed is the same")
			}
		})
	}
}
