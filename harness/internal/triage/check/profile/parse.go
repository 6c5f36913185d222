package profile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// APIVersion names the format of a profile's file.
const APIVersion = "ccm-repro/profile/v1"

// A document is a profile as it is written.
type document struct {
	APIVersion        string      `yaml:"apiVersion"`
	Name              string      `yaml:"name"`
	Sources           []string    `yaml:"sources"`
	Nodes             []nodeEntry `yaml:"nodes"`
	DNSToleratesTaint bool        `yaml:"dnsToleratesTaint"`
	PodSecurity       string      `yaml:"podSecurity"`
	PodSecurityExempt []string    `yaml:"podSecurityExempt"`
}

var fieldNames = map[string][]string{
	"document":   {"apiVersion", "name", "sources", "nodes", "dnsToleratesTaint", "podSecurity", "podSecurityExempt"},
	"nodeEntry":  {"role", "name", "labels", "taints", "nodeIP", "minimum", "ports", "optionalPorts"},
	"taintEntry": {"key", "value", "effect"},
}

var podSecurityLevels = []string{"privileged", "baseline", "restricted"}

// Parse reads a profile in YAML or JSON. Without a name of its own, it gets that of its file.
func Parse(file string, text []byte) (Profile, error) {
	d, err := decode(file, text)
	if err != nil {
		return Profile{}, err
	}
	p, err := d.profile()
	if err != nil {
		return Profile{}, fmt.Errorf("%s: %w", file, err)
	}
	p.Name = cmp.Or(p.Name, filepath.Base(file))
	return p, nil
}

func decode(file string, text []byte) (document, error) {
	roots, err := yamlnode.Roots(text)
	if err != nil {
		return document{}, yamlnode.SyntaxError(file, err)
	}
	if len(roots) > 1 {
		return document{}, fmt.Errorf("%s:%d: a second document starts here: give one profile a file", file, roots[1].Line)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	// The one document may follow empty ones.
	var d *document
	for d == nil && err == nil {
		err = decoder.Decode(&d)
	}
	mismatch, isMismatch := errors.AsType[*yaml.TypeError](err)
	switch {
	case isMismatch:
		return document{}, fmt.Errorf("%s:%s", file, explainMismatch(mismatch.Errors[0]))
	case errors.Is(err, io.EOF):
		return document{}, nil
	case err != nil:
		return document{}, yamlnode.SyntaxError(file, err)
	}
	return *d, nil
}

var (
	unknownField = regexp.MustCompile(`^line (\d+): field (.*) not found in type profile\.(\w+)$`)
	wrongType    = regexp.MustCompile(`(?s)^line (\d+): cannot unmarshal .* into (\S+)$`)
)

// explainMismatch rewords the decoder's error, which names Go's types. The result starts with the line's number.
func explainMismatch(problem string) string {
	if parts := unknownField.FindStringSubmatch(problem); parts != nil {
		return fmt.Sprintf("%s: there is no field %q here: %s", parts[1], parts[2], suggest.Hint(parts[2], fieldNames[parts[3]]))
	}
	if parts := wrongType.FindStringSubmatch(problem); parts != nil {
		return parts[1] + ": want " + describeType(parts[2])
	}
	return strings.TrimPrefix(problem, "line ")
}

func describeType(name string) string {
	switch {
	case strings.HasPrefix(name, "[]"):
		return "a list, with a dash before each item"
	case name == "profile.taintEntry":
		return "a taint such as {key: dedicated, value: system, effect: NoSchedule}"
	case name == "bool":
		return "true or false"
	case name == "string":
		return "text"
	}
	return "a mapping of keys and values"
}

func (d document) profile() (Profile, error) {
	switch {
	case d.APIVersion != APIVersion:
		return Profile{}, fmt.Errorf("its apiVersion is %q: write apiVersion: %s", d.APIVersion, APIVersion)
	case len(d.Nodes) == 0:
		return Profile{}, errors.New("it has no nodes: list at least one under nodes, with its role")
	case d.PodSecurity != "" && !slices.Contains(podSecurityLevels, d.PodSecurity):
		return Profile{}, fmt.Errorf("podSecurity is %q: write %s", d.PodSecurity, lists.Join(podSecurityLevels, "or"))
	}
	p := Profile{
		Name:              d.Name,
		Sources:           d.Sources,
		DNSToleratesTaint: d.DNSToleratesTaint,
		PodSecurity:       d.PodSecurity,
		PodSecurityExempt: d.PodSecurityExempt,
	}
	isTaken := map[string]bool{}
	for i, entry := range d.Nodes {
		node, err := entry.node()
		if err != nil {
			return Profile{}, fmt.Errorf("nodes[%d].%w", i, err)
		}
		if isTaken[node.Name] {
			return Profile{}, fmt.Errorf("nodes[%d]: an earlier node is called %q too: give each a name of its own", i, node.Name)
		}
		isTaken[node.Name] = true
		p.Nodes = append(p.Nodes, node)
	}
	SortNodes(p.Nodes)
	return p, nil
}
