package diagnose_test

import (
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

const webhookIsDown = `Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: ` +
	`Post "https://check.policy.svc:443/nodes": `

func TestAdmissionControlIsNotTheCloud(t *testing.T) {
	const denied = `admission webhook "check.example.com" denied the request: `
	const policy = `nodes "node-1" is forbidden: ValidatingAdmissionPolicy 'keep-taints' with binding 'all' denied request: `
	for inner, words := range map[string][]string{
		webhookIsDown + "dial tcp 192.0.2.7:443: connect: connection refused": {"webhook check.example.com", "deadlock"},
		webhookIsDown + "dial tcp: lookup check.policy.svc: i/o timeout":      {"webhook check.example.com", "deadlock"},
		webhookIsDown + "x509: certificate signed by unknown authority":       {"webhook check.example.com"},
		denied + "access denied":                     {"webhook check.example.com", "!deadlock"},
		denied + `invalid providerID "k3s://node-1"`: {"webhook check.example.com", "!kubectl delete"},
		policy + "403 Forbidden":                     {"policy keep-taints", "get validatingadmissionpolicies"},
	} {
		line := klogE + "error syncing 'node-1': " + inner + ", requeuing"
		v := diagnose.Run(runningWithLog(t, line))
		expect(t, v, "broken: node-initialization-failing")
		says(t, v, words...)
		v = diagnose.Run(pasted(line))
		expect(t, v, "broken: node-initialization-failing")
		says(t, v, words...)
	}
}

func TestAWebhookOnServicesIsOnlyQuoted(t *testing.T) {
	v := diagnose.Run(runningWithLog(t, klogE+"error processing service default/web (will retry): "+webhookIsDown+"i/o timeout"))
	expect(t, v, "converging")
	says(t, v, "check.example.com")
}

func TestAProviderIDThatMayBeRightCostsNoNode(t *testing.T) {
	const otherRegion = `ProviderID "openstack://north/1" didn't match supported region "south"`
	for _, inner := range []string{
		otherRegion,
		`invalid providerID, expected format providerID "nimbus://north/1"`,
		`malformed providerID: it should look like providerID: "nimbus://1"`,
		`invalid providerID, the form: providerID "nimbus://<id>"`,
	} {
		says(t, diagnose.Run(pasted(syncing+inner)), "provider-id-invalid", `"likely"`, "!kubectl delete")
	}
	says(t, diagnose.Run(pasted(syncing+`unexpected providerID "other://1"`)), "kubectl delete node")

	s := runningWithLog(t, syncing+otherRegion)
	s.Nodes[0].Spec.ProviderID = "openstack://north/1"
	says(t, diagnose.Run(s), "provider-id-invalid", `"likely"`, "!kubectl delete")
}

func TestAProviderIDThatNoNodeHoldsIsNoCause(t *testing.T) {
	s := runningWithLog(t, `error syncing 'gone-1': invalid providerID "k3s://gone-1", requeuing`)
	v := diagnose.Run(s)
	expect(t, v, "converging")
	says(t, v, "k3s://gone-1", "!kubectl delete")

	s.Whole = false
	s.Nodes = s.Nodes[:1]
	says(t, diagnose.Run(s), "provider-id-invalid", `"likely"`, "!kubectl delete")

	second := s.Nodes[0].DeepCopy()
	second.Name = "node-2"
	s.Nodes = append(s.Nodes, second)
	says(t, diagnose.Run(s), "k3s://gone-1", "!it rejects", "!kubectl delete")

	s = runningWithLog(t, syncing+`invalid providerID "k3s://node-1"`)
	s.Nodes[0].Spec.ProviderID = "nimbus://1"
	says(t, diagnose.Run(s), "!provider-id-invalid", "!kubectl delete")
}

func TestAnAccountThatMayNotReadNodesNeedsItsBinding(t *testing.T) {
	refused := func(resource string) string {
		return klogE + resource + ` is forbidden: User "system:serviceaccount:kube-system:cloud-controller-manager" ` +
			`cannot list resource "` + resource + `" in API group "" at the cluster scope`
	}
	says(t, diagnose.Run(pasted(refused("nodes"), refused("services"))), "Bind the provider's role", "!kubectl create")
	says(t, diagnose.Run(pasted(refused("services"), refused("nodes"))), "Bind the provider's role", "!kubectl create")
	says(t, diagnose.Run(pasted(refused("services"))), "kubectl create clusterrole ",
		"--serviceaccount=kube-system:cloud-controller-manager", "!--user")
}

func TestACommandHasCapitalsForWhatALogDoesNotShow(t *testing.T) {
	line := klogE + "error syncing 'node-1': the zork is out of tune, requeuing"
	says(t, diagnose.Run(pasted(line)), "kubectl logs -n NAMESPACE KIND/NAME ")
}
