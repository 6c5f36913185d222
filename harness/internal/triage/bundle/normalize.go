package bundle

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// normalize ensures that the same cluster always gives the same bundle, and that the bundle reads back as it was written.
func normalize(s *snapshot.Snapshot) {
	s.Taken = s.Taken.UTC() // The time zone would tell where the machine is.
	sortByName(s.Nodes)
	sortByName(s.Pods)
	sortByName(s.Events)
	sortByName(s.Services)
	sortByName(s.Deployments)
	sortByName(s.ReplicaSets)
	sortByName(s.DaemonSets)
	sortByName(s.StatefulSets)
	sortByName(s.Jobs)
	for _, pod := range s.Pods {
		// Pasted text says that a pod is terminating, but not since when. JSON would write a zero time as null.
		if pod.DeletionTimestamp != nil && pod.DeletionTimestamp.IsZero() {
			pod.DeletionTimestamp = new(metav1.NewTime(cmp.Or(s.Taken, time.Unix(0, 0))))
		}
	}
}

func sortByName[T metav1.Object](objects []T) {
	slices.SortStableFunc(objects, func(a, b T) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
}
