// Package cause has the types in which a diagnosis is stated. Detection, remediation and reports share them.
package cause

// ID names a cause. The ids are part of the command's interface. Each is declared beside its rule, in package diagnose.
type ID string

// Traits is what holds for a cause wherever it is found. Its rule declares them, and each Cause carries them.
// Code outside the rules asks for a trait, and never for a particular id.
type Traits struct {
	// Rank is lower for a cause that blocks sooner. Causes are listed, and fixed, in this order.
	Rank Rank
	// Stage says how far the controller gets.
	Stage Stage
	// Supersedes lists the causes that a line does not show once it has shown this one.
	// Between two causes of which neither supersedes the other, the lower rank wins.
	Supersedes []ID
	// IsFallback marks a cause that is looked for only when all others have been.
	IsFallback bool
	// IsCatchAll marks a cause that only quotes an error which no rule knows.
	IsCatchAll bool
	// CanHeal means that it may go away without a change to the workload, so that waiting can help.
	// A rule may know better for one finding.
	CanHeal bool
	// NeedsOtherSettings means that it heals only once someone changes the workload's settings or credentials.
	NeedsOtherSettings bool
	// AllowsNodeInitialisation means that nodes get initialised in spite of it.
	AllowsNodeInitialisation bool
	// LogMayBeStale means that it is read from a log, which goes on complaining of a value that has been deleted since.
	LogMayBeStale bool
	// PreventsContainers means that the pods never get a container, so they need no grace period when they are replaced.
	PreventsContainers bool
}

// Rank orders causes by a controller's life, in which what comes earlier hides what comes later.
type Rank int

// A cause's rank is one of these, plus a number below 100 that orders it among the causes of that step.
const (
	RankInstall Rank = 100 * (iota + 1)
	RankScheduling
	RankMounts
	RankImage
	RankStartUp
	RankConnections
	RankNodes
	RankAfterInitialisation
)

// Stage says how far a controller gets.
type Stage int

// The stages.
const (
	NoPod Stage = iota
	Unscheduled
	Starting
	Running
	// AfterTaint is for a fault that is still there when the nodes have lost the cloud's taint.
	AfterTaint
)
