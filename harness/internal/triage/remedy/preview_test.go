package remedy_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const previewSpec = `
hostNetwork: true
containers:
- {name: ccm, image: "registry.test:5000/ccm:v1.2.3", args: [--cloud-provider=zork], ports: [{containerPort: 10258, hostPort: 10258}]}
volumes: [{name: config, hostPath: {path: /etc/cloud}}]`

var addedLine = regexp.MustCompile(`(?m)^\+ +(.*)$`)

// addedLines returns the lines that the preview of a fix adds.
func addedLines(t *testing.T, s *snapshot.Snapshot, id cause.FixID) string {
	causes := []cause.Cause{{Object: ccm, Detail: cause.Detail{Container: "ccm", HostPath: "/etc/cloud"}, Fixes: []cause.Fix{{ID: id}}}}
	remedy.Preview(t.Context(), s, causes)
	var lines []string
	for _, match := range addedLine.FindAllStringSubmatch(causes[0].Fixes[0].Diff, -1) {
		lines = append(lines, match[1])
	}
	return strings.Join(lines, " ")
}

func TestPreviewHasPlaceholdersForWhatItCannotKnow(t *testing.T) {
	var s snapshot.Snapshot
	s.Add(deployment(previewSpec))
	for id, want := range map[cause.FixID]string{
		cause.UseNodeDNS:      "dnsPolicy: Default",
		cause.SupplyFile:      "- name: config secret: secretName: ccm-config",
		cause.RepointMount:    "path: /<PATH>",
		cause.SetImage:        "image: <IMAGE>",
		cause.SetProvider:     "- --cloud-provider=<NAME>",
		cause.UseListedTag:    "image: registry.test:5000/ccm:<LISTED-TAG>",
		cause.PinOlderVersion: "image: registry.test:5000/ccm:<OLDER-TAG>",
		cause.DropFlag:        "",
		cause.SupplyConfig:    "",
		cause.Manual:          "",
	} {
		if got := addedLines(t, &s, id); got != want {
			t.Errorf("%s adds %q, want %q", id, got, want)
		}
	}
	if !reflect.DeepEqual(s.Deployments[0], deployment(previewSpec)) {
		t.Errorf("the snapshot was changed: %v", s.Deployments[0])
	}
}

func TestPreviewUnblocksTheRolloutAsTheFixWould(t *testing.T) {
	var s snapshot.Snapshot
	s.Add(deployment(previewSpec))
	s.Add(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Labels: map[string]string{"app": "ccm"}},
		Spec:       corev1.PodSpec{NodeName: "node-1"},
	})
	if got := addedLines(t, &s, cause.UseNodeDNS); !strings.Contains(got, "maxUnavailable: 1") {
		t.Errorf("the new pod would wait for the old one's port: %q", got)
	}
}

func TestPreviewNeedsTheWholeWorkload(t *testing.T) {
	sketched := deployment(previewSpec)
	sketched.Annotations = map[string]string{snapshot.Sketch: snapshot.Described}
	var absent, pasted, noContainers snapshot.Snapshot
	pasted.Add(sketched)
	noContainers.Add(deployment("{}"))
	for name, s := range map[string]*snapshot.Snapshot{"absent": &absent, "pasted": &pasted, "no containers": &noContainers} {
		if got := addedLines(t, s, cause.UseNodeDNS); got != "" {
			t.Errorf("%s: it adds %q", name, got)
		}
	}
}
