package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// provisionerImage is the one that storage.yaml names.
const provisionerImage = "ccm-repro.test/stand-in/local-path-provisioner:v1"

var (
	//go:embed stage.sh
	stageScript string
	//go:embed import.sh
	importScript string

	sandboxImage = regexp.MustCompile(`sandbox_image = "(.+)"`)
)

// component is the recipe of an image that kubeadm or containerd expects to find on a node.
type component struct {
	program    string   // on the building machine
	helpers    []string // patterns of further files, in the node's file system
	entrypoint []string
}

func (b build) component(name string) (component, error) {
	switch name {
	case "kube-apiserver", "kube-controller-manager", "kube-scheduler":
		return component{program: b.kubernetesProgram(name)}, nil
	case "kube-proxy":
		// Without iptables' extensions the pod is Ready and no Service works.
		return component{program: b.kubernetesProgram(name), helpers: []string{
			"/usr/sbin/ip*tables", "/usr/sbin/ip*tables-save", "/usr/sbin/ip*tables-restore",
			"/usr/sbin/conntrack", "/usr/sbin/nft", "/usr/lib/*/xtables/*.so",
		}}, nil
	case "etcd":
		return component{program: b.compiled("server")}, nil // Go names it after its module.
	case "coredns":
		return component{program: b.compiled(name), entrypoint: []string{name}}, nil
	case "local-path-provisioner":
		return component{program: b.compiled("workload"), entrypoint: []string{name}}, nil
	case "pause":
		return component{program: b.root("usr/bin/catatonit"), entrypoint: []string{name, "-P"}}, nil
	}
	return component{}, fmt.Errorf("kubeadm wants an image of %s, for which there is no recipe", name)
}

func (b build) preloadComponents(ctx context.Context) error {
	references, err := b.componentReferences(ctx)
	if err != nil {
		return err
	}
	for i, reference := range references {
		name, _, _ := strings.Cut(path.Base(reference), ":")
		archive := b.root("tmp", fmt.Sprintf("%d.tar", i))
		if err := b.buildComponent(ctx, name, reference, archive); err != nil {
			return fmt.Errorf("%s: %w", reference, err)
		}
	}
	return run(b.inRoot(ctx, importScript))
}

func (b build) buildComponent(ctx context.Context, name, reference, archive string) error {
	recipe, err := b.component(name)
	if err != nil {
		return err
	}
	const stage = "/tmp/stage"
	if err := run(command(ctx, "install", "-D", recipe.program, b.root(stage, "usr/local/bin", name))); err != nil {
		return err
	}
	stageArgs := append([]string{stage}, recipe.helpers...)
	if err := run(b.inRoot(ctx, stageScript, stageArgs...)); err != nil {
		return err
	}
	if err := b.writeImage(ctx, b.root(stage), v1.Config{Entrypoint: recipe.entrypoint}, reference, archive); err != nil {
		return err
	}
	return os.RemoveAll(b.root(stage))
}

func (b build) componentReferences(ctx context.Context) ([]string, error) {
	references, err := b.kubeadmImages(ctx)
	if err != nil {
		return nil, err
	}
	containerdConfig, err := os.ReadFile(b.root("etc/containerd/config.toml"))
	if err != nil {
		return nil, err
	}
	if match := sandboxImage.FindSubmatch(containerdConfig); match != nil {
		references = append(references, string(match[1]))
	}
	return append(references, provisionerImage), nil
}
