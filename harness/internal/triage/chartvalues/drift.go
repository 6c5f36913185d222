package chartvalues

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Manifest is what Helm has rendered for a release.
type Manifest struct{ documents []document }

// Object is one of a manifest's objects. Its namespace is empty if it leaves that to Helm.
type Object struct {
	object.Ref
	APIVersion string
}

// ParseManifest reads the manifest of a release's record.
func ParseManifest(text string) (Manifest, error) {
	documents, err := parseDocuments(text)
	return Manifest{documents}, err
}

// Objects lists the objects that have a name.
func (m Manifest) Objects() []Object {
	var objects []Object
	for _, d := range m.documents {
		if d.ref.Name != "" {
			objects = append(objects, Object{d.ref, d.apiVersion()})
		}
	}
	return objects
}

// Drift names the fields that the manifest sets otherwise than change.Before has them. It leaves out those that the change is about.
func (m Manifest) Drift(change Change) ([]string, error) {
	drifted, err := drift(m.documents, change)
	return describeFields(drifted, noPrefix), err
}

// Drift names the fields that the chart sets otherwise than change.Before has them, but for those that each render changes.
func (c Chart) Drift(ctx context.Context, change Change) ([]string, error) {
	values := coalesce(c.Defaults, c.Values)
	documents, err := c.template(ctx, values)
	if err != nil {
		return nil, err
	}
	again, err := c.template(ctx, values)
	if err != nil {
		return nil, err
	}
	volatile := differing(factsOf(documents...), factsOf(again...))
	drifted, err := drift(documents, change)
	return describeFields(lists.Filter(drifted, func(f field) bool { return !slices.Contains(volatile, f) }), noPrefix), err
}

func noPrefix(field) string { return "" }

func drift(documents []document, change Change) ([]field, error) {
	rendered, isRendered := findDocument(documents, change.Object)
	if !isRendered {
		return nil, fmt.Errorf("%w %s", ErrNotRendered, change.Object)
	}
	before, after, err := change.contents()
	if err != nil {
		return nil, err
	}
	rendered = rendered.withoutStringData()
	written := factsOf(rendered)
	// Unlike written, this has none of the zeros that an API type adds.
	spelt := factsOfContent(rendered.id, rendered.content)
	actual := factsOfContent(rendered.id, before)
	fixed := factsOfContent(rendered.id, after)
	return lists.Filter(differing(written, actual), func(f field) bool {
		switch {
		case actual[f] != fixed[f], isBookkeeping(f), isStamp(f, written[f], actual[f]):
			return false
		case getsNoDefaults(f):
			return true
		case f.item != "":
			return itemHasDrifted(f, written, actual)
		}
		return written[f] != "" && spelt[f] != ""
	}), nil
}

// getsNoDefaults is true of what the API server never fills in, in a list that an upgrade replaces whole.
func getsNoDefaults(f field) bool {
	isSubject := strings.HasPrefix(f.path, "subjects[") && f.name() == "name"
	return isSubject || f.name() == "args" || f.path == "spec.template.spec.tolerations"
}

// itemHasDrifted allows for the fields that the API server adds to an item, and for a list that it fills in whole.
func itemHasDrifted(f field, written, actual facts) bool {
	if written[f] != "" {
		return !slices.ContainsFunc(actual.itemsBeside(f), func(item any) bool { return holds(item, parseItem(f.item)) })
	}
	items := written.itemsBeside(f)
	return len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool { return holds(parseItem(f.item), item) })
}

func (all facts) itemsBeside(f field) []any {
	var items []any
	for other := range all {
		if other.list() == f.list() {
			items = append(items, parseItem(other.item))
		}
	}
	return items
}

func parseItem(text string) any {
	if parsed := parseCollection(text); parsed != nil {
		return parsed
	}
	return text
}

// holds reports whether actual is written, with defaults in place of what that leaves out or at zero.
func holds(actual, written any) bool {
	switch written := written.(type) {
	case Values:
		fields, _ := actual.(Values)
		return !slices.ContainsFunc(namesOf(written), func(name string) bool { return !holds(fields[name], written[name]) })
	case []any:
		items, _ := actual.([]any)
		return slices.EqualFunc(items, written, holds)
	}
	return equal(actual, written) || written == nil || equal(written, 0)
}

// isBookkeeping is true of what the API server and the tools that install a chart write themselves.
func isBookkeeping(f field) bool {
	if strings.HasPrefix(f.path, "metadata.labels.") || strings.HasPrefix(f.path, "metadata.annotations.") {
		return strings.Contains(f.path, "app.kubernetes.io/") || strings.Contains(f.path, "helm.sh/")
	}
	top, _, _ := strings.Cut(f.path, ".")
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "status", "validity"}, top)
}

// withoutStringData spells a Secret as the API server stores it.
func (d document) withoutStringData() document {
	texts, _ := d.content["stringData"].(Values)
	for name, text := range texts {
		d.content = with(d.content, key{"data", name}, base64.StdEncoding.EncodeToString([]byte(asText(text))))
	}
	d.content = with(d.content, key{"stringData"}, absent{})
	return d
}
