package fromsnapshot_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/fromsnapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

// Each side is the same recording, with some of its words replaced.
func TestCompareErrors(t *testing.T) {
	const (
		refusal = "signing in: POST http://api.cloud.test:7480/v1/sessions: 401 Unauthorized: the token is not valid"
		network = "hcloud/newCloud: Network my-net not found"
		account = "serviceaccount:kube-system:"
		file    = "failed: /etc/kubernetes/cloud-config"
	)
	for _, c := range []struct {
		name, recording     string
		inCluster, inReplay []string
		differ              bool
	}{
		{name: "another error", recording: "cloud-config-invalid.1", inCluster: []string{refusal, network}, differ: true},
		{name: "the same error", recording: "cloud-config-invalid.1"},
		{name: "a node in a log", recording: "instance-ambiguous.1", inCluster: []string{"node-1", "prod-a"}},
		{name: "a node in an event", recording: "node-ip-missing.1", inCluster: []string{"node-1", "prod-a"}},
		{name: "an address", recording: "node-ip-mismatch.1", inCluster: []string{"192.0.2.50", "198.51.100.7"}},
		{name: "the replay's account", recording: "rbac-denied.1", inReplay: []string{account, account + "replay-"}},
		{
			name:      "the replay's folder",
			recording: "harvester-cloud-config.1",
			inReplay:  []string{file, "failed: /var/lib/ccm-replay/etc/kubernetes/cloud-config"},
		},
		{name: "no error at all", recording: "insufficient-resources.1", inCluster: []string{"node-1", "prod-a", "4096", "512"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			derived, err := fromsnapshot.Derive(fixtures.Load(t, c.recording, c.inCluster...))
			if err != nil {
				t.Fatal(err)
			}
			found, _ := diagnose.Run(fixtures.Load(t, c.recording, c.inReplay...)).FirstError()
			original, replayed, differ := derived.CompareErrors(found)
			if differ != c.differ || found.ID != derived.Cause.ID {
				t.Errorf("%s: %q and %q differ: %t", found.ID, original, replayed, differ)
			}
			if differ && (original != network || replayed != refusal) {
				t.Errorf("it quotes %q and %q", original, replayed)
			}
		})
	}
}

func TestTheAdviceIsOneThatWouldBeTaken(t *testing.T) {
	for recording, want := range map[string]string{
		"cloud-rate-limited.1": "replay with --image NAME=SOURCE and --cloud.",
		"unknown-flag.1":       "replay with --image NAME=SOURCE and --cloud or --keep.",
		"instance-ambiguous.1": "repro run --manifests PATH --image NAME=SOURCE",
	} {
		derived, err := fromsnapshot.Derive(fixtures.Load(t, recording))
		if err != nil || !strings.HasSuffix(derived.Advice(), want) {
			t.Errorf("%s: got %q and %v", recording, derived.Advice(), err)
		}
	}
}
