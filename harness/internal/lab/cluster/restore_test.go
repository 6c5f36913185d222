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
	nodes := []scenario.Node{{Role: scenario.ControlPlane}, {Role: "worker"}}
	return Spec{
		Scenario: &scenario.Scenario{Name: "a", Cluster: scenario.Cluster{Nodes: nodes}},
		Engine:   engine.Engine{ID: "engine"},
		Image:    build.NodeImage{Name: "node", ID: "sha256:1"},
	}
}

func keyOf(t *testing.T, spec Spec, now time.Time) string {
	t.Helper()
	key, err := controlPlaneKey(spec, now)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestOfAScenarioOnlyTheRolesMakeItsShapeAndKey(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*scenario.Scenario)
		same   bool
	}{
		"another name":      {func(s *scenario.Scenario) { s.Name = "b" }, true},
		"kubelet flags":     {func(s *scenario.Scenario) { s.Cluster.Nodes[1].KubeletArgs = map[string]string{"v": "4"} }, true},
		"no cloud provider": {func(s *scenario.Scenario) { s.Cluster.CloudProvider = scenario.None }, true},
		"no CNI":            {func(s *scenario.Scenario) { s.Cluster.CNI = scenario.None }, true},
		"labels and taints": {func(s *scenario.Scenario) {
			s.Cluster.Nodes[0].Bare = true
			s.Cluster.Nodes[0].Labels = map[string]string{"a": "b"}
			s.Cluster.Nodes[0].Taints = []scenario.Taint{{Key: "k"}}
		}, true},
		"another role": {func(s *scenario.Scenario) { s.Cluster.Nodes[1].Role = scenario.ControlPlane }, false},
		"fewer nodes":  {func(s *scenario.Scenario) { s.Cluster.Nodes = s.Cluster.Nodes[:1] }, false},
	} {
		first, other := twoNodes(), twoNodes()
		test.change(other.Scenario)
		sameShape := SameShape(first.Scenario, other.Scenario)
		sameKey := keyOf(t, first, midMonth) == keyOf(t, other, midMonth)
		if sameShape != test.same || sameKey != test.same {
			t.Errorf("%s: the same shape: %t, the same key: %t", name, sameShape, sameKey)
		}
	}
}

func TestASavedControlPlaneIsForOneImageAndEngineButAnyPort(t *testing.T) {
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
		same := keyOf(t, twoNodes(), midMonth) == keyOf(t, other, midMonth)
		if same != test.same {
			t.Errorf("%s: the same key: %t", name, same)
		}
	}
}

func TestASavedControlPlaneLastsForItsMonth(t *testing.T) {
	for now, want := range map[time.Time]bool{
		midMonth.AddDate(0, 0, 16): true,
		midMonth.AddDate(0, 0, 17): false,
		midMonth.AddDate(1, 0, 0):  false,
	} {
		same := keyOf(t, twoNodes(), midMonth) == keyOf(t, twoNodes(), now)
		if same != want {
			t.Errorf("%s: the same key: %t", now.Format(time.DateOnly), same)
		}
	}
}

func TestASavedControlPlaneFollowsEachProxyVariable(t *testing.T) {
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "")
			without := keyOf(t, twoNodes(), midMonth)
			t.Setenv(variable, "proxy.test")
			if keyOf(t, twoNodes(), midMonth) == without {
				t.Error("the key is the same")
			}
		})
	}
}
