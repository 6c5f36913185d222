package frommanifests_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const secret = "k9Xq2mWv7Lp4Zr8T"

// ccmWith is a CCM whose variables come from a ConfigMap, a Secret, a placeholder and its pod.
func ccmWith(args string) string {
	return fmt.Sprintf(`
{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {level: "2", NAME: north}}
---
{apiVersion: v1, kind: Secret, metadata: {name: cloud}, stringData: {token: %s}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: acme-ccm}
spec:
  template:
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers:
      - name: main
        image: example.test/ccm:v1
        command: [ccm]
        args: [%s]
        envFrom: [{prefix: CLUSTER_, configMapRef: {name: tuning}}]
        env:
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: tuning, key: level}}}
        - {name: SYNCS, valueFrom: {configMapKeyRef: {name: absent, key: syncs}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: cloud, key: token}}}
        - {name: ADDRESS, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
`, secret, args)
}

func mustDerive(t *testing.T, text string) *scenario.Scenario {
	t.Helper()
	s, err := derive(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestARefusedValueReachesTheStandIn(t *testing.T) {
	for arg, want := range map[string][]string{
		"--leader-elect-resource-lock=configmapsleases": {"leader-elect-resource-lock=*"},
		"--leader-elect-resource-lock=leases":           nil,
		"--feature-gates=Own=yes":                       {"feature-gates=*"},
		"-leader-elect=false, -cluster-name=a":          {"bad-syntax"},
		"--controllers=cloud-node, route":               {"bad-syntax"},
		"--cluster-name a":                              {"bad-syntax"},
		"--v=2 --cluster-name=a":                        {"v=*"},
	} {
		s := mustDerive(t, ccmWith("--cloud-provider=acme, "+arg))
		if !slices.Equal(s.Images[0].Rejects, want) || len(s.UserManifests.Adjusted) > 0 {
			t.Errorf("%s: it rejects %q, want %q, and lists %q", arg, s.Images[0].Rejects, want, s.UserManifests.Adjusted)
		}
	}
}

func TestExactlyTheArgumentsThatChangeAreListed(t *testing.T) {
	const named = "--cloud-provider=acme, "
	for args, want := range map[string][]string{
		"":                            {"makes one up: --cloud-provider=example"},
		"--cloud-provider=Acme-Cloud": {"takes --cloud-provider=Acme-Cloud as --cloud-provider=acmecloud"},

		named + "--v=$(LEVEL), --cluster-name=$(CLUSTER_NAME)":                 nil,
		named + "--concurrent-service-syncs=$(SYNCS)":                          {"an unset variable: --concurrent-service-syncs"},
		named + "--bind-address=$(ADDRESS)":                                    {"the address of one node: --bind-address"},
		named + "--api-token, $(TOKEN), --region=north":                        {"could know: --api-token", "could know: --region"},
		named + "$(TOKEN)":                                                     {"drops a word that is no flag: REDACTED"},
		named + "--leader-elect=false, --leader-elect-resource-lock=endpoints": {"drops --leader-elect-resource-lock=endpoints"},
	} {
		listed := mustDerive(t, ccmWith(args)).UserManifests.Adjusted
		if !slices.EqualFunc(listed, want, strings.HasSuffix) {
			t.Errorf("%s\n got %q\nwant %q", args, listed, want)
		}
	}
}

func TestTheArgumentsOfOtherStandInsAreListed(t *testing.T) {
	const nodeManager = `---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: cloud-node-manager}
spec:
  template:
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers:
      - {name: cloud-node-manager, image: "example.test/cloud-node-manager:v1"}
      - {name: proxy, image: "example.test/proxy:v1", args: [--listen=a, --upstream, b]}
`
	listed := strings.Join(mustDerive(t, ccmWith("--cloud-provider=acme")+nodeManager).UserManifests.Adjusted, "\n")
	for _, want := range []string{
		"is also given --controllers=cloud-node --leader-elect=false --secure-port=0",
		"container proxy: the stand-in ignores all of its arguments, with the flags --listen, --upstream",
	} {
		if !strings.Contains(listed, want) {
			t.Errorf("%q is not in:\n%s", want, listed)
		}
	}
}
