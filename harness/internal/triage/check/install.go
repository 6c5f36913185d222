package check

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profilefile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// ForInstall hands manifests to 'repro fix', which gets them only if they pass the check on its cluster's own nodes.
func ForInstall(objects []manifest.Object) remedy.Manifests {
	return func(ctx context.Context, nodes []*corev1.Node) ([]client.Object, error) {
		own, err := profilefile.FromCluster(&snapshot.Snapshot{Nodes: nodes})
		if err != nil {
			return nil, fmt.Errorf("the manifests cannot be checked on this cluster: %w", err)
		}
		own.Name = "this cluster"
		verdict, err := Check(ctx, objects, Options{Profile: own})
		if err != nil {
			return nil, err
		}
		if first, broken := verdict.FirstError(); broken {
			return nil, fmt.Errorf("the manifests fail the check with %s at %s: %s: %s",
				first.ID, first.Position, first.Object, first.Summary)
		}
		if verdict.Status != cause.Healthy {
			return nil, fmt.Errorf("the manifests do not pass the check: %s", verdict.Summary)
		}
		var passed []client.Object
		for _, o := range objects {
			passed = append(passed, o.Raw())
		}
		return passed, nil
	}
}
