package chartvalues

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// maxRenders bounds the candidates and probes of one search.
const maxRenders = 400

var errTooManyRenders = errors.New("too many renders")

// An assignment gives a key its whole value.
type assignment struct {
	key   key
	value any
}

// A candidate is some assignments that are tried together.
type candidate []assignment

func (c candidate) applyTo(values Values) Values {
	for _, a := range c {
		values = with(values, a.key, a.value)
	}
	return values
}

// A search keeps each candidate that renders more of the fix and nothing else, until it has all of it.
type search struct {
	chart    Chart
	contents contents
	// start has the user's values over the defaults.
	start Values

	// documents and base are what start renders, and wanted is base with the fix.
	documents    []document
	base, wanted facts
	fix          []field
	goals        []goal
	// volatile are the fields that change from one render to the next.
	volatile map[field]bool

	kept    candidate
	missing []field
	tried   map[string]bool
	renders int
	// near are the keys of the first candidate that had the whole fix, and sideEffects what else it changed.
	near, sideEffects []string
}

func newSearch(ctx context.Context, chart Chart, changes []Change) (*search, error) {
	read, err := readContents(chart.Path)
	if err != nil {
		return nil, err
	}
	read.defaults = coalesce(read.defaults, chart.Defaults)
	s := &search{chart: chart, contents: read, volatile: map[field]bool{}, tried: map[string]bool{}}
	s.start = coalesce(read.defaults, chart.Values)
	s.documents, err = s.renderStart(ctx)
	if failure, failed := errors.AsType[*helmError](err); failed {
		return nil, fmt.Errorf("%w%s: %w", ErrNotRendered, s.failedTemplate(failure), err)
	}
	if err != nil {
		return nil, err
	}
	s.base = factsOf(s.documents...)
	s.wanted = maps.Clone(s.base)
	for _, change := range changes {
		if err := s.want(change); err != nil {
			return nil, err
		}
	}
	if len(s.fix) == 0 {
		return nil, errors.New("the change is only in the order of a list or in an empty field, which a render cannot prove")
	}
	s.missing = differing(s.base, s.wanted)
	return s, s.findVolatile(ctx)
}

// renderStart renders a release's chart as an upgrade, unless it refuses that, as one does that wants to look up its passwords.
func (s *search) renderStart(ctx context.Context) ([]document, error) {
	s.chart.isUpgrade = len(s.chart.Installed.documents) > 0
	documents, err := s.render(ctx, s.start)
	if _, refused := errors.AsType[*helmError](err); refused && s.chart.isUpgrade {
		s.chart.isUpgrade = false
		return s.render(ctx, s.start)
	}
	return documents, err
}

// failedTemplate takes nothing from helm's message but the name of one of the chart's files.
func (s *search) failedTemplate(failure *helmError) string {
	name := lists.Find(s.contents.templates, func(name string) bool { return strings.Contains(failure.stderr, name) })
	return strings.TrimRight(" "+name, " ")
}

func (s *search) want(change Change) error {
	rendered, isRendered := findDocument(s.documents, change.Object)
	if !isRendered {
		return fmt.Errorf("%w %s", ErrNotRendered, change.Object)
	}
	before, after, err := change.contents()
	if err != nil {
		return err
	}
	old, fixed := factsOfContent(rendered.id, before), factsOfContent(rendered.id, after)
	for _, f := range differing(old, fixed) {
		s.fix = append(s.fix, f)
		s.wanted[f] = fixed[f]
		if fixed[f] == "" {
			delete(s.wanted, f)
		}
	}
	s.goals = append(s.goals, goalsOf("", before, after)...)
	return nil
}

// render renders the chart with what the user would have to supply for it to see these values.
func (s *search) render(ctx context.Context, values Values) ([]document, error) {
	return s.chart.template(ctx, coalesce(s.chart.Defaults, s.supplied(values)))
}

// attempt renders values that the chart may refuse, in which case there are no documents.
func (s *search) attempt(ctx context.Context, values Values) ([]document, error) {
	documents, err := s.render(ctx, values)
	if _, refused := errors.AsType[*helmError](err); refused || errors.Is(err, errNotYAML) {
		return nil, nil
	}
	return documents, err
}

// attemptWithinBound is attempt for the renders that count towards maxRenders.
func (s *search) attemptWithinBound(ctx context.Context, values Values) ([]document, error) {
	if s.renders >= maxRenders {
		return nil, errTooManyRenders
	}
	s.renders++
	return s.attempt(ctx, values)
}

// findVolatile renders the start again. Whatever differs is random, or depends on the time.
func (s *search) findVolatile(ctx context.Context) error {
	documents, err := s.render(ctx, s.start)
	if err != nil {
		return err
	}
	again := factsOf(documents...)
	for _, f := range differing(s.base, again) {
		s.volatile[f] = true
		if s.base[f] == "" || again[f] == "" {
			s.volatile[f.list()] = true
		}
	}
	return nil
}

// judge returns the fields of the fix that are as they were, and the fields that are neither as they were nor as wanted.
func (s *search) judge(documents []document) (missing, unwanted []field) {
	got := factsOf(documents...)
	for _, f := range differing(got, s.wanted) {
		changesByItself := s.isVolatile(f) || isStamp(f, got[f], s.base[f])
		switch {
		case got[f] == s.base[f]:
			missing = append(missing, f)
		case slices.Contains(s.fix, f) || !changesByItself:
			unwanted = append(unwanted, f)
		}
	}
	return missing, unwanted
}

// isEnough allows for a missing change of strategy that only serves to roll another change out.
func (s *search) isEnough(missing []field) bool {
	isOfFixItself := func(f field) bool { return !strings.HasPrefix(f.path, "spec.strategy.") }
	return len(missing) == 0 || (slices.ContainsFunc(s.fix, isOfFixItself) && !slices.ContainsFunc(missing, isOfFixItself))
}

func (s *search) hasFix() bool { return s.isEnough(s.missing) }

func (s *search) current() Values { return s.kept.applyTo(s.start) }

// run tries the likeliest candidates first.
func (s *search) run(ctx context.Context) error {
	if err := s.tryAll(ctx, s.byNameOrOldValue); err != nil {
		return err
	}
	if err := s.probeOldValues(ctx); err != nil || s.hasFix() {
		return err
	}
	if err := s.tryAll(ctx, s.switches); err != nil {
		return err
	}
	if err := s.probeOtherValues(ctx); err != nil {
		return err
	}
	return s.probeCollections(ctx)
}

// tryAll asks for new candidates after each that it keeps, so that they build on it.
func (s *search) tryAll(ctx context.Context, candidates func() []candidate) error {
	for len(s.missing) > 0 {
		kept, err := s.keepFirst(ctx, candidates())
		if err != nil || !kept {
			return err
		}
	}
	return nil
}

func (s *search) keepFirst(ctx context.Context, candidates []candidate) (bool, error) {
	for _, c := range candidates {
		if kept, err := s.try(ctx, c); kept || err != nil {
			return kept, err
		}
	}
	return false, nil
}

func (s *search) try(ctx context.Context, c candidate) (kept bool, err error) {
	values := c.applyTo(s.current())
	id := asJSON(values)
	if s.tried[id] || equal(values, s.current()) {
		return false, nil
	}
	s.tried[id] = true
	documents, err := s.attemptWithinBound(ctx, values)
	if err != nil || len(documents) == 0 {
		return false, err
	}
	missing, unwanted := s.judge(documents)
	hasWrongFix := slices.ContainsFunc(unwanted, func(f field) bool { return slices.Contains(s.fix, f) })
	if len(missing) >= len(s.missing) || hasWrongFix {
		return false, nil
	}
	if len(unwanted) > 0 { // The clock may have moved on since the start was rendered.
		if err := s.findVolatile(ctx); err != nil {
			return false, err
		}
		missing, unwanted = s.judge(documents)
	}
	if len(unwanted) > 0 {
		s.noteNearMiss(c, documents, missing, unwanted)
		return false, nil
	}
	s.kept = append(s.kept, c...)
	s.missing = missing
	return true, nil
}

// hasObjectOfFix is false of a render that has failed, or that has lost an object of the fix.
func (s *search) hasObjectOfFix(documents []document) bool {
	isLost := func(f field) bool {
		return !slices.ContainsFunc(documents, func(d document) bool { return d.id == f.document })
	}
	return !slices.ContainsFunc(s.fix, isLost)
}

func (s *search) noteNearMiss(c candidate, documents []document, missing, unwanted []field) {
	if len(s.near) > 0 || !s.hasObjectOfFix(documents) || !s.isEnough(missing) {
		return
	}
	for _, a := range c {
		s.near = append(s.near, a.key.String())
	}
	s.sideEffects = s.describe(unwanted)
}

// dropNeedless takes out each assignment without which the chart renders as much.
func (s *search) dropNeedless(ctx context.Context) error {
	for i := len(s.kept) - 1; i >= 0 && len(s.kept) > 1; i-- {
		fewer := slices.Delete(slices.Clone(s.kept), i, i+1)
		documents, err := s.attempt(ctx, fewer.applyTo(s.start))
		if err != nil {
			return err
		}
		if s.isAsGood(documents) {
			s.kept = fewer
		}
	}
	return nil
}

func (s *search) isAsGood(documents []document) bool {
	missing, unwanted := s.judge(documents)
	return len(unwanted) == 0 && len(missing) == len(s.missing)
}

// proveNulls is for the defaults in a release's record, to which --reuse-values adds the user's values. If the chart itself
// lacks such a default, null does not take the key out, and the templates see it.
func (s *search) proveNulls(ctx context.Context) error {
	values := coalesce(s.chart.Defaults, s.supplied(s.current()))
	var doubtful []string
	for _, a := range changesBetween(s.start, s.current(), nil) {
		own, isOwn := lookUp(s.chart.Values, a.key)
		if _, removes := a.value.(absent); removes && isOwn && equal(own, valueAt(s.chart.Defaults, a.key)) {
			values = with(values, a.key, nil)
			doubtful = append(doubtful, a.key.String())
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	documents, err := s.chart.template(ctx, values)
	if _, refused := errors.AsType[*helmError](err); err != nil && !refused {
		return err
	}
	if !s.isAsGood(documents) {
		return fmt.Errorf("%w the fix for certain: the record does not show whether %s has a default", ErrNotRendered, doubtful[0])
	}
	return nil
}

// describe names a field's object only if the fix is about another.
func (s *search) describe(fields []field) []string {
	return describeFields(fields, func(f field) string {
		if !slices.ContainsFunc(s.fix, func(ofFix field) bool { return ofFix.document != f.document }) {
			return ""
		}
		known := lists.Find(s.documents, func(d document) bool { return d.id == f.document })
		if known.id == "" {
			return "a new object's "
		}
		return known.ref.Kind + " " + known.ref.Name + "'s "
	})
}
