package bundle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var (
	// ownNote matches the notes that quote no error and no path.
	ownNote = regexp.MustCompile(`^(?:[^:]+: this user may not (?:list them|get it)$|some JSON in the text [\w ,]+$|` +
		`evidence that had to be removed: [\w ,()-]+$|` + prunedNoteStart + `[\w ,]*$)`)
	noteSubject = regexp.MustCompile(`^(?:the log of pod [a-z0-9.-]*/[a-z0-9.-]+|(?:Secret|ConfigMap) [a-z0-9./-]+|\d+ objects that do not parse|some YAML does not parse)`)
	dumpFile    = regexp.MustCompile(`(?:^|/)((?:nodes|pods|events|services|deployments|daemonsets|replicasets)\.(?:json|yaml)|logs\.txt): `)
	noteReason  = regexp.MustCompile(`(?i)forbidden|unauthorized|no preferred addresses found|no such host|no route to host|connection refused|connection reset|` +
		`i/o timeout|deadline exceeded|not found|waiting to start|tls|it is (?:truncated|empty|binary|damaged)|permission denied`)

	shellPrompt = regexp.MustCompile(`(?m)^[ \t]*(?:\(\S+\) )?(?:\[?[\w.-]+@[\w.-]+(?:[: ][^\s$#%]*)?\]? ?[$#%]|PS [A-Z]:\\[^>\n]*>)(?: |$)`)
	homeFolder  = regexp.MustCompile(`(?:/home/|/Users/|[A-Za-z]:\\Users\\)[^/\\\s"':]+`)
)

// forgetMachine removes what tells of the capturing machine and its user, and not of the cluster.
func forgetMachine(s *snapshot.Snapshot) {
	var notes []string
	for _, note := range s.Unseen {
		if note = retell(note); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	s.Unseen = notes
	for i, line := range s.Lines {
		s.Lines[i] = forgetTerminal(line)
	}
	for i, log := range s.Logs {
		if log.Container == "" { // It was pasted, and may run on into the next command.
			s.Logs[i].Text = forgetTerminal(log.Text)
		}
	}
}

// retell builds a note anew from known words, because an error may quote any path, address or user.
func retell(note string) string {
	if ownNote.MatchString(note) {
		return note
	}
	subject := noteSubject.FindString(note)
	if file := dumpFile.FindStringSubmatch(note); subject == "" && file != nil {
		subject = file[1]
	}
	_, why, _ := strings.Cut(note, ": ")
	return cmp.Or(subject, "a file of the input") + ": " + cmp.Or(strings.ToLower(noteReason.FindString(why)), "it could not be read")
}

func forgetTerminal(text string) string {
	return homeFolder.ReplaceAllString(shellPrompt.ReplaceAllString(text, "$$ "), "~")
}

// settle makes the same bundle of the same cluster, and one that reads back as it was written.
func settle(s *snapshot.Snapshot) {
	s.Taken = s.Taken.UTC() // A zone tells where the machine is.
	sortByName(s.Nodes)
	sortByName(s.Pods)
	sortByName(s.Events)
	sortByName(s.Services)
	sortByName(s.Deployments)
	sortByName(s.ReplicaSets)
	sortByName(s.DaemonSets)
	sortByName(s.StatefulSets)
	sortByName(s.Jobs)
	for _, pod := range s.Pods {
		// Pasted text says that a pod is going, and not since when. JSON would write that as null.
		if pod.DeletionTimestamp != nil && pod.DeletionTimestamp.IsZero() {
			pod.DeletionTimestamp = new(metav1.NewTime(cmp.Or(s.Taken, time.Unix(0, 0))))
		}
	}
}

func sortByName[T metav1.Object](objects []T) {
	slices.SortStableFunc(objects, func(a, b T) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
}
