// Package rewrite carries changes to objects into the files that the objects were read from.
// It keeps an edit only if the files, read again, give exactly the changed objects.
package rewrite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

var errOtherResult = errors.New("the edited text would not give exactly the patched objects")

// A Draft has manifests, and edits to them that are not saved yet.
type Draft struct {
	source manifest.Source
	stdin  *file
	// files has those that have been opened for editing, by their id.
	files map[string]*file
	state
}

// A state is the text of the edited files, and the objects that the manifests then give.
type state struct {
	texts   map[*file]string
	objects []manifest.Object
}

// A Change gives an object, by its index among the draft's, a new value.
type Change struct {
	Index int
	After runtime.Object
}

// Open reads manifests for editing.
func Open(ctx context.Context, source manifest.Source) (*Draft, error) {
	d := &Draft{source: source, files: map[string]*file{}, state: state{texts: map[*file]string{}}}
	for _, path := range slices.Concat(source.Paths, source.Values) {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s can be read only once, and --fix has to read it again: name a file, or pipe it to -", path)
		}
	}
	// Standard input is kept as it is read, which leaves the limit on its size to the reader.
	var stdin bytes.Buffer
	if source.Stdin != nil {
		source.Stdin = io.TeeReader(source.Stdin, &stdin)
	}
	var err error
	d.objects, err = manifest.Read(ctx, source)
	if err != nil {
		return nil, err
	}
	d.stdin, err = newFile("<stdin>", stdin.Bytes())
	return d, err
}

// Objects returns what the manifests give with the edits so far. Their order never changes.
func (d *Draft) Objects() []manifest.Object { return d.objects }

// Source returns what the draft was opened with.
func (d *Draft) Source() manifest.Source { return d.source }

// Stdin returns what was read from standard input, with its edits.
func (d *Draft) Stdin() []byte { return d.content(d.stdin) }

// Apply makes all the changes in order, or else none of them. Their objects must not come from a chart.
func (d *Draft) Apply(ctx context.Context, changes []Change) error {
	before := d.state
	for _, change := range changes {
		if err := d.apply(ctx, change); err != nil {
			d.state = before
			return err
		}
	}
	return nil
}

func (d *Draft) apply(ctx context.Context, change Change) error {
	o := d.objects[change.Index]
	if !o.Input().IsStdin() && !d.isWithinPaths(o.Input().Path()) {
		return errors.New("a link leads to it, out of the paths that you named: name the file itself")
	}
	before, beforeErr := runtime.DefaultUnstructuredConverter.ToUnstructured(o.Typed)
	after, afterErr := runtime.DefaultUnstructuredConverter.ToUnstructured(change.After)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	wanted := carry(o.Raw().Object, before, after)
	var err error
	if o.Input().IsKustomization() {
		err = d.editKustomization(ctx, change.Index, wanted)
	} else {
		err = d.editPlain(ctx, change.Index, wanted)
	}
	if err == nil && !equality.Semantic.DeepEqual(d.objects[change.Index].Typed, change.After) {
		return errOtherResult
	}
	return err
}

// isWithinPaths is false for a file that only a link in one of the named folders leads to.
func (d *Draft) isWithinPaths(file string) bool {
	return slices.ContainsFunc(d.source.Paths, func(named string) bool {
		relative, err := filepath.Rel(manifest.FileID(named), manifest.FileID(file))
		return err == nil && filepath.IsLocal(relative)
	})
}

// editPlain tries the last object of that name first, since that is the one that counts.
func (d *Draft) editPlain(ctx context.Context, index int, wanted any) error {
	o := d.objects[index]
	f := d.stdin
	var err error
	if !o.Input().IsStdin() {
		f, err = d.open(o.Input().Path())
	}
	if err != nil {
		return err
	}
	documents, err := d.documents(f)
	if err != nil {
		return err
	}
	raw := o.Raw()
	var attempts []attempt
	for _, written := range slices.Backward(flatten(documents)) {
		kind := cmp.Or(written.text("kind"), raw.GetKind()) // The items of a typed list name none.
		if kind == raw.GetKind() && written.text("metadata", "name") == raw.GetName() {
			attempts = append(attempts, attempt{written, carry(written.value, raw.Object, wanted)})
		}
	}
	return d.keepFirstProved(ctx, attempts, index, wanted)
}

// An attempt is a value to write in the place of a fragment.
type attempt struct {
	fragment fragment
	value    any
}

// keepFirstProved keeps the first attempt after which one object is as wanted, and all others are as they were.
// If there is none, it returns what was wrong with the first.
func (d *Draft) keepFirstProved(ctx context.Context, attempts []attempt, index int, wanted any) error {
	var first error
	for _, a := range attempts {
		if reflect.DeepEqual(a.fragment.value, a.value) {
			continue
		}
		err := d.keepIfProved(ctx, a, index, wanted)
		if err == nil {
			return a.fragment.file.checkWritable()
		}
		first = cmp.Or(first, err)
	}
	return cmp.Or(ctx.Err(), first, errOtherResult)
}

func (d *Draft) keepIfProved(ctx context.Context, a attempt, index int, wanted any) error {
	text, err := a.fragment.rewrite(a.value)
	if err != nil {
		return err
	}
	next := state{texts: maps.Clone(d.texts)}
	next.texts[a.fragment.file] = text
	next.objects, err = d.read(ctx, next)
	if err != nil || len(next.objects) != len(d.objects) {
		return errOtherResult
	}
	for i, o := range next.objects {
		var expected any = d.objects[i].Raw().Object
		if i == index {
			expected = wanted
		}
		if !reflect.DeepEqual(withoutNulls(o.Raw().Object), withoutNulls(expected)) {
			return errOtherResult
		}
	}
	d.state = next
	return nil
}

func (d *Draft) read(ctx context.Context, s state) ([]manifest.Object, error) {
	source := d.source
	source.Stdin = bytes.NewReader(s.content(d.stdin))
	source.Unsaved = manifest.Unsaved{}
	for id, f := range d.files {
		source.Unsaved[id] = s.content(f)
	}
	return manifest.Read(ctx, source)
}

func (s state) content(f *file) []byte {
	if text, isEdited := s.texts[f]; isEdited {
		return f.encode(text)
	}
	return f.content
}

func (s state) text(f *file) string { return cmp.Or(s.texts[f], f.text) }
