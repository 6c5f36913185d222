package limits

import (
	"os"
	"strings"
	"testing"
)

func TestTheDocsHaveTheSameTable(t *testing.T) {
	want := "| Limit | `diagnose`, `capture` | `replay` | `check` |\n| --- | --- | --- | --- |\n"
	for limit, row := range table {
		want += "| " + row.title + " |"
		for _, command := range []Command{Diagnose, Replay, Check} {
			if row.max[command] != none {
				want += " " + command.Format(Limit(limit))
			}
			want += " |"
		}
		want += "\n"
	}
	page, err := os.ReadFile("../../../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(page), "\n\n"+want+"\n") {
		t.Errorf("docs/limits.md should have this table:\n%s", want)
	}
}

func TestTheLimitItselfIsAllowed(t *testing.T) {
	if err := Replay.Enforce(Files, 50_000); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := Replay.Enforce(Files, 50_001); err == nil {
		t.Error("one more than the limit passed")
	}
}

func TestAnErrorSuggestsABundleOnlyWhereCaptureAllowsMore(t *testing.T) {
	for err, want := range map[Error]string{
		{Replay, Files}:        "50,000 files, so it may be an archive bomb; if you trust it, make a bundle",
		{Replay, ArchiveDepth}: "4 archives within each other, which no cluster reaches",
		{Diagnose, FileSize}:   "16 GiB in one file, which no cluster reaches",
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want %q", err, want)
		}
	}
}
