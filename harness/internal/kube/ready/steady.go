package ready

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Steady tells whether a state has held for long enough.
type Steady struct {
	For time.Duration

	since time.Time
	// runs names each container with its pod and its restart count.
	runs string
}

// Reset forgets how long the state has held.
func (s *Steady) Reset() { s.since = time.Time{} }

// Holds records that the state holds now with these pods, and reports whether it has held for long enough.
// A restart or a new pod resets the time.
func (s *Steady) Holds(now time.Time, pods []*corev1.Pod) bool {
	var runs []string
	for _, pod := range pods {
		for _, status := range pod.Status.ContainerStatuses {
			runs = append(runs, fmt.Sprint(pod.UID, status.Name, status.RestartCount))
		}
	}
	slices.Sort(runs)
	current := strings.Join(runs, " ")
	if s.since.IsZero() || current != s.runs {
		s.since = now
		s.runs = current
	}
	return now.Sub(s.since) >= s.For
}
