package manifest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const asRendered = ", as helm renders it"

func helm(ctx context.Context, chart string, source Source) ([]Object, error) {
	output, err := helmTemplate(ctx, chart, source)
	if err != nil {
		return nil, err
	}
	roots, err := documents(chart+asRendered, output)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(output), "\n")
	var all []Object
	from := inTemplateFile(chart, "")
	next := 0
	for _, root := range roots {
		// A file of several CRDs has one such comment for them all.
		for ; next < min(root.Line, len(lines)); next++ {
			name, namesSource := strings.CutPrefix(lines[next], "# Source: ")
			if namesSource && next > 0 && lines[next-1] == "---" {
				from = inTemplateFile(chart, strings.TrimSpace(name))
			}
		}
		objects, err := decoder{namespace: source.Namespace}.document(root, from)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// runsAtInstall is false for the hooks of tests, upgrades and removals, which helm template prints too.
func runsAtInstall(root *yaml.Node) bool {
	hooks := textAt(root, "metadata", "annotations", "helm.sh/hook")
	return hooks == "" || strings.Contains(hooks, "-install")
}

func helmTemplate(ctx context.Context, chart string, source Source) ([]byte, error) {
	args := []string{"template", "--include-crds", "--skip-tests", "--namespace=" + source.Namespace}
	if source.KubeVersion != "" {
		args = append(args, "--kube-version="+source.KubeVersion)
	}
	for _, file := range source.Values {
		args = append(args, "--values="+file)
	}
	for _, setting := range source.Set {
		args = append(args, "--set="+setting)
	}
	// With ./ before it, a path is neither a flag nor a repository's chart.
	path := chart
	if !filepath.IsAbs(path) {
		path = "./" + path
	}
	cmd := exec.CommandContext(ctx, "helm", append(args, path)...)
	stdout := &limitedOutput{name: chart + asRendered}
	var stderr bytes.Buffer
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	if slices.Contains(source.Values, "-") {
		cmd.Stdin = source.Stdin
	}
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.err != nil:
		return nil, stdout.err
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is a Helm chart, and helm is not on the PATH: "+
			"install Helm 3 or 4 (https://helm.sh/docs/intro/install/), or give the rendered manifests", chart)
	case err != nil:
		message := strings.TrimSpace(plain.Text(stderr.String()))
		return nil, fmt.Errorf("%s: helm template failed: %s", chart, cmp.Or(message, err.Error()))
	}
	return stdout.content, nil
}

// limitedOutput keeps what a command prints. Past the limit on a file it fails, which closes the command's pipe.
type limitedOutput struct {
	name    string
	content []byte
	err     error
}

func (o *limitedOutput) Write(more []byte) (int, error) {
	o.err = checkSize(o.name, len(o.content)+len(more))
	if o.err != nil {
		return 0, o.err
	}
	o.content = append(o.content, more...)
	return len(more), nil
}

// inTemplateFile is the origin of what helm rendered from the template that it calls name.
func inTemplateFile(chart, name string) origin {
	load := sync.OnceValues(func() (string, []*yaml.Node) {
		file, content := findTemplate(chart, name)
		return file, outlines(content)
	})
	return func(rendered *yaml.Node) locator {
		return func(path []any) cause.Position {
			file, roots := load()
			if written := sourceDocument(roots, rendered); written != nil {
				return cause.Position{File: file, Line: matchPath(written, rendered, path).line}
			}
			return cause.Position{File: file, Line: 1}
		}
	}
}
