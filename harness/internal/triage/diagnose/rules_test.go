package diagnose

import (
	"slices"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func TestEveryRuleIsComplete(t *testing.T) {
	ranks := map[cause.Rank]cause.ID{}
	for _, rule := range Rules() {
		if rule.What == "" || rule.Signs == "" || rule.Remedy == "" || rule.find == nil {
			t.Errorf("%s lacks a text or a way to find it", rule.ID)
		}
		if RuleFor(rule.ID) != rule {
			t.Errorf("two rules have the id %s", rule.ID)
		}
		rank := rule.Traits.Rank
		if rank < cause.RankInstall {
			t.Errorf("%s has no rank", rule.ID)
		}
		if other, taken := ranks[rank]; taken {
			t.Errorf("%s has the rank of %s", rule.ID, other)
		}
		ranks[rank] = rule.ID
	}
}

func TestEveryCauseSaysWhetherARolloutCanBringItAbout(t *testing.T) {
	for _, rule := range Rules() {
		if _, isDecided := partsBehind[rule.ID]; !isDecided {
			t.Errorf("add %s to partsBehind, with the parts of a pod template that can bring it about, or with nil", rule.ID)
		}
	}
}

// This also fails on a cycle, on an id that does not exist, and on a fallback that supersedes an ordinary rule.
func TestARuleRunsBeforeThoseThatItSupersedes(t *testing.T) {
	order := runOrder()
	if len(order) != len(Rules()) {
		t.Fatalf("%d of %d rules run", len(order), len(Rules()))
	}
	for i, rule := range order {
		for _, id := range rule.Traits.Supersedes {
			if !slices.Contains(order[i+1:], RuleFor(id)) {
				t.Errorf("%s does not run before %s", rule.ID, id)
			}
		}
		if i > 0 && order[i-1].Traits.IsFallback && !rule.Traits.IsFallback {
			t.Errorf("%s runs after the fallback %s", rule.ID, order[i-1].ID)
		}
	}
}

// The command's contract orders causes by admission, scheduling, mounts, image, start-up, and then the CCM's work.
func TestCausesAreRankedByWhatBlocksFirst(t *testing.T) {
	life := []cause.ID{AdmissionRejected, MissingToleration, HostFileMissing, ImageNotFound, UnknownFlag, RBACDenied, InstanceNotFound}
	byRank := func(a, b cause.ID) int { return int(RuleFor(a).Traits.Rank - RuleFor(b).Traits.Rank) }
	if !slices.IsSortedFunc(life, byRank) {
		t.Errorf("the order is %v", IDs())
	}
}
