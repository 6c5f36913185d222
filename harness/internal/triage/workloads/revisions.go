package workloads

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Revisions lists a workload's templates as far as they are known, the newest first.
func (c *Cluster) Revisions(w *Workload) []snapshot.Revision {
	revisions := slices.Clone(c.Histories[w.Ref].Revisions)
	for _, set := range w.ReplicaSets {
		number, err := strconv.ParseInt(set.Annotations[revisionAnnotation], 10, 64)
		if err != nil || set.Annotations[snapshot.Sketch] != "" {
			continue
		}
		template := set.Spec.Template.DeepCopy()
		delete(template.Labels, hashLabel)
		revision := snapshot.Revision{Number: number, Name: set.Name, Created: set.CreationTimestamp.Time, Template: *template}
		revisions = append(revisions, revision)
	}
	revisions = slices.DeleteFunc(revisions, func(r snapshot.Revision) bool { return len(r.Template.Spec.Containers) == 0 })
	slices.SortFunc(revisions, func(a, b snapshot.Revision) int { return cmp.Compare(b.Number, a.Number) })
	return revisions
}
