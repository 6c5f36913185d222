package main

import (
	"maps"
	"net/http"
	"slices"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

// A fault says what goes wrong when an instance is looked up, in no API's terms. Each API words it in its own way.
type fault struct {
	Kind faultKind `json:"kind"`
	// Node is the name of the one instance that has the fault. If it is empty, all have it.
	Node string `json:"node"`
	// Message takes the place of the API's own words for a refusal.
	Message string `json:"message"`
}

type faultKind string

const (
	// These strike every call.
	unreachable        faultKind = "unreachable"
	refusedCredentials faultKind = "refused-credentials"

	// These refuse the lookup.
	permissionDenied faultKind = "permission-denied"
	throttled        faultKind = "throttled"
	otherError       faultKind = "error"

	// These change the answer.
	noInstance   faultKind = "no-instance"
	twoInstances faultKind = "two-instances"
	noAddress    faultKind = "no-address"
	noPlacement  faultKind = "no-placement"
	noClusterTag faultKind = "no-cluster-tag"
)

func (c *cloud) hasFault(kind faultKind) bool {
	return slices.ContainsFunc(c.faults, func(f fault) bool { return f.Kind == kind })
}

// whenReachable calls listen before it returns, unless the cloud starts unreachable. It is then called once that fault has ended.
func (c *cloud) whenReachable(listen func()) {
	if !c.hasFault(unreachable) {
		listen()
		return
	}
	go func() {
		<-c.reachable
		listen()
	}()
}

// accepts reports whether a caller may sign in with a token or a key.
func (c *cloud) accepts(credential string) bool {
	return credential == c.config.Token && !c.hasFault(refusedCredentials)
}

// lookUp is findInstances for the instances that match. It returns them in the order of their names.
func (c *cloud) lookUp(matches func(cloudapi.Instance) bool) (found []cloudapi.Instance, refusal fault) {
	// A fault of the whole cloud also refuses a lookup that would find nothing.
	if _, refusal := c.findInstances(""); refusal.Kind != "" {
		return nil, refusal
	}
	for _, name := range slices.Sorted(maps.Keys(c.state.Instances)) {
		if !matches(c.state.Instances[name]) {
			continue
		}
		named, refusal := c.findInstances(name)
		if refusal.Kind != "" {
			return nil, refusal
		}
		// A twin has the name, and not the id.
		isOtherTwin := func(seen cloudapi.Instance) bool {
			return seen.ProviderID != c.state.Instances[name].ProviderID && !matches(seen)
		}
		found = append(found, slices.DeleteFunc(named, isOtherTwin)...)
	}
	return found, fault{}
}

// findInstances returns what a caller gets to see of the instances of a name, or else the fault that refuses the call.
// The state stays as it is, so that recovery is still checked against the true instance.
func (c *cloud) findInstances(name string) (found []cloudapi.Instance, refusal fault) {
	instance, exists := c.state.Instances[name]
	hasTwin := false
	for _, f := range c.faults {
		if f.Node != "" && f.Node != name {
			continue
		}
		switch f.Kind {
		case permissionDenied, throttled, otherError:
			return nil, f
		case noInstance:
			exists = false
		case twoInstances:
			hasTwin = true
		case noAddress:
			instance.InternalIP = ""
			instance.ExternalIP = ""
		case noPlacement:
			instance.Placement = nil
		case noClusterTag:
			instance.Cluster = ""
		case unreachable, refusedCredentials:
		}
	}
	switch {
	case !exists:
		return []cloudapi.Instance{}, fault{}
	case hasTwin:
		twin := cloudapi.Instance{Name: name, ProviderID: c.newProviderID(), Placement: instance.Placement, Cluster: instance.Cluster}
		return []cloudapi.Instance{twin, instance}, fault{}
	}
	return []cloudapi.Instance{instance}, fault{}
}

// endFaults removes every fault of a kind, as the cloud's operator would repair it.
func (c *cloud) endFaults(_ http.ResponseWriter, r *http.Request) {
	kind := faultKind(r.PathValue("kind"))
	if kind == unreachable && c.hasFault(unreachable) {
		close(c.reachable)
	}
	c.faults = slices.DeleteFunc(c.faults, func(f fault) bool { return f.Kind == kind })
	c.noteChange()
}
