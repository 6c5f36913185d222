package main

import (
	"context"
	_ "embed"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

var debianPackages = []string{
	"systemd", "conntrack", "iptables", "nftables", "iproute2", "ethtool", "util-linux", "mount", "kmod",
	"libseccomp2", "ca-certificates", "curl", "jq", "procps", "pigz",
	"runc", "containernetworking-plugins", "catatonit",
}

//go:embed debootstrap
var debootstrapScript string

func (b build) unpackDebian(ctx context.Context) error {
	packages := slices.Clone(debianPackages)
	if b.usesDebiansContainerd() {
		packages = append(packages, "containerd")
	}
	return run(command(ctx, "unshare", "--mount", "bash", "-c", debootstrapScript, "debootstrap", b.root(),
		"--variant=minbase", "--include="+strings.Join(packages, ","),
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

func (b build) kubernetesProgram(name string) string { return b.scratch("kubernetes", "bin", name) }

// kubeadmImages lists the images that kubeadm expects to find on a node.
func (b build) kubeadmImages(ctx context.Context) ([]string, error) {
	listed, err := output(command(ctx, b.kubernetesProgram("kubeadm"), "config", "images", "list", "--kubernetes-version", b.kubernetes))
	return strings.Fields(listed), err
}
