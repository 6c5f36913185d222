package fromsnapshot

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// desiredPods is a DaemonSet's generation and the number of nodes that should run it.
const desiredPods scenario.JSONPath = "{.status.observedGeneration} {.status.desiredNumberScheduled}"

// expect adds checks to the symptom of the replayed cause.
func (d *draft) expect(checks ...scenario.Check) {
	d.fault.Symptom = append(d.fault.Symptom, checks...)
}

func (d *draft) expectEvent(reason, contains string) {
	d.expect(hasEvent(d.subject.ref, reason, contains))
}

func (d *draft) expectLog(contains string) { d.expect(hasLogged(d.subject.ref, contains)) }

func (d *draft) isUnscheduled() scenario.Check {
	// A DaemonSet creates no pod for a node that would not take it.
	if d.subject.ref.Kind == object.DaemonSet {
		return hasField(d.subject.ref, desiredPods, `[1-9]\d* 0`)
	}
	return hasEvent(d.subject.ref, "FailedScheduling", "")
}

func (d *draft) hasNodeControllerOff() scenario.Check {
	return hasLogged(d.subject.ref, `"cloud-node-controller" is disabled`)
}

func taintedNodes(count uint) scenario.Check { return scenario.Check{TaintedNodes: &count} }

func hasEvent(ref object.Ref, reason, contains string) scenario.Check {
	return scenario.Check{Event: &scenario.EventCheck{Of: scenario.Ref{Ref: ref}, Reason: reason, Contains: contains}}
}

func hasLogged(ref object.Ref, contains string) scenario.Check {
	return scenario.Check{Log: &scenario.LogCheck{Of: scenario.Ref{Ref: ref}, Contains: contains}}
}

func hasField(ref object.Ref, path scenario.JSONPath, pattern string) scenario.Check {
	return scenario.Check{Field: &scenario.FieldCheck{Of: scenario.Ref{Ref: ref}, Value: valueAt(path, pattern)}}
}

func hasPodWith(ref object.Ref, path scenario.JSONPath, pattern string) scenario.Check {
	return scenario.Check{Pod: &scenario.FieldCheck{Of: scenario.Ref{Ref: ref}, Value: valueAt(path, pattern)}}
}

func cloudHas(path scenario.JSONPath, pattern string) scenario.Check {
	return scenario.Check{Cloud: &scenario.CloudCheck{Value: valueAt(path, pattern)}}
}

func valueAt(path scenario.JSONPath, pattern string) scenario.Value {
	return scenario.Value{Path: path, Matches: scenario.Matching(pattern)}
}
