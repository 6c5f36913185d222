// Package emulated points a provider's real controller at the simulated cloud's emulation of its API, for --cloud.
package emulated

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Cloud has the settings with which a provider's controller works over the emulation.
type Cloud struct {
	// Simulated sets the simulated cloud up.
	Simulated scenario.Cloud
	// settings are given to the controller, whatever it had.
	settings []setting
	// DropsConfig means that the controller's --cloud-config could name other endpoints, which would win over the settings.
	DropsConfig bool
	// LacksRoutes means that the emulation has none.
	LacksRoutes bool

	// CanReplay means that the fields below are filled in, so that 'repro replay' can bring the cloud's errors about.
	CanReplay bool
	// TextVariables are those in which the controller takes any text. A placeholder in another, such as a switch, would stop it.
	TextVariables []string

	// NetworkVariable names the private network, if the cloud has such a thing.
	NetworkVariable string
	// AbsentNetwork matches the controller's error for a network that does not exist. Its group is the name.
	AbsentNetwork *regexp.Regexp
	// Logged is a part of what the controller logs when the cloud has a fault.
	Logged map[scenario.CloudFaultKind]string
}

// A setting is an environment variable. Its meaning completes the sentence "NAME is …".
type setting struct {
	variable, value, meaning string
}

const awsAccessKey = "example-access-key"

// Older controllers refuse a token that does not have 64 characters.
var hetznerToken = strings.Repeat("example-", 8)

// clouds has an entry for each value of --cloud.
var clouds = map[string]*Cloud{
	"aws": {
		Simulated: scenario.Cloud{API: "aws", Provider: "aws", Token: awsAccessKey},
		settings: []setting{
			{"AWS_ENDPOINT_URL", scenario.AdapterEndpoint, "the emulated cloud's address"},
			// A service's own variable would win over the general one, wherever the container got it from.
			{"AWS_ENDPOINT_URL_EC2", scenario.AdapterEndpoint, "that address too"},
			{"AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING", scenario.AdapterEndpoint, "that address too"},
			{"AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2", scenario.AdapterEndpoint, "that address too"},
			{"AWS_ENDPOINT_URL_KMS", scenario.AdapterEndpoint, "that address too"},
			{"AWS_ENDPOINT_URL_STS", scenario.AdapterEndpoint, "that address too"},
			{"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "false", "false, so that these count"},
			{"AWS_EC2_METADATA_SERVICE_ENDPOINT", scenario.AdapterEndpoint, "the emulated metadata service's address"},
			// With a key in the environment, the SDK asks no link-local address and no STS for one.
			{"AWS_ACCESS_KEY_ID", awsAccessKey, "one that the emulated cloud accepts"},
			{"AWS_SECRET_ACCESS_KEY", "example-secret-key", "made up"},
		},
		DropsConfig: true,
		LacksRoutes: true,
	},
	"hetzner": {
		Simulated: scenario.Cloud{API: "hetzner", Provider: "hcloud", Token: hetznerToken},
		settings: []setting{
			{"HCLOUD_ENDPOINT", scenario.AdapterEndpoint + "/v1", "the emulated cloud's address"},
			{"HCLOUD_TOKEN", hetznerToken, "one that the emulated cloud accepts"},
			{"HCLOUD_NETWORK_DISABLE_ATTACHED_CHECK", "true", "true, so that it asks no metadata service"},
			{"ROBOT_ENABLED", "false", "false, as the API of dedicated servers is not emulated"},
		},
		CanReplay:       true,
		TextVariables:   []string{"HCLOUD_NETWORK", "ROBOT_USER", "ROBOT_PASSWORD", "NODE_NAME"},
		NetworkVariable: "HCLOUD_NETWORK",
		AbsentNetwork:   regexp.MustCompile(`Network ([^"]*) not found`),
		Logged: map[scenario.CloudFaultKind]string{
			scenario.RefusedCredentials: "(unauthorized",
			scenario.PermissionDenied:   "(forbidden",
			scenario.Throttled:          "(rate_limit_exceeded",
			scenario.NoInstance:         "not found, requeuing",
		},
	},
}

// Names lists the values of --cloud.
func Names() []string { return slices.Sorted(maps.Keys(clouds)) }

// ReplayNames lists those that 'repro replay' takes.
func ReplayNames() []string {
	return lists.Filter(Names(), func(name string) bool { return clouds[name].CanReplay })
}

// Named returns the cloud that --cloud names, or nil for no name.
func Named(name string) (*Cloud, error) {
	cloud, isKnown := clouds[name]
	if !isKnown && name != "" {
		return nil, fmt.Errorf("--cloud takes %s, and not %q", lists.Join(Names(), "or"), name)
	}
	return cloud, nil
}

// CheckProvider fails for the controller of another emulated cloud. It would ignore this one's settings, and try its real endpoints.
func (c *Cloud) CheckProvider(provider string) error {
	for name, other := range clouds {
		if other != c && other.Simulated.Provider == provider {
			return fmt.Errorf("the controller has --cloud-provider=%s, so its cloud is %s, and not %s", provider, name, c.Simulated.API)
		}
	}
	return nil
}
