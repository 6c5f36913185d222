package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var bundleStart = regexp.MustCompile(`^\{\s*"apiVersion"\s*:\s*"` + snapshot.BundleFamily)

// damagedBundle ends the read. A dump is of use without one of its files, and a bundle is not.
func damagedBundle(why error) error {
	return refusal{fmt.Errorf("the bundle is damaged (%w); download or capture it again", why)}
}

// startsBundle goes by the name too, since an editor may have moved the version down.
func startsBundle(name string, start []byte) bool {
	return bundleStart.Match(start[:min(len(start), 256)]) ||
		(filepath.Base(name) == snapshot.BundleEvidence && bytes.Contains(start, []byte(`"`+snapshot.BundleFamily)))
}

func (r *reader) bundle(name string, source io.Reader) error {
	content, err := io.ReadAll(io.LimitReader(source, maxBundleSize+1))
	if err != nil {
		return err
	}
	// The version comes before all else, because a later one may have any shape and size.
	if err := checkBundleVersion(content); err != nil {
		return err
	}
	if r.bundleItems += countItems(content); len(content) > maxBundleSize || r.bundleItems > maxBundleItems {
		return errBundleSize
	}
	var file snapshot.Bundle
	if err := json.Unmarshal(content, &file); err != nil {
		return damagedBundle(err)
	}
	s := file.Snapshot
	if s == nil || file.APIVersion != snapshot.BundleVersion {
		return damagedBundle(errors.New("it lacks its version or its snapshot"))
	}
	if hasNil(s.Nodes) || hasNil(s.Pods) || hasNil(s.Events) || hasNil(s.Services) ||
		hasNil(s.Deployments) || hasNil(s.ReplicaSets) || hasNil(s.DaemonSets) || hasNil(s.StatefulSets) || hasNil(s.Jobs) {
		return damagedBundle(errors.New("one of its objects is null"))
	}
	s.Migrate()
	r.bundles, r.bundleFolders = append(r.bundles, s), append(r.bundleFolders, path.Dir(name))
	return nil
}

var bundleVersion = regexp.MustCompile(`"apiVersion"\s*:\s*"(` + snapshot.BundleFamily + `[^"]{0,40})"`)

func checkBundleVersion(content []byte) error {
	if found := bundleVersion.FindSubmatch(content); found != nil && string(found[1]) != snapshot.BundleVersion {
		return refusal{fmt.Errorf("it is a %s, and this repro reads %s; upgrade repro", strconv.Quote(string(found[1])), snapshot.BundleVersion)}
	}
	return nil
}

func hasNil[T any](items []*T) bool { return slices.Contains(items, nil) }

// A heldFile has the name of a bundle's report or verdict. Whether it is one shows only at the archive's end.
type heldFile struct {
	name    string
	content []byte
}

func isConclusion(base string) bool {
	return base == snapshot.BundleReport || base == snapshot.BundleVerdict
}

// isConclusionAmong spots what a shell makes of "repro-bundle/*".
func isConclusionAmong(input string, inputs []string) bool {
	beside := filepath.Join(filepath.Dir(input), snapshot.BundleEvidence)
	return isConclusion(filepath.Base(input)) && slices.ContainsFunc(inputs, func(other string) bool { return filepath.Clean(other) == beside })
}

func (r *reader) hold(name string, source io.Reader) error {
	content, err := io.ReadAll(io.LimitReader(source, int64(r.limits.text-r.text)+1))
	if r.text += len(content); r.text > r.limits.text {
		return r.limits.errText
	}
	r.held = append(r.held, heldFile{name, content})
	return err
}

// release reads the held files that proved to be no bundle's.
func (r *reader) release(held []heldFile, bundleFolders []string) error {
	inFolder := map[string]int{}
	for _, file := range held {
		inFolder[path.Dir(file.name)]++
	}
	for _, file := range held {
		r.text -= len(file.content)
		folder := path.Dir(file.name)
		switch {
		case slices.Contains(bundleFolders, folder):
		case inFolder[folder] > 1 || inBundleFolder(file.name):
			return damagedBundle(errors.New("its " + snapshot.BundleEvidence + " is missing or unreadable"))
		default:
			if err := r.excuse(file.name, r.stream(file.name, bytes.NewReader(file.content))); err != nil {
				return err
			}
		}
	}
	return nil
}

func inBundleFolder(name string) bool {
	return path.Base(path.Dir(name)) == snapshot.BundleFolder && !strings.Contains(name, "__MACOSX/")
}

// soleBundle returns a bundle that came alone exactly as it was captured, with its own clock.
func (c *collection) soleBundle() *snapshot.Snapshot {
	if len(c.bundles) != 1 || len(c.objects)+len(c.configs)+len(c.logs)+len(c.pasted)+len(c.lines) > 0 || c.partial || c.damaged {
		return nil
	}
	c.bundles[0].Unseen = append(c.bundles[0].Unseen, c.notes...)
	return c.bundles[0]
}
