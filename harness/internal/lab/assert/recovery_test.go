package assert_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/assert"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func twoNodes() *scenario.Scenario {
	s := &scenario.Scenario{}
	s.Cluster.Nodes = make([]scenario.Node, 2)
	s.Recovery.Controller.Ref = object.Ref{Kind: object.Deployment, Namespace: system, Name: "ccm"}
	return s
}

func bootstrapping(recovery scenario.Recovery) *scenario.Scenario {
	s := twoNodes()
	recovery.Controller = s.Recovery.Controller
	recovery.BootstrapOnly = true
	s.Recovery = recovery
	return s
}

// A recoveryTest says how the cluster differs from a healthy one before the fix and after it. An empty failure means a pass.
type recoveryTest struct {
	name          string
	before, after func(*cluster)
	failure       string
}

func (test recoveryTest) check(t *testing.T, s *scenario.Scenario) ([]string, error) {
	t.Helper()
	c := healthyCluster()
	if test.before != nil {
		test.before(c)
	}
	checker := c.checker(t)
	recovery, err := checker.NewRecovery(t.Context(), s)
	must(t, err)

	*c = *healthyCluster()
	if test.after != nil {
		test.after(c)
	}
	c.connect(t, checker.Client)
	return recovery.Check(t.Context())
}

func runRecoveryTests(t *testing.T, s *scenario.Scenario, tests []recoveryTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.check(t, s)
			expectFailure(t, err, test.failure)
			problems, _ := errors.AsType[assert.NotRecovered](err)
			if err != nil && len(problems) != 1 {
				t.Errorf("got %#v, want a NotRecovered with one problem", err)
			}
		})
	}
}

func stillTainted(c *cluster) { taint(c.node2, uninitialized) }

// untaintedByHand leaves a node as its kubelet registered it, less the taint.
func untaintedByHand(c *cluster) {
	c.node2.Spec.ProviderID = ""
	c.node2.Status.Addresses = c.node2.Status.Addresses[:1]
}

func otherProviderID(c *cluster) { c.node2.Spec.ProviderID = "zork://i-1" }

func TestAPassSaysWhatItSaw(t *testing.T) {
	s := twoNodes()
	s.Recovery.Checks = parseChecks(t, "taintedNodes: 0")
	seen, err := recoveryTest{}.check(t, s)
	want := []string{
		"node-1 has lost the taint, and has the cloud's addresses and providerID zork://i-1",
		"node-2 has lost the taint, and has the cloud's addresses and providerID zork://i-2",
		"all 6 workloads are Ready or complete",
		"0 of 2 nodes are tainted",
	}
	if !slices.Equal(seen, want) {
		t.Errorf("got %q and %v, want %q", seen, err, want)
	}
}

func TestEveryNodeHasToMatchItsInstance(t *testing.T) {
	withAddresses := func(internal, external string) func(*cluster) {
		return func(c *cluster) {
			c.node2.Status.Addresses = []corev1.NodeAddress{
				{Type: corev1.NodeHostName, Address: "node-2"},
				{Type: corev1.NodeExternalIP, Address: external},
				{Type: corev1.NodeInternalIP, Address: internal},
			}
		}
	}
	unknownToCloud := func(c *cluster) { c.cloud = strings.Replace(c.cloud, "node-2", "node-3", 1) }
	runRecoveryTests(t, twoNodes(), []recoveryTest{
		{name: "initialised", before: stillTainted},
		{name: "with a taint of its own", after: func(c *cluster) { taint(c.node2, "dedicated") }},
		{name: "with a further address", after: withAddresses("10.0.0.2", "203.0.113.2")},
		{name: "still tainted", after: stillTainted, failure: "node node-2 has the taint " + uninitialized},
		{name: "the first is tainted", after: func(c *cluster) { taint(c.node1, uninitialized) }, failure: "node-1 has the taint"},
		{name: "taint removed by hand", before: stillTainted, after: untaintedByHand, failure: "node node-2 has no providerID"},
		{name: "wrong providerID", after: otherProviderID, failure: `the providerID zork://i-1, and the cloud says "zork://i-2"`},
		{name: "unknown to the cloud", after: unknownToCloud, failure: `the cloud says ""`},
		{name: "wrong InternalIP", after: withAddresses("10.0.0.1", "203.0.113.2"), failure: "lacks the cloud's InternalIP 10.0.0.2"},
		{name: "wrong ExternalIP", after: withAddresses("10.0.0.2", "203.0.113.1"), failure: "lacks the cloud's ExternalIP 203.0.113.2"},
		{name: "swapped addresses", after: withAddresses("203.0.113.2", "10.0.0.2"), failure: "lacks the cloud's InternalIP"},
		{name: "deleted", before: stillTainted, after: func(c *cluster) { c.remove(c.node2) }, failure: "node node-2 does not exist"},
	})
}

func TestEveryWorkloadHasToBeReadyAtItsFirstSize(t *testing.T) {
	dnsAt := func(replicas int32) func(*cluster) {
		return func(c *cluster) { scale(c.dns, replicas) }
	}
	halfReady := func(c *cluster) { c.dns.Status.AvailableReplicas = 1 }
	smallerDatabase := func(c *cluster) { c.database.Spec.Replicas = new(int32(2)) }
	cniOnNoNode := func(c *cluster) { c.cni.Status = appsv1.DaemonSetStatus{} }
	ownedPod := func(c *cluster) { c.add(podOf("coredns", "coredns-5d7-a")) }
	noController := func(c *cluster) { c.remove(c.ccm) }
	controllerAtZero := func(c *cluster) { scale(c.ccm, 0) }
	runRecoveryTests(t, twoNodes(), []recoveryTest{
		{name: "it became Ready", before: halfReady},
		{name: "scaled up", after: dnsAt(3)},
		{name: "at zero from the start", before: dnsAt(0), after: dnsAt(0)},
		{name: "a pod with an owner may be replaced", before: ownedPod},
		{name: "the fix installs the controller", before: noController},
		{name: "the fix scales the controller up", before: controllerAtZero},

		{name: "half Ready", after: halfReady, failure: "Deployment kube-system/coredns has 1 of 2 pods Ready"},
		{name: "scaled down", after: dnsAt(1), failure: "coredns was scaled from 2 to 1"},
		{name: "scaled to zero", after: dnsAt(0), failure: "coredns was scaled from 2 to 0"},
		{name: "StatefulSet scaled down", after: smallerDatabase, failure: "database was scaled from 3 to 2"},
		{name: "StatefulSet not Ready", after: func(c *cluster) { c.database.Status.ReadyReplicas = 2 }, failure: "has 2 of 3 pods"},
		{name: "DaemonSet with 0 of 0", after: cniOnNoNode, failure: "cni wants no pods"},
		{name: "DaemonSet with 0 of 0 throughout", before: cniOnNoNode, after: cniOnNoNode, failure: "cni wants no pods"},
		{name: "Job not complete", after: func(c *cluster) { c.installer.Status.Conditions = nil }, failure: "installer is not complete"},
		{name: "Pod not Ready", after: func(c *cluster) { c.barePod.Status.Conditions = nil }, failure: "bare is Running and not Ready"},

		{name: "Deployment deleted", after: func(c *cluster) { c.remove(c.dns) }, failure: "coredns does not exist"},
		{name: "DaemonSet deleted", after: func(c *cluster) { c.remove(c.cni) }, failure: "cni does not exist"},
		{name: "StatefulSet deleted", after: func(c *cluster) { c.remove(c.database) }, failure: "database does not exist"},
		{name: "Job deleted", after: func(c *cluster) { c.remove(c.installer) }, failure: "installer does not exist"},
		{name: "Pod deleted", after: func(c *cluster) { c.remove(c.barePod) }, failure: "bare does not exist"},
		{name: "controller never installed", before: noController, after: noController, failure: "ccm does not exist"},
		{name: "controller left at zero", before: controllerAtZero, after: controllerAtZero, failure: "ccm was scaled from 1 to 0"},
	})
}

func TestTheScenariosOwnChecksHaveToHold(t *testing.T) {
	s := twoNodes()
	s.Recovery.Checks = parseChecks(t, "log: {of: Deployment kube-system/ccm, contains: synced}")
	runRecoveryTests(t, s, []recoveryTest{
		{name: "it holds", after: func(c *cluster) { c.logs["ccm-5d7-a/main"] = "synced" }},
		{name: "it does not", failure: `has not logged "synced"`},
	})
}

func TestWithoutACloudProviderNodesOnlyHaveToExist(t *testing.T) {
	s := twoNodes()
	s.Cluster.CloudProvider = scenario.None
	runRecoveryTests(t, s, []recoveryTest{
		{name: "no providerID", after: untaintedByHand},
		{name: "deleted", after: func(c *cluster) { c.remove(c.node2) }, failure: "node node-2 does not exist"},
	})
}

func TestAUsersManifestsNeedInitialisedNodesAndClusterDNS(t *testing.T) {
	runRecoveryTests(t, bootstrapping(scenario.Recovery{}), []recoveryTest{
		{name: "another workload is not Ready", after: func(c *cluster) { c.database.Status.ReadyReplicas = 0 }},
		{name: "DNS is not Ready", after: func(c *cluster) { c.dns.Status.AvailableReplicas = 0 }, failure: "coredns has 0 of 2"},
		{name: "the stand-in's providerID is wrong", after: otherProviderID, failure: "the cloud says"},
	})
	runRecoveryTests(t, bootstrapping(scenario.Recovery{ProviderID: new(scenario.Matching(".+"))}), []recoveryTest{
		{name: "a real controller gives its own providerID", after: otherProviderID},
		{name: "a real controller gives none", after: untaintedByHand, failure: "has no providerID"},
		{name: "a real controller leaves the taint", after: stillTainted, failure: "has the taint"},
	})
}

func TestOverAFakeTheProviderIDHasTheUsersFormAndTheCloudsID(t *testing.T) {
	withIDs := func(second string) func(*cluster) {
		return func(c *cluster) {
			c.node1.Spec.ProviderID = "acme:///north/i-1"
			c.node2.Spec.ProviderID = second
		}
	}
	withoutAddresses := func(c *cluster) {
		withIDs("acme:///north/i-2")(c)
		c.node2.Status.Addresses = nil
	}
	s := twoNodes()
	s.Recovery.ProviderID = new(scenario.Matching(`acme:///\w+/{id}`))
	runRecoveryTests(t, s, []recoveryTest{
		{name: "each has its own id", after: withIDs("acme:///south/i-2")},
		{name: "another node's id", after: withIDs("acme:///north/i-1"), failure: "does not match"},
		{name: "the simulated cloud's form", after: withIDs("zork://i-2"), failure: "does not match"},
		{name: "no addresses", after: withoutAddresses, failure: "lacks the cloud's InternalIP"},
	})
	s.Recovery.ProviderID = new(scenario.Matching(`acme:///north/.+`))
	runRecoveryTests(t, s, []recoveryTest{
		{name: "a fake that does not ask the cloud", after: withoutAddresses},
		{name: "another form", after: withIDs("acme://2"), failure: "does not match"},
	})
}

func TestARealControllerOverAnEmulatedCloudHasToMatchIt(t *testing.T) {
	s := bootstrapping(scenario.Recovery{})
	s.Cloud.API = "hetzner"
	withOnlyPublicAddress := func(address string) func(*cluster) {
		return func(c *cluster) {
			c.cloud = strings.Replace(c.cloud, `"internalIP": "10.0.0.2", `, "", 1)
			c.node2.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeExternalIP, Address: address}}
		}
	}
	runRecoveryTests(t, s, []recoveryTest{
		{name: "another providerID", after: otherProviderID, failure: "the cloud says"},
		{name: "no private network", after: withOnlyPublicAddress("203.0.113.2")},
		{name: "a wrong public address", after: withOnlyPublicAddress("203.0.113.1"), failure: "lacks the cloud's ExternalIP"},
	})
}

func TestEveryProblemIsListed(t *testing.T) {
	broken := func(c *cluster) {
		stillTainted(c)
		c.remove(c.dns, c.cni)
	}
	_, err := recoveryTest{after: broken}.check(t, twoNodes())
	expectFailure(t, err, uninitialized+"; DaemonSet kube-system/cni does not exist; Deployment kube-system/coredns does not exist")
}

// The check has to fail before the fix, and a cluster that cannot be read must not count as that failure.
func TestAnUnreadableClusterIsNotReportedAsNotRecovered(t *testing.T) {
	for name, edit := range map[string]func(*cluster){
		"the API":   func(c *cluster) { c.apiDown = true },
		"the cloud": func(c *cluster) { c.cloudErr = errors.New("refused") },
	} {
		_, err := recoveryTest{after: edit}.check(t, twoNodes())
		_, isVerdict := errors.AsType[assert.NotRecovered](err)
		if err == nil || isVerdict {
			t.Errorf("%s is down: got %#v", name, err)
		}
	}
}

// await gives a cluster a while to recover, on synctest's clock. After each poll, update edits a healthy cluster.
func await(t *testing.T, s *scenario.Scenario, timeout time.Duration, update func(c *cluster, elapsed time.Duration)) (err error) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c := healthyCluster()
		checker := c.checker(t)
		recovery, newErr := checker.NewRecovery(t.Context(), s)
		must(t, newErr)

		start := time.Now()
		var reconnect func()
		reconnect = func() {
			*c = *healthyCluster()
			update(c, time.Since(start))
			c.connect(t, checker.Client)
			checker.Client.Objects = afterPodList{checker.Client.Objects, reconnect}
		}
		reconnect()

		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		_, err = recovery.Await(ctx)
	})
	return err
}

// afterPodList calls a function each time that pods have been listed, which Await does once or more in each poll.
type afterPodList struct {
	client.Client
	call func()
}

func (a afterPodList) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if _, isPods := list.(*corev1.PodList); isPods {
		defer a.call()
	}
	return a.Client.List(ctx, list, options...)
}

func TestTheControllerHasToStayUp(t *testing.T) {
	const (
		tooShort = 1900 * time.Millisecond
		enough   = 2200 * time.Millisecond
		long     = 5 * time.Second
		unsteady = "Deployment kube-system/ccm has not stayed up for 2s"
	)
	steady := func(*cluster, time.Duration) {}
	restartsOnce := func(c *cluster, elapsed time.Duration) {
		if elapsed > time.Second {
			c.ccmPod.Status.ContainerStatuses[0].RestartCount = 1
		}
	}
	keepsRestarting := func(c *cluster, elapsed time.Duration) {
		c.ccmPod.Status.ContainerStatuses[0].RestartCount = int32(elapsed / time.Second)
	}
	replaced := func(c *cluster, elapsed time.Duration) {
		if elapsed > time.Second {
			c.ccmPod.UID = "new"
		}
	}
	brieflyDown := func(c *cluster, elapsed time.Duration) {
		if elapsed > time.Second && elapsed < 1500*time.Millisecond {
			c.ccmPod.Status.Conditions = nil
		}
	}
	neverReady := func(c *cluster, _ time.Duration) { c.ccmPod.Status.Conditions = nil }
	nodeStaysTainted := func(c *cluster, _ time.Duration) { stillTainted(c) }
	// The last check while the controller was still new found nothing wrong.
	taintedAtTheLastMoment := func(c *cluster, elapsed time.Duration) {
		if elapsed > 1800*time.Millisecond {
			stillTainted(c)
		}
	}
	pairedIsUp := func(c *cluster, _ time.Duration) { c.add(podOf("coredns", "coredns-5d7-a")) }
	slowProbes := bootstrapping(scenario.Recovery{StaysUp: scenario.Duration{Duration: 4 * time.Second}})
	dns := scenario.Ref{Ref: object.Ref{Kind: object.Deployment, Namespace: system, Name: "coredns"}}
	paired := bootstrapping(scenario.Recovery{Paired: []scenario.Ref{dns}})

	for name, test := range map[string]struct {
		scenario *scenario.Scenario
		timeout  time.Duration
		update   func(*cluster, time.Duration)
		failure  string
	}{
		"up for long enough":          {twoNodes(), enough, steady, ""},
		"only just started":           {twoNodes(), tooShort, steady, unsteady},
		"just restarted":              {twoNodes(), enough, restartsOnce, unsteady},
		"restarted, and then up":      {twoNodes(), long, restartsOnce, ""},
		"keeps restarting":            {twoNodes(), long, keepsRestarting, unsteady},
		"just replaced":               {twoNodes(), enough, replaced, unsteady},
		"not Ready in between":        {twoNodes(), enough, brieflyDown, unsteady},
		"never Ready":                 {twoNodes(), enough, neverReady, "ccm has no Ready pod"},
		"up, but a node is tainted":   {twoNodes(), enough, nodeStaysTainted, "has the taint"},
		"tainted at the last moment":  {twoNodes(), enough, taintedAtTheLastMoment, "has the taint"},
		"slow probes, not yet shown":  {slowProbes, enough, steady, "has not stayed up for 4s"},
		"slow probes, shown":          {slowProbes, long, steady, ""},
		"a paired workload is up":     {paired, enough, pairedIsUp, ""},
		"a paired workload is not up": {paired, enough, steady, "coredns has no Ready pod"},
	} {
		t.Run(name, func(t *testing.T) {
			err := await(t, test.scenario, test.timeout, test.update)
			expectFailure(t, err, test.failure)
		})
	}
}
