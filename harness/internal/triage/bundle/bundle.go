// Package bundle makes one small file of a snapshot, which is safe to post and gets the same verdict.
package bundle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// Bundle is a finished archive, with a summary of what it holds.
type Bundle struct {
	APIVersion string `json:"apiVersion"`
	Bytes      int    `json:"bytes"`
	Anonymized bool   `json:"anonymized"`
	// Kept compares what the bundle holds with what the cluster had.
	Kept []Count `json:"kept"`
	// Removed and Replaced count over all that was read, also in objects that were then left out.
	Removed  redact.Tally `json:"removed"`
	Replaced redact.Tally `json:"replaced,omitempty"`
	// Verdict is that of the whole cluster, and so are its counts.
	Verdict cause.Verdict `json:"verdict"`
	// SecretUnread means that a log may repeat a value that redaction did not know.
	SecretUnread bool `json:"-"`

	archive []byte
}

// scales multiply the limits in prune.go. Each is tried in turn until the pruned snapshot gets the same verdict.
// If none does, everything is kept.
var scales = []int{1, 4, 32}

// Make redacts s in place, and packs as little of it as gets the same verdict.
func Make(ctx context.Context, s *snapshot.Snapshot, anonymize bool) (*Bundle, error) {
	if len(countByKind(s)) == 0 {
		return nil, errors.New("there is nothing to capture: no node, workload, event or line was read; " +
			"see what 'repro diagnose' says of the same input")
	}
	b := &Bundle{SecretUnread: s.SecretUnread, APIVersion: snapshot.BundleVersion, Anonymized: anonymize, Removed: redact.Tally{}}
	b.redact(s)

	cluster := workloads.Group(s)
	kept := s
	keptVerdict := b.Verdict
	for _, scale := range scales {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		pruned := prune(s, cluster, b.Verdict, scale)
		prunedVerdict := diagnose.Run(pruned)
		if sameCauses(prunedVerdict, b.Verdict) {
			kept = pruned
			keptVerdict = prunedVerdict
			break
		}
	}
	b.Kept = keptCounts(kept)
	if !sameCounts(keptVerdict, b.Verdict) {
		kept.Unseen = slices.Concat([]string{prunedNote(b.Kept)}, kept.Unseen)
	}
	remedy.Vet(ctx, s, b.Verdict.Causes) // The bundle's report prints the commands.
	if err := b.pack(kept, gatherFacts(s, cluster)); err != nil {
		return nil, err
	}
	return b, b.check(ctx)
}

// redact removes from s all that must not be posted, and sets the verdict and the tallies.
func (b *Bundle) redact(s *snapshot.Snapshot) {
	unredacted := diagnose.Run(s)
	removeLocalDetails(s)
	normalize(s)
	// Redaction comes before pruning, since a kept log may repeat the credential or the name of what is not kept.
	var accounts []string
	if b.Anonymized {
		accounts = redact.Accounts(s)
	}
	maps.Copy(b.Removed, redact.Snapshot(s))
	cutLines := newPaste(s).keepOnlyEvidence()
	if cutLines > 0 {
		b.Removed["pasted lines that are no evidence"] = cutLines
	}
	if b.Anonymized {
		b.Replaced = redact.Anonymize(s, accounts...)
	}
	b.Verdict = diagnose.Run(s)
	if signature(b.Verdict) != signature(unredacted) {
		s.Unseen = append(s.Unseen, "evidence that had to be removed: with it, the verdict was "+signature(unredacted))
		b.Verdict.Unseen = s.Unseen
	}
}

// check opens the archive as its recipient will.
func (b *Bundle) check(ctx context.Context) error {
	s, err := input.ReadUntrusted(ctx, "-", bytes.NewReader(b.archive), workloads.Suspects())
	if err != nil {
		return fmt.Errorf("the bundle would not open: %w", cmp.Or(errors.Unwrap(err), err))
	}
	got := diagnose.Run(s)
	if signature(got) != signature(b.Verdict) {
		return fmt.Errorf("the bundle would read as %q, and the cluster as %q; please report this bug",
			signature(got), signature(b.Verdict))
	}
	return nil
}

// signature is the status and the causes' ids and severities, which neither redaction nor pruning may change.
// It holds no name from the cluster, so it is safe to quote.
func signature(v cause.Verdict) string {
	parts := []string{string(v.Status)}
	for _, c := range v.Causes {
		parts = append(parts, fmt.Sprintf("%s (%s)", c.ID, c.Severity))
	}
	return strings.Join(parts, ", ")
}

func sameCauses(a, b cause.Verdict) bool {
	return signature(a) == signature(b) && slices.EqualFunc(a.Causes, b.Causes, func(a, b cause.Cause) bool {
		return a.Object == b.Object && a.Confidence == b.Confidence
	})
}

func sameCounts(a, b cause.Verdict) bool {
	return a.Summary == b.Summary && reflect.DeepEqual(a.Causes, b.Causes)
}
