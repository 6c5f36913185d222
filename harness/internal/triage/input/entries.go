package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// container reads a folder or an archive. Beside a cluster's objects, stray text is not evidence.
func (r *reader) container(read func() error) error {
	lines, held, nodes, entries, bundles := r.lines, r.held, r.lists[object.Node], r.entries, len(r.bundles)
	r.lines, r.held = nil, nil
	err := read()
	if err == nil {
		err = r.release(r.held, r.bundleFolders[bundles:])
	}
	if r.lists[object.Node] > nodes || len(r.bundles) > bundles {
		r.lines = nil
	}
	r.lines, r.held = append(lines, r.lines...), held
	if err == nil && r.entries == entries {
		return errEmpty
	}
	return err
}

// entry reads one file of many.
func (r *reader) entry(name string, info fs.FileInfo, open func() (io.ReadCloser, error)) error {
	if r.entries++; r.entries > r.limits.entries {
		return r.limits.errEntries
	}
	if err := r.vet(name, info.Mode()); err != nil {
		return err
	}
	if r.declared += info.Size(); r.declared > r.limits.allSize {
		return r.limits.errFileSize
	}
	base := path.Base(name)
	if !info.Mode().IsRegular() || strings.HasPrefix(base, "._") || base == ".DS_Store" || !r.wantsLogsOf(podOfLog(name)) {
		return r.ctx.Err()
	}
	read := r.stream
	if isConclusion(base) {
		read = r.hold
	}
	bundles, bundlesMet := len(r.bundles), r.bundlesMet
	if base == snapshot.BundleEvidence && inBundleFolder(name) {
		r.bundlesMet++
	}
	file, err := open()
	if err == nil {
		err = read(name, file)
		_ = file.Close() // It was only read.
	}
	if r.bundlesMet > bundlesMet && !endsRead(err) {
		if err != nil {
			return refusal{fmt.Errorf("%s: %w", name, truncated(err))}
		} else if len(r.bundles) == bundles {
			return damagedBundle(errors.New("its " + snapshot.BundleEvidence + " names no version"))
		}
	}
	return r.excuse(name, err)
}

func endsRead(err error) bool {
	_, pastLimit := errors.AsType[limitError](err)
	_, refused := errors.AsType[refusal](err)
	return pastLimit || refused
}

// excuse notes that one file of many is damaged, since the others are still of use.
func (r *reader) excuse(name string, err error) error {
	if endsRead(err) {
		return err
	}
	if _, pod := podOfLog(name); err != nil && (pod == "" || !errors.Is(err, errEmpty)) {
		r.unseen(fmt.Sprintf("%s: %v", name, err))
		kind, _, _ := strings.Cut(path.Base(name), ".")
		r.damaged = r.damaged || slices.Contains([]string{"pods", "deployments", "daemonsets"}, kind)
		r.partial = r.partial || kind == "nodes"
	}
	return r.ctx.Err()
}

// podOfLog reads a dump's NAMESPACE/POD/logs.txt.
func podOfLog(name string) (namespace, pod string) {
	parts := strings.Split(name, "/")
	if n := len(parts); n >= 3 && parts[n-1] == "logs.txt" {
		return parts[n-3], parts[n-2]
	}
	return "", ""
}
