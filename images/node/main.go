// Command node builds a kind node image without any image registry: the system comes from Debian,
// Kubernetes from conda-forge, and the rest from Go modules. It needs root on Debian.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// build holds the inputs of one image, and the scratch folder in which it takes shape.
type build struct {
	kubernetes string
	tag        string
	output     string
	work       string
}

func main() {
	var b build
	flag.StringVar(&b.kubernetes, "kubernetes", "", "Kubernetes version, such as 1.34.3")
	flag.StringVar(&b.tag, "tag", "", "name of the image")
	flag.StringVar(&b.output, "output", "", "archive to write, for 'docker load'")
	flag.StringVar(&b.work, "work", "", "empty scratch folder")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (b build) run(ctx context.Context) error {
	if b.kubernetes == "" || b.tag == "" || b.output == "" || b.work == "" {
		return errors.New("--kubernetes, --tag, --output and --work are all required")
	}
	downloads, downloading := errgroup.WithContext(ctx)
	downloads.Go(func() error { return step(downloading, "unpacking Debian", b.unpackDebian) })
	downloads.Go(func() error {
		if err := step(downloading, "fetching Kubernetes "+b.kubernetes, b.fetchKubernetes); err != nil {
			return err
		}
		return step(downloading, "compiling etcd", b.compileEtcd)
	})
	downloads.Go(func() error { return step(downloading, "compiling CoreDNS and crictl", b.compileTools) })
	if !b.usesDebiansContainerd() {
		downloads.Go(func() error { return step(downloading, "compiling containerd", b.compileContainerd) })
	}
	if err := downloads.Wait(); err != nil {
		return err
	}
	if err := step(ctx, "setting the node up for kind", b.configure); err != nil {
		return err
	}
	if err := step(ctx, "building the control plane's images", b.preloadComponents); err != nil {
		return err
	}
	return step(ctx, "packing the node image", b.pack)
}

// step announces itself on standard output, which callers show as progress.
func step(ctx context.Context, name string, do func(context.Context) error) error {
	fmt.Println(name)
	if err := do(ctx); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (b build) scratch(path ...string) string {
	return filepath.Join(b.work, filepath.Join(path...))
}

// root is a path in the node's file system.
func (b build) root(path ...string) string {
	return b.scratch("root", filepath.Join(path...))
}
