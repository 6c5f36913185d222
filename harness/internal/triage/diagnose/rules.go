package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Rule recognises one cause, and documents it.
type Rule struct {
	ID cause.ID `json:"id"`
	// What is wrong, the Signs by which it is recognised, and its Remedy, each for a person.
	What   string `json:"what"`
	Signs  string `json:"signs"`
	Remedy string `json:"remedy"`
	// Example is a public report of it.
	Example string `json:"example,omitempty"`

	stage stage
	find  func(*view) []*finding
	// foresee finds in manifests what find would learn only from a running cluster. It may be nil.
	foresee func(*view) []*finding
}

// A stage says how far a controller gets.
type stage int

const (
	absent stage = iota
	unscheduled
	starting
	working
	// afterwards is for faults that outlast the taint.
	afterwards
)

// Where several rules know a line, the first in this list claims it.
var rules = []*Rule{
	admissionRejected,
	nodeSelectorMismatch, missingToleration, insufficientResources, rolloutBlocked, cniDeadlock, cniNotReady,
	hostFileMissing, configObjectMissing,
	imageWrongArchitecture, imageNotFound, imagePullFailed,
	wrongEntrypoint, unknownFeatureGate, unknownFlag, unknownCloudProvider, portInUse, probeMisconfigured,
	rbacDenied, dnsDeadlock, cloudAPIUnreachable, routesNotConfigured,
	providerIDInvalid, nodeIPMismatch, instanceNotFound, cloudConfigInvalid,
	nodeControllerDisabled, nodeNeverInitialized, foreignTaint, loadBalancerNoTargets,
	controllerCrashing, ccmNotInstalled,
}

// Rules lists the catalogue, with what blocks first at the front.
func Rules() []*Rule {
	return slices.SortedFunc(slices.Values(rules), func(a, b *Rule) int { return a.ID.Rank() - b.ID.Rank() })
}

// eachClue makes a rule of a test on one line. A suspect gets one finding: on the line that ended
// it if that matches, and else on the last that does.
func eachClue(match func(*view, *clue) *finding) func(*view) []*finding {
	return func(v *view) []*finding {
		var found []*finding
		for _, w := range v.suspects {
			var best *finding
			for _, c := range w.clues {
				if c.claimed {
					continue
				}
				if f := match(v, c); f != nil {
					c.claimed, f.on, f.clue = true, w, c
					if best == nil || c.decisive || !best.clue.decisive {
						best = f
					}
				}
			}
			if best != nil {
				found = append(found, best)
			}
		}
		return found
	}
}

// eachSuspect makes a rule of a test on one workload.
func eachSuspect(examine func(*view, *workload) *finding) func(*view) []*finding {
	return func(v *view) []*finding {
		var found []*finding
		for _, w := range v.suspects {
			if f := examine(v, w); f != nil {
				f.on = cmp.Or(f.on, w)
				if !slices.ContainsFunc(found, func(earlier *finding) bool { return earlier.on == f.on }) {
					found = append(found, f)
				}
			}
		}
		return found
	}
}

// once makes a rule of a test on the whole cluster.
func once(examine func(*view) *finding) func(*view) []*finding {
	return func(v *view) []*finding {
		if f := examine(v); f != nil {
			return []*finding{f}
		}
		return nil
	}
}

// firstOf tries ways to recognise a cause until one finds it.
func firstOf(ways ...func(*view) []*finding) func(*view) []*finding {
	return func(v *view) []*finding {
		for _, find := range ways {
			if found := find(v); len(found) > 0 {
				return found
			}
		}
		return nil
	}
}

func fact(source, format string, args ...any) []cause.Evidence {
	return []cause.Evidence{{Source: source, Text: fmt.Sprintf(format, args...)}}
}

func manual(summary string, steps ...string) cause.Fix {
	return cause.Fix{ID: cause.Manual, Summary: summary, Steps: steps}
}

// kubectl writes a command about an object. Names come from the evidence, so each word is quoted.
func kubectl(verb string, ref object.Ref, more ...string) string {
	if ref.Name == "" {
		ref = object.Ref{Kind: "KIND", Namespace: "NAMESPACE", Name: "NAME"}
	}
	return shellescape.QuoteCommand(slices.Concat([]string{"kubectl", verb}, ref.KubectlArgs(), more))
}
