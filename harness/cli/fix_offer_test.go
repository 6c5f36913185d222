package cli_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func TestNoCommandOffersAFixOfAStaticPod(t *testing.T) {
	env := newFixEnv(t)
	env.api.Edit(fixedPod, func(o client.Object) { o.SetAnnotations(map[string]string{corev1.MirrorPodAnnotationKey: "hash"}) })
	env.api.Edit(object.Ref{Kind: object.Node, Name: "node-1"}, func(o client.Object) {
		taint := corev1.Taint{Key: "node.cloudprovider.kubernetes.io/uninitialized", Value: "true", Effect: corev1.TaintEffectNoSchedule}
		o.(*corev1.Node).Spec = corev1.NodeSpec{Taints: []corev1.Taint{taint}}
	})
	run := func(args ...string) string {
		p := env.repro(args...)
		env.check(p.Start())
		p.wait("its file on the node")
		return p.stdout.String()
	}
	for _, command := range []string{"diagnose", "diagnose -o markdown", "diagnose -o html", "wait --timeout 1s", "fix"} {
		if printed := run(strings.Fields(command)...); strings.Contains(printed, "repro fix") || strings.Contains(printed, "--provider") {
			t.Errorf("%s prints:\n%s", command, printed)
		}
	}
	var captured struct{ Verdict cause.Verdict }
	env.check(json.Unmarshal([]byte(run("capture", "-o", "json", "--file", filepath.Join(env.folder, "b.tar.gz"))), &captured))
	if fix := captured.Verdict.Causes[0].Fixes[0]; fix.ID != cause.Manual {
		t.Errorf("a bundle's report has %+v", fix)
	}
}
