package run

import (
	"math/rand/v2"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// Order says how often the scenarios of a suite run, and whether they are shuffled.
type Order struct {
	Repeat int
	// Seed shuffles each pass, unless it is nil.
	Seed *uint64
}

// Of lists each run that is to be made.
func (o Order) Of(scenarios []*scenario.Scenario) []*scenario.Scenario {
	runs := slices.Repeat(scenarios, o.Repeat)
	if o.Seed != nil && len(scenarios) > 0 {
		random := rand.New(rand.NewPCG(*o.Seed, 0))
		for pass := range slices.Chunk(runs, len(scenarios)) {
			random.Shuffle(len(pass), func(i, j int) { pass[i], pass[j] = pass[j], pass[i] })
		}
	}
	return runs
}
