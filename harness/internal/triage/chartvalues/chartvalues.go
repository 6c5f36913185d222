// Package chartvalues finds the values with which a Helm chart renders a wanted change, and proves them by rendering.
// It runs the user's helm program. Values may hold credentials, so they reach helm only through a pipe, and no result or error
// repeats them.
package chartvalues

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Values are a chart's values, as JSON decodes them.
type Values = map[string]any

// Chart is a chart, and the way in which it is installed.
type Chart struct {
	// Path is the chart's folder or archive.
	Path string
	// Release, Namespace and KubeVersion are those to render with. Each may be empty.
	Release, Namespace, KubeVersion string
	// Values are those that the user has supplied.
	Values Values

	// Defaults stand in for a values.yaml that Path lacks, because it may hold credentials.
	Defaults Values
	// MissingSubcharts names the subcharts that Path lacks. The values that would reach them are left alone.
	MissingSubcharts []string
	// Installed is empty if there is no release, or if its record is not known.
	Installed Manifest

	isUpgrade bool
}

// Change is what has to happen to one object. Only the difference between Before and After counts,
// so both may have defaults that the chart does not render.
type Change struct {
	Object        object.Ref
	Before, After runtime.Object
}

func (c Change) contents() (before, after Values, err error) {
	before, err = runtime.DefaultUnstructuredConverter.ToUnstructured(c.Before)
	if err != nil {
		return nil, nil, err
	}
	after, err = runtime.DefaultUnstructuredConverter.ToUnstructured(c.After)
	return before, after, err
}

// Result is what a render has shown to bring the changes about, and nothing else.
type Result struct {
	// Settings is empty if the chart renders the changes as it is.
	Settings []Setting
	// LacksStrategy means that the settings bring everything about but a change of the rollout's strategy.
	LacksStrategy bool
	// Differences are there whatever the settings.
	Differences Differences
	// Volatile names the objects that each render gives other content. UsesLookup means that an upgrade may keep theirs all the same.
	Volatile   []string
	UsesLookup bool
}

var (
	// ErrNoHelm means that nothing can be rendered.
	ErrNoHelm = errors.New("helm is not on the PATH")
	// ErrNotRendered means that the chart does not give the object as the caller has it.
	ErrNotRendered = errors.New("the chart does not render")
)

// Summarize lists the first few fields in a phrase. Those of Secrets come first, because their loss matters most.
func Summarize(fields []string) string {
	const shown = 3
	isOfSecret := func(name string) bool { return strings.HasPrefix(name, object.Secret+" ") }
	fields = slices.Concat(lists.Filter(fields, isOfSecret), slices.DeleteFunc(slices.Clone(fields), isOfSecret))
	if len(fields) > shown+1 {
		return fmt.Sprintf("%s and %d more fields", strings.Join(fields[:shown], ", "), len(fields)-shown)
	}
	return lists.Join(fields, "and")
}

// Find returns the fewest settings that it finds with which the chart renders the changes, and no other change.
// If there are none, the error is a *LacksError.
func Find(ctx context.Context, chart Chart, changes ...Change) (Result, error) {
	s, err := newSearch(ctx, chart, changes)
	if err != nil {
		return Result{}, err
	}
	differences, err := s.compareWithInstalled(chart.Installed.documents)
	if err != nil {
		return Result{}, err
	}
	err = s.run(ctx)
	gaveUp := errors.Is(err, errTooManyRenders)
	if err != nil && !gaveUp {
		return Result{}, err
	}
	if !s.hasFix() {
		return Result{}, s.lacks(gaveUp)
	}
	if err := s.dropNeedless(ctx); err != nil {
		return Result{}, err
	}
	if err := s.proveNulls(ctx); err != nil {
		return Result{}, err
	}
	return Result{
		Settings:      s.settings(),
		LacksStrategy: len(s.missing) > 0,
		Differences:   differences,
		Volatile:      s.volatileObjects(),
		UsesLookup:    s.contents.usesLookup,
	}, nil
}
