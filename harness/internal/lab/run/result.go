package run

import (
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

// Result is what happened to one scenario.
type Result struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Causes has the first error of each round.
	Causes     []cause.ID `json:"causes"`
	Phases     []Phase    `json:"phases"`
	Hypothesis bool       `json:"hypothesis,omitempty"`
	Rounds     []Round    `json:"rounds"`
	Installer  *Installer `json:"installer,omitempty"`
	Manifests  *Manifests `json:"manifests,omitempty"`
	Replay     *Replay    `json:"replay,omitempty"`
	// Reused means that the cluster had served an earlier scenario, and was proven clean.
	Reused bool `json:"reused,omitempty"`
	// RealImages held real programs. Every other image was a stand-in.
	RealImages []string `json:"realImages"`
	// Origins says where each of RealImages came from.
	Origins map[string]Origin `json:"origins,omitempty"`
	// UnknownCalls are those that the simulated cloud could not answer.
	UnknownCalls []string `json:"unknownCalls,omitempty"`
	Error        string   `json:"error,omitempty"`
	Artifacts    string   `json:"artifacts,omitempty"`
	// Reproduced means that the diagnosis named the first cause that was expected.
	Reproduced bool `json:"-"`
	// Aborted means that it could not be run, so Error is not about the scenario.
	Aborted bool  `json:"-"`
	Kept    *Kept `json:"kept,omitempty"`
}

// NewResult returns one whose lists are empty, so that its JSON has no null.
func NewResult(name string) Result {
	return Result{Name: name, Causes: []cause.ID{}, Phases: []Phase{}, Rounds: []Round{}, RealImages: []string{}}
}

func (r Result) hasApplied(fix cause.FixID) bool {
	return slices.ContainsFunc(r.Rounds, func(round Round) bool { return round.Applied != nil && round.Applied.ID == fix })
}

// Origin is where a real image came from.
type Origin struct {
	Source Source `json:"source"`
	// From is the file, the image in the engine, or the package and its version.
	From string `json:"from"`
}

// Source is a kind of origin.
type Source string

// A scenario names one of the first three, and --image gives the last.
const (
	Published Source = "published"
	Archive   Source = "archive"
	Module    Source = "module"
	Given     Source = "given"
)

// Manifests says how a user's manifests were made to run on kind.
type Manifests struct {
	Placeholders []string `json:"placeholders,omitempty"`
	Adjusted     []string `json:"adjusted,omitempty"`
}

// Phase is one step of a run, and its time.
type Phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// Round is a cause that was found, and what was done about it.
type Round struct {
	Cause cause.Cause `json:"cause"`
	// Offered is every fix in the plan, and Applied the one that was used.
	Offered []remedy.Option `json:"offered,omitempty"`
	Applied *cause.Fix      `json:"applied,omitempty"`
}

// Installer sets what the reporter's installer said beside what 'repro wait' says of the same cluster.
type Installer struct {
	Said        string      `json:"said"`
	Succeeded   bool        `json:"succeeded"`
	WaitCommand string      `json:"waitCommand"`
	Wait        wait.Result `json:"wait"`
}

// Kept says how to reach and remove a cluster that was left running.
type Kept struct {
	Cluster    string `json:"cluster"`
	Kubeconfig string `json:"kubeconfig"`
	Registry   string `json:"registry"`
	Kubectl    string `json:"kubectl"`
	Clean      string `json:"clean"`
}
