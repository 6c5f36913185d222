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

func helm(ctx context.Context, chart string, source Source) ([]Object, error) {
	output, err := helmTemplate(ctx, chart, source)
	if err != nil {
		return nil, err
	}
	roots, err := documents(chart+", as helm renders it", output)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(output), "\n")
	var all []Object
	from, next := inTemplateFile(chart, ""), 0
	for _, root := range roots {
		// A file of several CRDs has one such comment for them all.
		for ; next < min(root.Line, len(lines)); next++ {
			if name, ok := strings.CutPrefix(lines[next], "# Source: "); ok && next > 0 && lines[next-1] == "---" {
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
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	if slices.Contains(source.Values, "-") {
		cmd.Stdin = source.Stdin
	}
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is a Helm chart, and helm is not on the PATH: install Helm 3 or 4 (https://helm.sh/docs/intro/install/), or give the rendered manifests", chart)
	case err != nil:
		return nil, fmt.Errorf("%s: helm template failed: %s", chart, cmp.Or(strings.TrimSpace(plain.Text(stderr.String())), err.Error()))
	}
	return stdout.Bytes(), nil
}

// inTemplateFile is the origin of what helm rendered from the template that it calls name.
func inTemplateFile(chart, name string) origin {
	load := sync.OnceValues(func() (string, []*yaml.Node) {
		file, content := findTemplate(chart, name)
		return file, outlines(content)
	})
	return func(rendered *yaml.Node, path []any) cause.Position {
		file, roots := load()
		if written := writtenAs(roots, rendered); written != nil {
			return cause.Position{File: file, Line: follow(written, rendered, path).line}
		}
		return cause.Position{File: file, Line: 1}
	}
}
