package redact_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTheEnvironmentIsRedactedUnlessItIsNeeded(t *testing.T) {
	hidden, spaced := fake("e", 9), "two "+fake("w", 5)
	s := &snapshot.Snapshot{
		Pods: []*corev1.Pod{{Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Command: []string{"ccm", "--password"},
			Args:    []string{spaced, "--controllers=$(LIST)", "--v", "$(V)", "--token=$(A)", "--cluster-name=$(NAME)"},
			Env: []corev1.EnvVar{
				{Name: "OFF", Value: "-cloud-node"}, {Name: "LIST", Value: "*,$(OFF)"}, {Name: "V", Value: "4"},
				{Name: "A", Value: hidden}, {Name: "NAME", Value: "production"}, {Name: "LOG_LEVEL", Value: "verbose"},
			},
		}}}}},
		Lines: []string{"verbose production " + hidden + " " + spaced},
	}
	before := asJSON(t, s)
	redact.For(s)
	if asJSON(t, s) != before {
		t.Error("For changed the snapshot")
	}
	tally := redact.Snapshot(s)
	c := s.Pods[0].Spec.Containers[0]
	var values []string
	for _, variable := range c.Env {
		values = append(values, variable.Value)
	}
	expectLines(t, values, "-cloud-node", "*,$(OFF)", "4", "REDACTED", "REDACTED", "REDACTED")
	expectLines(t, c.Args, "REDACTED", "--controllers=$(LIST)", "--v", "$(V)", "--token=$(A)", "--cluster-name=$(NAME)")
	expectLines(t, s.Lines, "verbose production REDACTED REDACTED")
	expectLines(t, []string{asJSON(t, tally)}, `{"copies of secret values":2,"credential-like flag values":1,"environment values":3}`)
}

func TestValuesAreRedactedInEveryForm(t *testing.T) {
	password, inFile, long := "p@ss/"+fake("p", 6), fake("f", 9), fake("l", 60)
	s := &snapshot.Snapshot{
		Values: []snapshot.Value{
			{Kind: object.Secret, Key: "a", Text: password + "\n"}, {Kind: object.Secret, Key: "b", Text: long},
			{Kind: object.Secret, Key: "cloud.conf", Text: "[Global]\nregion = north-1\npassword = " + inFile},
			{Kind: object.Secret, Key: "url", Text: "https://id.corp.test:5000/v3"}, {Kind: object.Secret, Key: "user", Text: "admin"},
			{Kind: object.ConfigMap, Key: "zone", Text: "north-1"},
		},
		Lines: []string{
			password, url.QueryEscape(password), encode(password), encode("me:" + password + " and more"), inFile,
			`Get "https://id.corp.test:5000/v3" as admin in north-1`, "cut at " + long[:30],
		},
	}
	redact.Snapshot(s)
	expectLines(t, s.Lines, "REDACTED", "REDACTED", "REDACTED", "REDACTED", "REDACTED",
		`Get "https://REDACTED:5000/v3" as admin in north-1`, "cut at REDACTED")
	if s.Values != nil {
		t.Error("the values are still there")
	}
}

func TestRandomValuesAreRedactedWhateverTheirNames(t *testing.T) {
	a, b, c := fake("a", 22), fake("b", 22), strings.Repeat("0f3c", 8)
	s := &snapshot.Snapshot{
		Pods: []*corev1.Pod{{Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Args: []string{"--ak=" + fake("k", 22), "--sk", fake("s", 22), "--robot=" + fake("r", 22)},
			Env:  []corev1.EnvVar{{Name: "METAL_AUTH_HMAC", Value: a}, {Name: "CLOUD_CONFIG_B64", Value: b}, {Name: "X", Value: c}},
		}}}}},
		Lines: []string{"a " + a, "b " + b, "c " + c},
	}
	redact.Snapshot(s)
	expectLines(t, s.Pods[0].Spec.Containers[0].Args, "--ak=REDACTED", "--sk", "REDACTED", "--robot=REDACTED")
	expectLines(t, s.Lines, "a REDACTED", "b REDACTED", "c REDACTED")
}

func TestDescribedDataIsRedacted(t *testing.T) {
	for _, form := range []string{
		"Name: cloud|Data|====|conf:|----|§|empty:|----|zone:|----|§|BinaryData|====|Events:  <none>|zone north-1",
		"Data|====|conf:|----|§|E0102 03:04:05.1 1 main.go:1] north-1 is down", "Data|====|conf:|----|§",
		"Type:  Opaque|Data|====|ca.crt:  1107 bytes|zone:    ¶|Error: it is refused",
	} {
		described := strings.NewReplacer("§", "[Global]|project "+fake("d", 9), "¶", "north-1").Replace(form)
		want := strings.NewReplacer("§", redact.Marker, "¶", redact.Marker).Replace(form)
		s := &snapshot.Snapshot{Lines: strings.Split(described, "|")}
		for range 2 {
			redact.Snapshot(s)
			expectLines(t, s.Lines, strings.Split(want, "|")...)
		}
	}
}

func TestAliasesForOtherSpellings(t *testing.T) {
	s := &snapshot.Snapshot{
		Nodes: []*corev1.Node{
			{
				ObjectMeta: metav1.ObjectMeta{Name: "db-7"},
				Status:     corev1.NodeStatus{Addresses: []corev1.NodeAddress{{Address: "203.0.113.9"}}},
			},
			{ObjectMeta: metav1.ObjectMeta{Name: "ubuntu"}},
		},
		Lines: []string{
			"203-0-113-9 lb-1-203-0-113-9 203-0-113-90 2026-12-25-1", "DB-7 Db-7 UBUNTU on Ubuntu",
			`https%3A%2F%2Fvc01.acme.zone%2Fdb-7%20203.0.113.9 %252Fvc01.acme.zone \u003cVC01.ACME.ZONE`,
		},
	}
	redact.Anonymize(s)
	expectLines(t, s.Lines, "198-18-0-1 lb-1-198-18-0-1 203-0-113-90 2026-12-25-1", "anon-node-1 anon-node-1 anon-node-2 on Ubuntu",
		`https%3A%2F%2Fdomain-1.example%2Fanon-node-1%20198.18.0.1 %252Fdomain-1.example \u003cdomain-1.example`)
}

func TestAPatchSaysThatItLostSomething(t *testing.T) {
	var r redact.Redactor
	patch, changed := r.Patch([]byte(`{"args":["--token","` + fake("p", 8) + `","--v=2"],"n":null}`))
	if want := `{"args":["--token","REDACTED","--v=2"],"n":null}`; !changed || string(patch) != want {
		t.Errorf("got %s, %t", patch, changed)
	}
	if _, changed := r.Patch(patch); changed {
		t.Error("a patch without credentials was changed")
	}
}

func TestAliases(t *testing.T) {
	node := func(name, id string) *corev1.Node {
		return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.NodeSpec{ProviderID: id}}
	}
	kept := []string{
		"node-role.kubernetes.io/master node.cilium.io/agent-not-ready leases.coordination.k8s.io metadata.name " +
			"cloud.conf the master of 42",
		"10.96.0.10:53 10.43.0.1:443 127.0.0.1 0.0.0.0 [::1]:80 169.254.169.254 10.0.0.0/8 kubernetes.default.svc.cluster.local a.b.svc",
		"03:04:05.000001 k8s.io/client-go@v0.30.1/rest/request.go:12 github.com/spf13/cobra.(*Command).Execute " +
			"v1.2.3.4 registry.k8s.io/pause:3.9",
	}
	s := &snapshot.Snapshot{
		Nodes: []*corev1.Node{node("db7.acme.corp", "aws:///eu-west-1a/i-0abc1234def"), node("master", "hcloud://42")},
		Lines: slices.Concat(kept, []string{
			"etcd-db7.acme.corp on db7, not db70; i-0abc1234def", `node "master" is hcloud://42`, "error syncing 'web-3': web-3.",
			"192.168.4.7:6443 in 192.168.4.0/24, 203.0.113.9, ip-192-168-4-7 and [2a01:4f8:1:2::7]:443 in 2a01:4f8:1:2::/64",
			`image "hub.acme.com:5000/ccm:v1", https://api.acme.cloud/v1, lookup id.acme.zone, hub.acme.com.kube-system.svc.cluster.local`,
		}),
	}
	redact.Anonymize(s)
	expectLines(t, s.Lines, slices.Concat(kept, []string{
		"etcd-anon-node-1 on anon-node-1, not db70; i-00000000000000003",
		`node "anon-node-2" is hcloud://90000002`,
		"error syncing 'anon-node-3': anon-node-3.",
		"10.100.4.7:6443 in 10.100.4.0/24, 198.18.0.3, ip-10-100-4-7 and [2001:db8:2::4]:443 in 2001:db8:2::/64",
		`image "domain-1.example:5000/ccm:v1", https://cloud-2.example/v1, lookup domain-3.example, ` +
			`domain-1.example.kube-system.svc.cluster.local`,
	})...)
	expectLines(t, []string{s.Nodes[0].Spec.ProviderID, s.Nodes[1].Name}, "aws:///eu-west-1a/i-00000000000000003", "anon-node-2")
}

func TestAliasesForAccounts(t *testing.T) {
	const kept = `service account "cloud-thing" of the project is missing, golang.org/x/net@v0.1.0, golang.org:5000`
	s := &snapshot.Snapshot{
		Pods: []*corev1.Pod{{Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Args: []string{"--project", "acme-prod"}, Env: []corev1.EnvVar{{Name: "OS_TENANT_ID", Value: "t4711x"}},
		}}}}},
		Lines: []string{"acme-prod t4711x arn:aws:iam::123456789012:root Jane.Doe@acme.zone jane.doe%40acme.zone", kept},
	}
	accounts := redact.Accounts(s)
	redact.Snapshot(s)
	redact.Anonymize(s, accounts...)
	const want = "anon-id-2 anon-id-3 arn:aws:iam::900000000001:root anon-user-1@domain-1.example anon-user-1%40domain-1.example"
	expectLines(t, s.Lines, want, kept)
}

func TestAnAzureClientGetsAnAlias(t *testing.T) {
	const client = "3f2504e0-4f89-11d3-9a0c-0305e82c3301"
	s := &snapshot.Snapshot{Lines: []string{"The client '" + client + "' does not have authorization"}}
	redact.Anonymize(s, redact.Accounts(s)...)
	if strings.Contains(s.Lines[0], client) {
		t.Errorf("got %q", s.Lines[0])
	}
}

func TestThePartsOfACredentialAreTraced(t *testing.T) {
	token := fake("t", 40)
	s := &snapshot.Snapshot{
		Nodes: []*corev1.Node{{Spec: corev1.NodeSpec{ProviderID: "zork://" + fake("i", 24)}}},
		Values: []snapshot.Value{
			{Kind: snapshot.Env, Key: "PROXY", Text: "http://svc77x:winter#x@proxy:3128"},
			{Kind: snapshot.Env, Key: "TOKEN", Text: token}, {Kind: snapshot.Env, Key: "PASSWORD", Text: "6443"},
		},
		Lines: []string{"svc77x near winter", "ends in " + token[28:], "got 6443 from 10.0.0.1:6443", "no " + fake("i", 24)},
	}
	redact.Snapshot(s)
	expectLines(t, s.Lines, "REDACTED near REDACTED", "ends in REDACTED", "got REDACTED from 10.0.0.1:6443", "no "+fake("i", 24))
}
