package remedy_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

var (
	fixRow   = regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| (.+) \\| (yes|no) \\|")
	codeSpan = regexp.MustCompile("`([a-z-]+)`")
)

type documentedFix struct {
	// causes is empty for a fix that any cause may have.
	causes  []string
	needsID bool
}

func documentedFixes() map[string]documentedFix {
	fixes := map[string]documentedFix{}
	for _, row := range fixRow.FindAllStringSubmatch(string(must(os.ReadFile("../../../../docs/fixes.md"))), -1) {
		fix := documentedFix{needsID: row[3] == "yes"}
		for _, span := range codeSpan.FindAllStringSubmatch(row[2], -1) {
			fix.causes = append(fix.causes, span[1])
		}
		fixes[row[1]] = fix
	}
	return fixes
}

func TestTheTableOfFixesHasEveryFix(t *testing.T) {
	documented := documentedFixes()
	want := slices.DeleteFunc(remedy.FixIDs(), func(id string) bool { return id == string(cause.Manual) })
	if got := slices.Sorted(maps.Keys(documented)); !slices.Equal(got, want) {
		t.Errorf("docs/fixes.md has the rows\n%s\nwant\n%s", strings.Join(got, " "), strings.Join(want, " "))
	}
	for id, fix := range documented {
		for _, name := range fix.causes {
			if _, err := diagnose.ParseID(name); err != nil {
				t.Errorf("the row of %s: %v", id, err)
			}
		}
	}
}

func TestTheTableOfFixesAgreesWithWhatTheRulesOffer(t *testing.T) {
	documented := documentedFixes()
	for _, name := range fixtures.Names(t, "*.[0-9]") {
		for _, found := range diagnose.Run(fixtures.Load(t, name)).Causes {
			for _, fix := range found.Fixes {
				row := documented[string(fix.ID)]
				namesCause := len(row.causes) == 0 || slices.Contains(row.causes, string(found.ID))
				needsID := row.needsID || (found.Severity == cause.Warning && fix.ID != cause.Manual)
				if !namesCause || needsID != (fix.Risk != "") {
					t.Errorf("%s offers %s for %s with the risk %q, and docs/fixes.md has %+v", name, fix.ID, found.ID, fix.Risk, row)
				}
			}
		}
	}
}
