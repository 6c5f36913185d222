package remedy_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// anotherCCM adds a Deployment that has just been created.
func anotherCCM(namespace, provider string, replicas int32) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		d := deployment(fmt.Sprintf(`
hostNetwork: true
tolerations: [{operator: Exists}]
containers: [{name: ccm, image: "example.test/ccm:v1", args: [--cloud-provider=%s]}]`, provider))
		d.ObjectMeta = metav1.ObjectMeta{Namespace: namespace, Name: "other-cloud-controller-manager"}
		d.CreationTimestamp.Time = s.Taken
		d.Spec.Replicas = &replicas
		s.Add(d)
	}
}

func withNodeSpec(spec corev1.NodeSpec, isControlPlane bool) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		s.Nodes[0].Spec = spec
		if !isControlPlane {
			s.Nodes[0].Labels = nil
		}
	}
}

func TestALookalikeGetsNoRights(t *testing.T) {
	served := corev1.NodeSpec{ProviderID: "example://1"}
	for name, test := range map[string]struct {
		namespace string
		cluster   func(*snapshot.Snapshot)
		doubt     string
	}{
		"beside the CCM":               {"shop", anotherCCM("kube-system", "example", 1), "also has Deployment kube-system/other-cloud"},
		"beside a CCM elsewhere":       {"shop", anotherCCM("cloud", "example", 1), "also has Deployment cloud/other-cloud"},
		"under a hosted control plane": {"shop", withNodeSpec(served, false), "may have a CCM of its own"},
		"on k3s":                       {"shop", withNodeSpec(corev1.NodeSpec{ProviderID: "k3s://1"}, true), "may have a CCM of its own"},
		"where no CCM is used":         {"shop", withNodeSpec(corev1.NodeSpec{}, true), "no node has the cloud's taint"},

		"the only one":                      {"cloud", func(*snapshot.Snapshot) {}, ""},
		"the only one, on served nodes":     {"cloud", withNodeSpec(served, true), ""},
		"beside one that is stopped":        {"cloud", anotherCCM("kube-system", "example", 0), ""},
		"beside RKE2's, while nodes wait":   {"cloud", anotherCCM("kube-system", "rke2", 1), ""},
		"in kube-system, beside a tenant's": {"kube-system", anotherCCM("shop", "example", 1), ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := fixtures.Load(t, "rbac-denied.1", "kube-system", test.namespace)
			test.cluster(s)
			causes := diagnose.Run(s).Causes
			found := lists.Find(causes, func(c cause.Cause) bool { return c.ID == diagnose.RBACDenied })
			_, err := must(remedy.Make(t.Context(), clusterOf(s), found, remedy.Inputs{})).Choose(cause.GrantPermissions)
			printed := vettedText(t, s, []cause.Cause{found})
			if isOffered := strings.Contains(printed, "repro fix"); isOffered != (test.doubt == "") {
				t.Errorf("a diagnosis prints\n%s", printed)
			}
			if test.doubt == "" {
				must(0, err)
				return
			}
			expectError(t, err, test.doubt)
			if evidence := fmt.Sprint(found.Evidence); !strings.Contains(evidence, test.doubt) {
				t.Errorf("the evidence is %s", evidence)
			}
		})
	}
}

func TestALookalikeGetsNoCredentialsAndNoLaxerNamespace(t *testing.T) {
	for recording, id := range map[string]cause.FixID{
		"admission-rejected.1":     cause.SetPodSecurity,
		"cloud-config-invalid.1":   cause.ReplaceConfig,
		"config-object-missing.1":  cause.SupplyConfig,
		"harvester-cloud-config.1": cause.SupplyFile,
	} {
		t.Run(recording, func(t *testing.T) {
			s := fixtures.Load(t, recording, "kube-system", "shop")
			choose := func() error {
				found, _ := diagnose.Run(s).FirstError()
				_, err := must(remedy.Make(t.Context(), clusterOf(s), found, remedy.Inputs{CloudConfig: []byte("secret")})).Choose(id)
				return err
			}
			must(0, choose())
			anotherCCM("kube-system", "example", 1)(s)
			expectError(t, choose(), "may not be this cluster's CCM")
		})
	}
}

func TestAGrantNamesAllWhoGainByIt(t *testing.T) {
	s := fixtures.Load(t, "rbac-denied.1")
	sharing := deployment("{serviceAccountName: cloud-controller-manager, containers: [{name: c}]}")
	sharing.Name = "dashboard"
	sharing.Spec.Template.Labels = nil
	s.Add(sharing)
	found, _ := diagnose.Run(s).FirstError()
	image := object.PodSpec(s.Find(found.Object).(*appsv1.Deployment)).Containers[0].Image
	want := "widens the rights of Deployment kube-system/cloud-controller-manager (image " + image + "), " +
		"of Deployment kube-system/dashboard, and of anyone who may create a pod in kube-system"
	if got := found.Fixes[0].Risk; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
