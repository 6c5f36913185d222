package snapshot

import "github.com/ccm-repro/ccm-repro/harness/internal/kube/object"

// Config is a Secret or a ConfigMap without its data.
type Config struct {
	object.Ref
	Keys []string `json:"keys,omitempty"`
}

// Env is the Kind of a Value that came from a container's environment or arguments.
const Env = "env"

// Value is text that was dropped from an object, but that a log or an event may repeat.
type Value struct {
	// Kind is object.Secret, object.ConfigMap or Env.
	Kind string
	// Key is the entry's, the variable's or the flag's name.
	Key  string
	Text string
}
