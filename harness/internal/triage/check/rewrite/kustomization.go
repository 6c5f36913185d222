package rewrite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamledit"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// editKustomization does not work out which layer decides a field. It tries each that may, and lets the build tell.
func (d *Draft) editKustomization(ctx context.Context, index int, wanted any) error {
	fields := changedFields(nil, d.objects[index].Raw().Object, wanted)
	l, err := d.layersOf(d.objects[index])
	if err != nil {
		return err
	}
	before := d.state
	if d.keepFirstProved(ctx, l.allInOne(fields, wanted), index, wanted) == nil {
		return nil
	}
	d.state = before
	for _, f := range fields {
		l, err := d.layersOf(d.objects[index])
		if err != nil {
			return err
		}
		attempts := slices.Concat(l.whereSet(f), l.whereMissing(f), l.newPatches(f))
		err = d.keepFirstProved(ctx, attempts, index, l.with(f))
		if errors.Is(err, errOtherResult) {
			return fmt.Errorf("no edit to its own files, and no new patch without a credential, changes only %s", f.pointer())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// layers has what a kustomization's own files say, as it bears on one object.
type layers struct {
	rendered *unstructured.Unstructured
	redactor *redact.Redactor
	// top is the kustomization that was named.
	top fragment
	// documents are objects and patches of both kinds. Bases come before the patches to them.
	documents []fragment
	images    []fragment
}

func (d *Draft) layersOf(o manifest.Object) (layers, error) {
	l := layers{rendered: o.Raw(), redactor: redact.ForObjects(o.Typed)}
	var inline []fragment
	for _, name := range o.Input().OwnFiles() {
		f, err := d.open(name)
		if err != nil {
			return l, err
		}
		documents, err := d.documents(f)
		if err != nil || len(documents) == 0 { // A generator's input may hold anything.
			continue
		}
		if !manifest.IsKustomizationFile(name) {
			l.documents = append(l.documents, flatten(documents)...)
			continue
		}
		if f.path == manifest.FileID(o.Input().Path()) {
			l.top = documents[0]
		}
		l.images = append(l.images, documents[0].part("images").items()...)
		inline = append(inline, inlinePatches(documents[0])...)
	}
	l.documents = append(l.documents, inline...)
	return l, nil
}

func inlinePatches(kustomization fragment) []fragment {
	texts := kustomization.part("patchesStrategicMerge").items()
	for _, patch := range slices.Concat(kustomization.part("patches").items(), kustomization.part("patchesJson6902").items()) {
		texts = append(texts, patch.part("patch"))
	}
	var patches []fragment
	for _, text := range texts {
		documents, _ := text.documents() // What does not parse is a file's name.
		patches = append(patches, documents...)
	}
	return patches
}

// with returns the rendered object after one change.
func (l layers) with(f field) any {
	if f.after == nil {
		return with(l.rendered.Object, f.path, absent{})
	}
	return with(l.rendered.Object, f.path, f.after)
}

// isAbout allows for the prefixes and suffixes that kustomize adds to a name.
func (l layers) isAbout(document fragment) bool {
	return document.text("kind") == l.rendered.GetKind() && strings.Contains(l.rendered.GetName(), document.text("metadata", "name"))
}

// allInOne changes every field in the object's base, if no other layer seems to touch them.
// The result is then the same as for a plain file.
func (l layers) allInOne(fields []field, wanted any) []attempt {
	first := lists.Find(l.documents, l.isAbout)
	differs := func(f field) bool { return !reflect.DeepEqual(at(first.value, f.path), f.before) }
	isBase := first.part("spec", "selector").value != nil
	if !isBase || slices.ContainsFunc(fields, differs) {
		return nil
	}
	return []attempt{{first, carry(first.value, l.rendered.Object, wanted)}}
}

// whereSet changes the field in each place that gives it a value. A patch with a target may have any kind and name.
func (l layers) whereSet(f field) []attempt {
	var attempts []attempt
	_, oldTag := splitTag(f.before)
	_, newTag := splitTag(f.after)
	for _, image := range l.images {
		if f.isImage() && oldTag != "" && image.text("newTag") == oldTag {
			attempts = append(attempts, attempt{image.part("newTag"), newTag})
		}
	}
	others := slices.DeleteFunc(slices.Clone(l.documents), l.isAbout)
	for _, document := range slices.Concat(lists.Filter(l.documents, l.isAbout), others) {
		attempts = append(attempts, inOperations(document, f)...)
		if written := document.part(f.path...); written.value != nil {
			attempts = append(attempts, attempt{written, f.carryTo(written.value)})
		}
	}
	return attempts
}

// whereMissing adds the field to the object's base, or to a patch that it has already. A null there removes the field.
func (l layers) whereMissing(f field) []attempt {
	if l.hasCredential(f.after) {
		return nil
	}
	var attempts []attempt
	for _, document := range lists.Filter(l.documents, l.isAbout) {
		if at(document.value, f.path) == nil || f.after == nil {
			attempts = append(attempts, attempt{document, with(document.value, f.path, f.after)})
		}
	}
	return attempts
}

// newPatches prefers a strategic merge patch. That has to repeat a whole list, and may put the containers in another order.
func (l layers) newPatches(f field) []attempt {
	// The kustomization changes the name only after its patches have run.
	name := strings.TrimSuffix(strings.TrimPrefix(l.rendered.GetName(), l.top.text("namePrefix")), l.top.text("nameSuffix"))
	kind := l.rendered.GetKind()
	header := map[string]any{"apiVersion": l.rendered.GetAPIVersion(), "kind": kind, "metadata": map[string]any{"name": name}}
	target := map[string]any{"kind": kind, "name": name}
	patches := l.top.part("patches")
	existing, _ := patches.value.([]any)
	var attempts []attempt
	for _, patch := range []any{with(header, f.path, f.after), f.operations()} {
		if l.top.file != nil && !l.hasCredential(patch) {
			entry := map[string]any{"target": target, "patch": yamledit.Format(patch)}
			attempts = append(attempts, attempt{patches, slices.Concat(existing, []any{entry})})
		}
	}
	return attempts
}

// hasCredential keeps a credential from being copied into a file that did not have it.
func (l layers) hasCredential(value any) bool {
	encoded, _ := json.Marshal(value) // It came from JSON.
	_, has := l.redactor.Patch(encoded)
	return has
}
