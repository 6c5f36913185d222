package input

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func (c *collection) collectConfig(config snapshot.Config, values []snapshot.Value) {
	c.collectValues(values)
	c.mu.Lock()
	defer c.mu.Unlock()
	if config.Name != "" {
		keys := slices.Concat(config.Keys, c.configs[config.Ref].Keys)
		slices.Sort(keys)
		config.Keys = slices.Compact(keys)
		c.configs[config.Ref] = config
	}
}

// collectValues keeps each once, however many replicas share it.
func (c *collection) collectValues(values []snapshot.Value) {
	if len(values) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, value := range values {
		c.values[value] = struct{}{}
	}
}

func (c *collection) sortedConfigs() []snapshot.Config {
	return slices.SortedFunc(maps.Values(c.configs), func(a, b snapshot.Config) int { return cmp.Compare(a.String(), b.String()) })
}

func (c *collection) sortedValues() []snapshot.Value {
	return slices.SortedFunc(maps.Keys(c.values), func(a, b snapshot.Value) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Kind, b.Kind))
	})
}
