package main

import (
	"net/http"
	"slices"
)

// An adapter lets the cloud speak a real cloud's API, as far as that cloud's controller needs it to initialise nodes.
type adapter struct {
	// newProviderID returns a random providerID in that provider's form.
	newProviderID func() string
	handler       func(*cloud) http.Handler
	// networkIsOptional means that an instance has only a public address, unless the cloud is given a private network.
	networkIsOptional bool
	// needsTLS means that its clients send their credentials only over TLS.
	needsTLS bool
}

// adapters has an entry for each value of cloud.api in a scenario.
var adapters = map[string]adapter{
	"aws":       {newProviderID: newAWSProviderID, handler: (*cloud).awsAPI},
	"harvester": {newProviderID: newHarvesterProviderID, handler: newHarvester, needsTLS: true},
	"hetzner":   {newProviderID: newHetznerProviderID, handler: newHetzner, networkIsOptional: true},
	"stackit":   {newProviderID: newStackitProviderID, handler: newStackit},
}

// noteUnknownCall records a call that an adapter does not know, so that the run can report it. The caller holds the lock.
func (c *cloud) noteUnknownCall(call string) {
	const most = 20
	if len(c.state.UnknownCalls) < most && !slices.Contains(c.state.UnknownCalls, call) {
		c.state.UnknownCalls = append(c.state.UnknownCalls, call)
	}
}
