// Package source says how to make a fix where an object comes from, so that its owner does not revert it.
package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// Inputs are what the cluster may not record.
type Inputs struct {
	// Chart is a chart's folder, archive or reference, to render in place of the one in the release's record.
	Chart string
	// ValuesFiles hold the values, where there is no record.
	ValuesFiles []string
	// KubeVersion is the cluster's. It may be empty.
	KubeVersion string
	// HelmFlags and KubectlFlags are shell words with which a printed command reaches the same cluster.
	HelmFlags, KubectlFlags []string
	// Progress is told now and then that the search goes on. It may be nil.
	Progress func(string)
}

// Change is what a fix does to an object that the owner manages.
type Change struct {
	Object        object.Ref
	Before, After client.Object
	// Patch is the change as a strategic merge patch, if there is one to show. Redacted means that it has lost a credential.
	Patch    json.RawMessage
	Redacted bool
}

func (c Change) ofChart() chartvalues.Change {
	return chartvalues.Change{Object: c.Object, Before: c.Before, After: c.After}
}

// unfixed is the object as the cluster has it, with no change.
func (c Change) unfixed() chartvalues.Change {
	return chartvalues.Change{Object: c.Object, Before: c.Before, After: c.Before}
}

// Advice is a fix in the terms of an object's source. It holds none of the release's other values.
type Advice struct {
	Owner string `json:"owner"`
	// Objects are those whose changes it is about.
	Objects []object.Ref `json:"objects"`
	// Chart is a name and a version.
	Chart string `json:"chart,omitempty"`
	// Settings have been proved by a render. Values holds those of them that a further file of values can make.
	Settings []chartvalues.Setting `json:"settings,omitempty"`
	Values   chartvalues.Values    `json:"values,omitempty"`
	// Instruction says what to do with Command or Manifest, or with the settings if both are empty.
	Instruction string   `json:"instruction,omitempty"`
	Command     string   `json:"command,omitempty"`
	Manifest    string   `json:"manifest,omitempty"`
	Notes       []string `json:"notes,omitempty"`
	// Unavailable says why there are no values, which leaves the patch. For an owner that takes patches, Manifest has it.
	Unavailable string `json:"unavailable,omitempty"`
}

// An adviser works out the advice for one owner.
type adviser struct {
	Inputs
	client  *kube.Client
	owner   Owner
	changes []Change
	advice  Advice
	// record is nil if the owner keeps none, or if ValuesFiles stand in for it.
	record      *record
	helmVersion string
}

// Advise returns nil for an owner that has neither values nor patches. It changes nothing.
func Advise(ctx context.Context, c *kube.Client, owner Owner, changes []Change, inputs Inputs) *Advice {
	a := &adviser{Inputs: inputs, client: c, owner: owner, changes: changes, advice: Advice{Owner: owner.String()}}
	for _, change := range changes {
		a.advice.Objects = append(a.advice.Objects, change.Object)
	}
	mayBeOfChart := owner.keepsRecord() || owner.Tool == ArgoApplication || owner.Tool == HelmTemplate
	if !mayBeOfChart && patchPlaces[owner.Tool] == "" {
		return nil
	}
	if mayBeOfChart {
		err := a.findValues(ctx)
		if err == nil {
			return &a.advice
		}
		a.advice.Unavailable = a.redactor().Text(err.Error())
	}
	a.instructPatch()
	return &a.advice
}

func (a *adviser) redactor() *redact.Redactor {
	var objects []runtime.Object
	for _, change := range a.changes {
		objects = append(objects, change.Before, change.After)
	}
	return redact.ForObjects(objects...)
}

func (a *adviser) note(format string, args ...any) {
	a.advice.Notes = append(a.advice.Notes, fmt.Sprintf(format, args...))
}

func (a *adviser) findValues(ctx context.Context) (err error) {
	if !a.owner.keepsRecord() && a.Chart == "" {
		return errors.New("if it comes from a chart, give that with --chart, and its values with --values")
	}
	if a.helmVersion, err = chartvalues.HelmVersion(ctx); err != nil {
		return err
	}
	ctx, stop := chartvalues.StartClock(ctx, chartvalues.TimeLimit, a.Progress)
	defer stop()
	folder, err := os.MkdirTemp("", "repro-chart-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	chart, err := a.loadChart(ctx, folder)
	if err != nil {
		return err
	}
	var changes []chartvalues.Change
	for _, change := range a.changes {
		changes = append(changes, change.ofChart())
	}
	result, err := chartvalues.Find(ctx, chart, changes...)
	if err != nil {
		return explain(err, chart, a.Chart != "")
	}
	var drifted drift
	if a.record != nil {
		if drifted, err = a.readDrift(ctx); err != nil {
			return err
		}
	}
	a.advice.Settings = a.withoutCredentials(result.Settings)
	a.advice.Values, _ = chartvalues.Overlay(a.advice.Settings)
	a.instruct(ctx, result.Differences, drifted)
	a.noteDrift(drifted)
	a.noteVolatile(result)
	if result.LacksStrategy {
		a.note("No setting was found for the rollout's strategy, and the old pod may keep the new one out. So apply the fix first.")
	}
	return nil
}

// explain adds to an error what --chart could do about it.
func explain(err error, chart chartvalues.Chart, hasChart bool) error {
	lacking, lacks := errors.AsType[*chartvalues.LacksError](err)
	isOfChart := errors.Is(err, chartvalues.ErrNotRendered)
	switch {
	case lacks && lacking.NeedsSubcharts, isOfChart && len(chart.MissingSubcharts) > 0:
		return fmt.Errorf("%w; the release's record leaves out the subcharts, so give the whole chart with --chart", err)
	case isOfChart && !hasChart:
		return fmt.Errorf("%w; try the chart itself, with --chart", err)
	}
	return err
}

// withoutCredentials hides a value that looks like a credential, such as one in a list of the chart's own defaults.
func (a *adviser) withoutCredentials(settings []chartvalues.Setting) []chartvalues.Setting {
	redactor := a.redactor()
	settings = slices.Clone(settings)
	for i, setting := range settings {
		name := setting.Path[len(setting.Path)-1]
		if name == "value" && len(setting.Path) > 1 {
			name = setting.Path[len(setting.Path)-2]
		}
		named, _ := json.Marshal(map[string]any{"name": name, "value": setting.Value}) // It came from JSON.
		if _, hasCredential := redactor.Patch(named); hasCredential {
			settings[i] = chartvalues.Setting{Action: chartvalues.Edit, Path: setting.Path}
		}
	}
	return settings
}

func (a *adviser) noteVolatile(result chartvalues.Result) {
	if len(result.Volatile) == 0 {
		return
	}
	changed := lists.Join(result.Volatile, "and")
	if result.UsesLookup {
		changed += ", unless the chart looks up what is there"
	}
	a.note("Any upgrade also changes %s: the chart renders random text or the time. "+
		"If that is a password or a key, first put the present one in your values.", changed)
}
