package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	coreDNSModule  = "github.com/coredns/coredns@v1.12.2"
	criToolsModule = "sigs.k8s.io/cri-tools@v1.34.0"
)

var debianPackages = []string{
	"systemd", "conntrack", "iptables", "nftables", "iproute2", "ethtool", "util-linux", "mount", "kmod",
	"libseccomp2", "ca-certificates", "curl", "jq", "procps", "pigz",
	"containerd", "runc", "containernetworking-plugins", "etcd-server", "catatonit",
}

var (
	//go:embed debootstrap
	debootstrapScript string
	//go:embed coredns.go.txt
	coreDNSMain []byte
)

func (b build) unpackDebian(ctx context.Context) error {
	return run(command(ctx, "unshare", "--mount", "bash", "-c", debootstrapScript, "debootstrap", b.root(),
		"--variant=minbase", "--include="+strings.Join(debianPackages, ","),
		"--dpkgopt=path-exclude=/usr/share/man/*", "--dpkgopt=path-exclude=/usr/share/locale/*"))
}

func (b build) fetchKubernetes(ctx context.Context) error {
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(client); err != nil {
			continue
		}
		return run(command(ctx, client, "create", "--yes", "--quiet", "--prefix", b.scratch("kubernetes"),
			"--channel", "conda-forge", "--override-channels", "--no-deps",
			"kubernetes-server="+b.kubernetes, "kubernetes-node="+b.kubernetes, "kubernetes-client="+b.kubernetes))
	}
	return errors.New("its packages come from conda-forge: install micromamba, mamba or conda")
}

// compileTools builds CoreDNS, and crictl, which the harness and kind's log export call. It starts from this
// project's go.mod, so that both get the Kubernetes libraries that Go has compiled already.
func (b build) compileTools(ctx context.Context) error {
	module := b.scratch("tools")
	if err := os.MkdirAll(filepath.Join(module, "coredns"), 0o750); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(module, "coredns", "main.go"), coreDNSMain, 0o600); err != nil {
		return err
	}
	if err := run(command(ctx, "cp", "--no-preserve=mode", "go.mod", "go.sum", module)); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"mod", "edit", "-require=" + coreDNSModule, "-require=" + criToolsModule},
		{"install", "-mod=mod", "-buildvcs=false", "-ldflags=-s -w", "./coredns", "sigs.k8s.io/cri-tools/cmd/crictl"},
	} {
		cmd := b.goCommand(ctx, args...)
		cmd.Dir = module
		if err := run(cmd); err != nil {
			return err
		}
	}
	return nil
}

func (b build) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := command(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOBIN="+b.scratch("bin"))
	return cmd
}
