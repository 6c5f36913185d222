package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

const (
	// lookupTimeout bounds the reading of a single object.
	lookupTimeout = 30 * time.Second
	// journalIndex is the cache's folder of links to unfinished recreations.
	journalIndex = "unfinished"
)

// unfinishedResult is a recreation that an earlier process began.
type unfinishedResult struct {
	Object   object.Ref `json:"object"`
	UndoFile string     `json:"undoFile"`
	// File records the recreation. If the user deletes it, the object stays deleted.
	File string `json:"file"`
}

func openJournal() remedy.Journal {
	index, _ := cache.Folder(journalIndex) // Without one, an entry is still found from its own folder.
	return remedy.Journal{Index: index}
}

// newApplier returns an applier that adds each recreation to the journal. It copies the entry only at that moment,
// so the caller may set its UndoFile later.
func (f *fixCommand) newApplier(ctx context.Context, t target, entry *remedy.Entry) remedy.Applier {
	record := func(recreation remedy.Recreation) (finished func(), err error) {
		filled := *entry
		filled.Recreation = recreation
		filled.Cluster = identifyCluster(context.WithoutCancel(ctx), t)
		filled.UndoFile, err = filepath.Abs(entry.UndoFile)
		if err != nil {
			return nil, err
		}
		added, err := openJournal().Add(filled)
		if err != nil {
			return nil, err
		}
		return added.Remove, nil
	}
	return remedy.Applier{Client: t.Client, Record: record, Note: f.note}
}

func identifyCluster(ctx context.Context, t target) remedy.ClusterID {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return remedy.Identify(ctx, t.Client)
}

func isUnfinished(ctx context.Context, t target, entry *remedy.Entry) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	unfinished, err := entry.IsUnfinished(ctx, t.Client)
	if err != nil {
		return false, fmt.Errorf("cannot tell whether the recreation of %s that %s records has finished: %w", entry.Object, entry.Path, err)
	}
	return unfinished, nil
}

// lockUnfinished locks and returns the recreations that killed processes left on this cluster.
// It fails if a running process holds one.
func (f *fixCommand) lockUnfinished(ctx context.Context, t target) ([]*remedy.Entry, error) {
	entries, err := openJournal().Find(".", filepath.Dir(f.undoFile), filepath.Dir(f.undo))
	if err != nil {
		f.note("cannot read the record of an unfinished fix: " + err.Error())
	}
	if len(entries) == 0 {
		return nil, nil
	}
	cluster := identifyCluster(ctx, t)
	var claimed []*remedy.Entry
	for _, entry := range entries {
		if !entry.Cluster.Is(cluster) {
			f.note(fmt.Sprintf("the recreation of %s on another cluster (%s) is not finished; run 'repro fix' there, or delete %s",
				entry.Object, entry.Cluster.Server, entry.Path))
			continue
		}
		if !entry.Lock() {
			return nil, fmt.Errorf("%w: another 'repro fix' is recreating %s; run this again once it has ended",
				remedy.ErrNothingChanged, entry.Object)
		}
		unfinished, err := isUnfinished(ctx, t, entry)
		switch {
		case err != nil:
			return nil, err
		case unfinished:
			claimed = append(claimed, entry)
		default:
			entry.Remove()
		}
	}
	return claimed, nil
}

// removeFinishedEntries removes the entries whose objects are back.
func removeFinishedEntries(ctx context.Context, t target, entries []*remedy.Entry) {
	for _, entry := range entries {
		unfinished, err := isUnfinished(ctx, t, entry)
		if err == nil && !unfinished {
			entry.Remove()
		}
	}
}

func describeUnfinished(entry *remedy.Entry) string {
	command := "fix"
	if entry.Undoing {
		command = "undo"
	}
	return fmt.Sprintf("an earlier %s is unfinished: it deleted %s, and ended before it had created it again", command, entry.Object)
}

// offerToFinish runs instead of planning a fix, because the missing object would mislead a diagnosis.
func (f *fixCommand) offerToFinish(ctx context.Context, t target, entries []*remedy.Entry) error {
	first := entries[0]
	var result fixResult
	for _, entry := range entries {
		result.Unfinished = append(result.Unfinished, unfinishedResult{Object: entry.Object, UndoFile: entry.UndoFile, File: entry.Path})
		if entry.Undoing {
			first = entry
		}
	}
	result.UndoFile = first.UndoFile
	if !f.apply {
		result.Verdict = cause.Verdict{Status: cause.Broken, Summary: describeUnfinished(first), Causes: []cause.Cause{}}
		result.Next = []string{f.finishCommand(), f.undoCommand(first.UndoFile)}
		defer f.note("nothing was changed; --apply finishes it, --undo restores what was there before the fix, and deleting " +
			first.Path + " gives it up")
		return writeWithVerdict(f.Command, result, result.Verdict)
	}

	for _, entry := range entries {
		f.note(describeUnfinished(entry))
	}
	if err := f.confirm(ctx, "Finish it as it was planned, on "+t.String()); err != nil {
		return err
	}
	if _, err := f.finishAll(ctx, t, entries); err != nil {
		return err
	}
	result.Applied = true
	if !first.Undoing {
		f.note("to revert: " + f.undoCommand(first.UndoFile))
		return f.waitForRecovery(ctx, t, first.Object, first.TaintsNodes, result)
	}
	f.note("to undo the rest, if any: " + f.undoCommand(first.UndoFile))
	f.waitForFaultToReturn(ctx, t, []object.Ref{first.Object})
	verdict, err := t.diagnose(ctx)
	if err != nil {
		return err
	}
	result.Verdict = verdict
	return writeWithVerdict(f.Command, result, verdict)
}

// finishAll returns the objects that it created. If a fix and its undo were both cut short, it finishes the undo, which came later.
func (f *fixCommand) finishAll(ctx context.Context, t target, entries []*remedy.Entry) ([]object.Ref, error) {
	defer removeFinishedEntries(context.WithoutCancel(ctx), t, entries)
	latest := map[object.Ref]*remedy.Entry{}
	for _, entry := range entries {
		if latest[entry.Object] == nil || entry.Undoing {
			latest[entry.Object] = entry
		}
	}
	applier := remedy.Applier{Client: t.Client, Note: f.note}
	var created []object.Ref
	for ref, entry := range latest {
		err := f.uninterrupted(ctx, func(ctx context.Context) error { return applier.Finish(ctx, entry.Recreation, entry.Remove) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ref, err)
		}
		created = append(created, ref)
	}
	return created, nil
}
