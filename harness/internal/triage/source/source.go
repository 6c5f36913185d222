// Package source says how to make a fix where an object comes from, so that its owner does not revert it.
package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// timeout bounds the whole search, because a template can run for ever.
const timeout = 3 * time.Minute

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
}

// Change is what a fix does to an object that the owner manages.
type Change struct {
	Object        object.Ref
	Before, After client.Object
	// Patch is the change as a strategic merge patch, if there is one to show. Redacted means that it has lost a credential.
	Patch    json.RawMessage
	Redacted bool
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
	record *record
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
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the search for values has taken over %s", timeout))
		defer cancel()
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
		changes = append(changes, chartvalues.Change{Object: change.Object, Before: change.Before, After: change.After})
	}
	result, err := chartvalues.Find(ctx, chart, changes...)
	if err != nil {
		return explain(err, chart, a.Chart != "")
	}
	a.advice.Settings = a.withoutCredentials(result.Settings)
	a.advice.Values, _ = chartvalues.Overlay(a.advice.Settings)
	if err := a.instruct(ctx, result.Unrendered); err != nil {
		return err
	}
	a.noteLimits(result)
	return nil
}

// explain adds to an error what --chart could do about it.
func explain(err error, chart chartvalues.Chart, hasChart bool) error {
	_, lacks := errors.AsType[*chartvalues.LacksError](err)
	isOfChart := errors.Is(err, chartvalues.ErrNotRendered)
	switch {
	case (lacks || isOfChart) && len(chart.MissingSubcharts) > 0:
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

func (a *adviser) noteLimits(result chartvalues.Result) {
	if result.LacksStrategy {
		a.note("The chart lacks a setting for the rollout's strategy, and the old pod may keep the new one out. So apply the fix first.")
	}
	if len(result.Differences) > 0 {
		a.note("Even without these values, the chart renders %s otherwise than the release has it. "+
			"It may ask the cluster, which a render here cannot, have had a post-renderer, or not be the chart that was installed.",
			chartvalues.Summarize(result.Differences))
	}
	a.noteVolatile(result)
	if a.record == nil {
		return
	}
	if drifted := a.record.drift(a.changes); len(drifted) > 0 {
		a.note("The cluster differs from the release in %s, as after an earlier fix. "+
			"An upgrade reverts that, unless the values have it too.",
			chartvalues.Summarize(drifted))
	}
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
