package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// gatherFacts looks at the whole cluster, before pruning.
func gatherFacts(s *snapshot.Snapshot, cluster *workloads.Cluster) report.Facts {
	facts := report.Facts{Nodes: len(s.Nodes), OtherNodes: s.Pruned["nodes"]}
	versions := map[string]bool{}
	systems := map[string]bool{}
	for _, node := range s.Nodes {
		info := node.Status.NodeInfo
		versions[info.KubeletVersion] = true
		systems[path.Join(info.OperatingSystem, info.Architecture)] = true
		if node.Annotations[snapshot.Sketch] == snapshot.Named {
			facts.Nodes--
			facts.OtherNodes++
		} else if ready.IsTainted(node) {
			facts.Tainted++
		}
	}
	delete(versions, "")
	delete(systems, "")
	facts.Versions = slices.Sorted(maps.Keys(versions))
	facts.Systems = slices.Sorted(maps.Keys(systems))
	for _, w := range cluster.Workloads {
		isController := w.Role == workloads.CloudController || w.Role == workloads.NodeManager
		image := w.MainContainer().Image
		if isController && image != "" && !slices.Contains(facts.Images, image) {
			facts.Images = append(facts.Images, image)
		}
	}
	return facts
}

// pack builds the archive. Its headers name no owner, and carry the cluster's time.
func (b *Bundle) pack(kept *snapshot.Snapshot, facts report.Facts) error {
	var evidence, verdict, page, archive bytes.Buffer
	facts.Anonymized = b.Anonymized
	if err := errors.Join(
		report.JSON(&evidence, snapshot.Bundle{APIVersion: b.APIVersion, Anonymized: b.Anonymized, Snapshot: kept}),
		report.JSON(&verdict, b.Verdict),
		report.BundleMarkdown(&page, b.Verdict, facts),
	); err != nil {
		return err
	}
	modified := time.Unix(max(0, kept.Taken.Unix()), 0)
	zipped := gzip.NewWriter(&archive)
	packed := tar.NewWriter(zipped)
	add := func(name string, content *bytes.Buffer) error {
		header := &tar.Header{Name: path.Join(snapshot.BundleFolder, name), Mode: 0o644, Size: int64(content.Len()), ModTime: modified}
		if err := packed.WriteHeader(header); err != nil {
			return err
		}
		_, err := content.WriteTo(packed)
		return err
	}
	err := errors.Join(
		add(snapshot.BundleEvidence, &evidence),
		add(snapshot.BundleVerdict, &verdict),
		add(snapshot.BundleReport, &page),
		packed.Close(),
		zipped.Close(),
	)
	b.archive = archive.Bytes()
	b.Bytes = archive.Len()
	return err
}
