// Package report writes what concerns the lab: the results of runs as text, Markdown, HTML, JUnit and GitHub annotations,
// and the lists of scenarios, clusters and the host's checks. It shows each cause as triage/report does.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

const hypothesisNote = "The report never found its cause: this is one way to its symptom."

const onlyCauseNote = "only the cause was reproduced, not the error"

// redactor knows no particular secret, so it finds credentials by their shape alone.
var redactor redact.Redactor

func succeeded(r run.Result) bool { return r.Passed && !r.Aborted }

func failuresFirst(results []run.Result) (ordered []run.Result, passes int) {
	var passed, others []run.Result
	for _, r := range results {
		if succeeded(r) {
			passed = append(passed, r)
		} else {
			others = append(others, r)
		}
	}
	return slices.Concat(others, passed), len(passed)
}

func totalSeconds(r run.Result) (seconds float64) {
	for _, phase := range r.Phases {
		seconds += phase.Seconds
	}
	return seconds
}

func describePhases(r run.Result) []string {
	phases := make([]string, len(r.Phases))
	for i, phase := range r.Phases {
		phases[i] = fmt.Sprintf("%s %.1fs", phase.Name, phase.Seconds)
	}
	return phases
}

func outcome(r run.Result) string {
	switch {
	case r.Aborted:
		return "could not be run"
	case r.Passed:
		return "passed"
	}
	return "failed"
}

// headline is the outcome, and for a replay what it falls short of.
func headline(r run.Result) string {
	if r.OnlyCause() == nil || r.Aborted {
		return outcome(r)
	}
	return outcome(r) + ": " + onlyCauseNote
}

// describeErrors quotes both errors of a replay that reproduced only the cause, and says how to come closer.
func describeErrors(r run.Result) string {
	only := r.OnlyCause()
	if only == nil {
		return ""
	}
	lines := []string{
		"In the cluster: " + redactor.Text(only.OriginalError),
		"In the replay:  " + redactor.Text(only.ReplayedError),
		only.Advice,
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func describeEnding(r run.Result) string {
	format := "passed in %.0fs: reproduced, diagnosed and repaired"
	hasOnlyCause := r.OnlyCause() != nil
	wasBootstrap := slices.ContainsFunc(r.Phases, func(phase run.Phase) bool { return phase.Name == "bootstrap" })
	switch {
	case hasOnlyCause && !r.Passed:
		format = "failed after %.0fs: " + onlyCauseNote
	case hasOnlyCause && r.Kept != nil:
		format = "left broken after %.0fs: " + onlyCauseNote
	case hasOnlyCause:
		format = "passed in %.0fs: " + onlyCauseNote
	case !r.Passed:
		format = "failed after %.0fs"
	case r.Manifests != nil || wasBootstrap:
		format = "passed in %.0fs: the cluster bootstraps"
	case len(r.Rounds) == 0:
		format = "passed in %.0fs: no cause was found"
	case r.Kept != nil:
		format = "reproduced in %.0fs, and left broken"
	}
	return fmt.Sprintf(format, totalSeconds(r))
}

// describeWait says how the 'repro wait' that ran beside an installer ended.
func describeWait(installer run.Installer) string {
	result := installer.Wait
	when := fmt.Sprintf("after %.0fs", result.Seconds)
	if result.TimedOut {
		when = "at its time-out"
	}
	first, _ := result.FirstError()
	return fmt.Sprintf("ends %s, %s: %s", when, result.Status, cmp.Or(string(first.ID), result.Summary))
}

// failureText is a run's error, followed by each cause that it found.
func failureText(r run.Result) string {
	parts := []string{cmp.Or(r.Error, outcome(r))}
	for _, round := range r.Rounds {
		heading := string(round.Cause.ID)
		if round.Cause.File != "" {
			heading += fmt.Sprint(" at ", round.Cause.Position)
		}
		parts = append(parts, heading+"\n"+triage.CauseText(round.Cause))
	}
	return strings.Join(parts, "\n\n")
}

func hypothesisTag(hypothesis bool) string {
	if hypothesis {
		return " (hypothesis)"
	}
	return ""
}
