// Package check is 'repro check': it judges manifests before they are installed.
package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/upstream"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// IgnoreAnnotation lists, on a workload or its pod template, the ids of causes to ignore for it.
const IgnoreAnnotation = "ccm-repro/ignore"

// Options say where the manifests will go, and what counts as a failure.
type Options struct {
	Profile       profile.Profile
	Library       upstream.Version
	Architectures []string
	CheckImages   bool
	Strict        bool
	Ignore        []string
}

// Check returns an error only if it could not judge.
func Check(ctx context.Context, objects []manifest.Object, options Options) (cause.Verdict, error) {
	ignored, err := ignoredIDs(objects, options.Ignore)
	if err := cmp.Or(err, CheckRendered(objects)); err != nil {
		return cause.Verdict{}, err
	}
	install := diagnose.Install{Objects: Typed(objects), Profile: options.Profile, Library: options.Library, Architectures: options.Architectures}
	inputs := remedy.Inputs{RegistryMirror: remedy.NoRegistry}
	if options.CheckImages {
		if install.Images, err = askRegistries(ctx, objects); err != nil {
			return cause.Verdict{}, err
		}
		inputs.RegistryMirror = ""
	}
	prediction := diagnose.Predict(install)

	verdict := cause.Verdict{Profile: options.Profile.Name, Causes: []cause.Cause{}, Next: []string{}}
	patched := map[object.Ref]client.Object{}
	for _, o := range objects {
		patched[o.Ref], _ = o.Typed.(client.Object)
	}
	for _, c := range prediction.Causes {
		if c.Position = Locate(objects, c); slices.Contains(ignored[c.Object], c.ID) {
			verdict.Ignored = append(verdict.Ignored, c)
			continue
		}
		patched[c.Object] = remedy.PatchManifest(ctx, patched[c.Object], &c, inputs)
		c.Patch = namedAsWritten(c.Patch, objects, c.Object)
		verdict.Causes = append(verdict.Causes, c)
	}
	for _, c := range prediction.Notes {
		if !slices.Contains(ignored[c.Object], c.ID) {
			verdict.Notes = append(verdict.Notes, cause.Note{ID: c.ID, Object: c.Object, Summary: c.Summary, Position: Locate(objects, c)})
		}
	}
	redactPatches(install.Objects, verdict.Causes)
	conclude(&verdict, prediction, options.Strict)
	return verdict, ctx.Err()
}

// redactPatches is needed because a patch repeats a whole list of arguments to change one.
func redactPatches(objects []runtime.Object, causes []cause.Cause) {
	if len(causes) == 0 {
		return
	}
	r := redact.ForObjects(objects...)
	for i := range causes {
		c, changed := &causes[i], false
		if len(c.Patch) > 0 { // Drafting it has reworded the fix.
			c.Fixes[0].Summary = r.Text(c.Fixes[0].Summary)
		}
		if c.Patch, changed = r.Patch(c.Patch); changed {
			c.Fixes[0].Summary += " (" + redact.PatchWarning + ")"
		}
	}
}

// namedAsWritten drops a namespace that the object was not written with, or kustomize would not find it.
func namedAsWritten(patch json.RawMessage, objects []manifest.Object, ref object.Ref) json.RawMessage {
	var fields map[string]any
	if slices.ContainsFunc(objects, func(o manifest.Object) bool { return o.Ref == ref && o.NamesNamespace() }) || json.Unmarshal(patch, &fields) != nil {
		return patch
	}
	unstructured.RemoveNestedField(fields, "metadata", "namespace")
	patch, _ = json.Marshal(fields) // It came from JSON.
	return patch
}

// CheckRendered refuses an image's name that still waits for envsubst or the like.
func CheckRendered(objects []manifest.Object) error {
	for _, o := range objects {
		if spec := object.PodSpec(o.Typed); spec != nil {
			for _, c := range object.Containers(spec) {
				if strings.Contains(c.Image, "$") {
					return fmt.Errorf("%s: the image %s is an unrendered template: fill its variables in, and give the result",
						o.Locate(o.Ref.InPodSpec(object.ContainerField(spec, c.Name, "image")...)...), c.Image)
				}
			}
		}
	}
	return nil
}

// Typed returns the objects of the kinds that Kubernetes has built in.
func Typed(objects []manifest.Object) []runtime.Object {
	var typed []runtime.Object
	for _, o := range objects {
		if o.Typed != nil {
			typed = append(typed, o.Typed)
		}
	}
	return typed
}

// Locate finds the line that a cause is about, if its object is in the manifests.
func Locate(objects []manifest.Object, c cause.Cause) cause.Position {
	if i := slices.IndexFunc(objects, func(o manifest.Object) bool { return o.Ref == c.Object }); i >= 0 {
		return objects[i].Locate(c.Detail.Field...)
	}
	return cause.Position{}
}

func ignoredIDs(objects []manifest.Object, everywhere []string) (map[object.Ref][]cause.ID, error) {
	always, err := parseIDs(strings.Join(everywhere, ","))
	if err != nil {
		return nil, fmt.Errorf("--ignore: %w", err)
	}
	ignored := map[object.Ref][]cause.ID{}
	for _, o := range objects {
		ignored[o.Ref] = slices.Clone(always)
		if !o.Mentions(IgnoreAnnotation) {
			continue
		}
		raw := o.Raw()
		for _, owner := range [][]string{nil, {"spec", "template"}} {
			path := slices.Concat(owner, []string{"metadata", "annotations", IgnoreAnnotation})
			value, _, _ := unstructured.NestedString(raw.Object, path...)
			ids, err := parseIDs(value)
			if err != nil {
				field := make([]any, len(path))
				for i, key := range path {
					field[i] = key
				}
				return nil, fmt.Errorf("%s: %s: %w", o.Locate(field...), IgnoreAnnotation, err)
			}
			ignored[o.Ref] = append(ignored[o.Ref], ids...)
		}
	}
	return ignored, nil
}

func parseIDs(list string) ([]cause.ID, error) {
	var ids []cause.ID
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		id, err := diagnose.ParseID(word)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func conclude(verdict *cause.Verdict, prediction diagnose.Prediction, strict bool) {
	first, broken := verdict.FirstError()
	ccm := prediction.Cluster.MainController()
	switch {
	case broken:
		verdict.Status, verdict.Summary = cause.Broken, fmt.Sprintf("this cannot bootstrap on %s: %s", verdict.Profile, first.Summary)
		verdict.Next = []string{"repro explain " + string(first.ID)}
	case ccm == nil:
		verdict.Status, verdict.Summary = cause.Inconclusive, NoController
		verdict.Candidates, verdict.Next = []cause.ID{diagnose.CCMNotInstalled}, []string{"repro check CCM-MANIFEST..."}
	case strict && len(verdict.Causes) > 0:
		verdict.Status, verdict.Summary = cause.Broken, "--strict fails on a warning: "+verdict.Causes[0].Summary
	default:
		verdict.Status, verdict.Summary = cause.Healthy, fmt.Sprintf("nothing in the manifests keeps %s from initialising fresh %s nodes", ccm.Ref, verdict.Profile)
	}
}

// NoController is why manifests get no verdict.
const NoController = "nothing in the input initialises nodes: it has no cloud controller manager or node manager, or one that only serves load balancers"
