package upstream

import (
	_ "embed"
	"fmt"
	"sync"

	"sigs.k8s.io/yaml"
)

//go:embed history.yaml
var historyYAML []byte

// history is what changed between the oldest and the newest version.
type history struct {
	Sources []string            `json:"sources"`
	Flags   map[string]life     `json:"flags"`
	Gates   map[string]gateLife `json:"gates"`
}

// life is the span of versions that have a flag or a gate. A zero leaves that end open.
type life struct {
	Added   minor `json:"added"`
	Removed minor `json:"removed"`
	Doubt   doubt `json:"doubt"`
}

// gateLife adds the version from which a gate takes one value only.
type gateLife struct {
	life
	Locked minor `json:"locked"`
	To     bool  `json:"to"`
}

// doubt says which rejections a provider's build may not share.
type doubt string

const (
	doubtEarly doubt = "early" // those before it was added
	doubtAll   doubt = "all"
)

var known = sync.OnceValue(func() history {
	var h history
	if err := yaml.UnmarshalStrict(historyYAML, &h); err != nil {
		// The file is part of the program, and every test of this package reads it.
		panic(fmt.Errorf("reading history.yaml: %w", err))
	}
	return h
})
