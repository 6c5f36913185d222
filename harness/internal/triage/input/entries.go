package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// container reads a folder or an archive. If it holds a cluster's nodes or a bundle, its loose text is not evidence.
func (r *reader) container(read func() error) error {
	outerLines := r.lines
	outerPostponed := r.postponed
	nodeListsBefore := r.lists[object.Node]
	entriesBefore := r.entries
	bundlesBefore := len(r.bundles)
	r.lines = nil
	r.postponed = nil

	err := read()
	if err == nil {
		err = r.readPostponed(r.postponed, r.bundleFolders[bundlesBefore:])
	}

	if r.lists[object.Node] > nodeListsBefore || len(r.bundles) > bundlesBefore {
		r.lines = nil
	}
	r.lines = append(outerLines, r.lines...)
	r.postponed = outerPostponed
	if err == nil && r.entries == entriesBefore {
		return errEmpty
	}
	return err
}

// entry reads one file of a folder or an archive.
func (r *reader) entry(name string, info fs.FileInfo, open func() (io.ReadCloser, error)) error {
	r.entries++
	r.declaredSize += info.Size()
	err := cmp.Or(
		r.command.Enforce(limits.Files, r.entries),
		r.checkEntry(name, info.Mode()),
		r.command.Enforce(limits.UnpackedSize, r.declaredSize),
	)
	if err != nil {
		return err
	}
	base := path.Base(name)
	isMacMetadata := strings.HasPrefix(base, "._") || base == ".DS_Store"
	if !info.Mode().IsRegular() || isMacMetadata || !r.wantsLogsOf(podOfLog(name)) {
		return r.ctx.Err()
	}

	bundlesBefore := len(r.bundles)
	seenBefore := r.bundlesSeen
	if base == snapshot.BundleEvidence && inBundleFolder(name) {
		r.bundlesSeen++
	}
	err = r.readEntry(name, open)
	// The entry is a bundle's evidence, or an archive that holds some. Damage to a bundle is never skipped.
	holdsBundle := r.bundlesSeen > seenBefore
	switch {
	case !holdsBundle || isFatal(err):
		return r.skipIfDamaged(name, err)
	case err != nil:
		return fatalError{fmt.Errorf("%s: %w", name, explainDamage(err))}
	case len(r.bundles) == bundlesBefore:
		return damagedBundle(errors.New("its " + snapshot.BundleEvidence + " names no version"))
	}
	return r.ctx.Err()
}

func (r *reader) readEntry(name string, open func() (io.ReadCloser, error)) error {
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	if isBundleOutput(path.Base(name)) {
		return r.postpone(name, file)
	}
	return r.stream(name, file)
}

// skipIfDamaged turns an error in one file of many into a note, since the other files are still of use.
func (r *reader) skipIfDamaged(name string, err error) error {
	if isFatal(err) {
		return err
	}
	_, pod := podOfLog(name)
	isEmptyLog := pod != "" && errors.Is(err, errEmpty)
	if err != nil && !isEmptyLog {
		r.noteUnseen(fmt.Sprintf("%s: %v", name, err))
		resource, _, _ := strings.Cut(path.Base(name), ".")
		switch resource {
		case "pods", "deployments", "daemonsets":
			r.damaged = true
		case "nodes":
			r.partial = true
		}
	}
	return r.ctx.Err()
}

// podOfLog parses the path of a log in a dump, NAMESPACE/POD/logs.txt.
func podOfLog(name string) (namespace, pod string) {
	parts := strings.Split(name, "/")
	n := len(parts)
	if n >= 3 && parts[n-1] == "logs.txt" {
		return parts[n-3], parts[n-2]
	}
	return "", ""
}
