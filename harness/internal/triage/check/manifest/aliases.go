package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

// nodeCost is roughly the bytes that a node takes in JSON, apart from its text.
const nodeCost = 16

// An aliasChecker measures what the aliases of one file stand for without expanding them, so a bomb costs nothing.
type aliasChecker struct {
	file string
	// expanded is the size of all aliases so far.
	expanded int64
	// sizes has the size of each anchored node of the current document that has ended.
	sizes map[*yaml.Node]int64
}

// check makes sure that the aliases of some more documents are safe to follow.
func (c *aliasChecker) check(roots ...*yaml.Node) error {
	for _, root := range roots {
		// The parser carries anchors over to later documents, and kubectl does not.
		c.sizes = map[*yaml.Node]int64{}
		if _, err := c.measure(root); err != nil {
			return err
		}
	}
	return nil
}

func (c *aliasChecker) measure(node *yaml.Node) (int64, error) {
	if node.Kind == yaml.AliasNode {
		return c.measureAlias(node)
	}
	total := int64(nodeCost + len(node.Value))
	for _, part := range node.Content {
		size, err := c.measure(part)
		if err != nil {
			return 0, err
		}
		total += size
	}
	if node.Anchor != "" {
		c.sizes[node] = total
	}
	return total, nil
}

func (c *aliasChecker) measureAlias(alias *yaml.Node) (int64, error) {
	size, ended := c.sizes[alias.Alias]
	if !ended {
		return 0, fmt.Errorf("%s:%d: the alias *%s is inside its own anchor, or in another document than it: write the value out",
			c.file, alias.Line, alias.Value)
	}
	c.expanded += size
	if c.expanded > limits.Check.Max(limits.AliasSize) {
		return 0, fmt.Errorf("%s:%d: the aliases up to *%s expand to more than %s: nest fewer of them",
			c.file, alias.Line, alias.Value, limits.Check.Format(limits.AliasSize))
	}
	return size, nil
}

func checkAliases(file string, roots []*yaml.Node) error {
	checker := aliasChecker{file: file}
	return checker.check(roots...)
}
