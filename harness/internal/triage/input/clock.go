package input

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// A clock finds the time at which a saved input is judged, which is the newest time that it mentions.
type clock struct {
	newest time.Time
	// logStamp is the latest klog stamp, which has no year.
	logStamp string
	ages     map[*metav1.Time]time.Duration
}

var klogStamp = regexp.MustCompile(`^[IWEF](\d{4} \d\d:\d\d:\d\d)`)

func (c *clock) noteTime(at time.Time) {
	if at.After(c.newest) {
		c.newest = at
	}
}

func (c *clock) noteLogTime(line string) {
	if stamp := klogStamp.FindStringSubmatch(line); stamp != nil {
		c.logStamp = max(c.logStamp, stamp[1])
	}
}

func (c *clock) noteTimes(o runtime.Object, meta metav1.Object) {
	c.noteTime(meta.GetCreationTimestamp().Time)
	switch o := o.(type) {
	case *corev1.Event:
		c.noteTime(snapshot.EventTime(o))
	case *corev1.Node:
		for _, condition := range o.Status.Conditions {
			c.noteTime(condition.LastHeartbeatTime.Time)
		}
	case *corev1.Pod:
		for _, condition := range o.Status.Conditions {
			c.noteTime(condition.LastTransitionTime.Time)
		}
		for _, status := range snapshot.ContainerStatuses(o) {
			if running := status.State.Running; running != nil {
				c.noteTime(running.StartedAt.Time)
			}
			if end := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); end != nil {
				c.noteTime(end.FinishedAt.Time)
			}
		}
	}
}

// noteAge remembers an age such as "5m2s", from which resolveTimes sets the time.
func (c *clock) noteAge(at *metav1.Time, age string) {
	if c.ages == nil {
		c.ages = map[*metav1.Time]time.Duration{}
	}
	if agePart.MatchString(age) {
		c.ages[at] = parseAge(age)
	}
}

// resolveTimes returns the time of the input, and turns every noted age into a time before it.
func (c *clock) resolveTimes() time.Time {
	now := c.newest.UTC()
	// Nodes report at least this often, so a log that is further ahead is in another time zone.
	const heartbeat = 10 * time.Minute
	logged, err := time.Parse("2006 0102 15:04:05", fmt.Sprint(now.Year(), " ", c.logStamp))
	if err == nil && logged.After(now) && logged.Sub(now) < heartbeat {
		now = logged
	}
	if now.IsZero() && len(c.ages) > 0 {
		now = time.Unix(0, 0).UTC() // Any time will do where there are only ages.
	}
	for at, age := range c.ages {
		at.Time = now.Add(-age)
	}
	return now
}
