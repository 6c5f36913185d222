package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// RunRedacted is Run for a snapshot that is redacted already. It is quicker, for a caller that tries out what the verdict needs.
func RunRedacted(s *snapshot.Snapshot) cause.Verdict { return judge(s, nil) }

// IsOfOtherComponent reports whether a pasted line shows that a program which is no suspect wrote it, such as the kubelet.
func IsOfOtherComponent(line string) bool { return otherComponent.MatchString(line) }
