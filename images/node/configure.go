package main

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
)

const entrypoint = "usr/local/bin/adapt"

var (
	//go:embed configure.sh
	configureScript string
	//go:embed adapt.sh
	adaptScript []byte
	//go:embed storage.yaml
	storageManifest []byte
)

func (b build) configure(ctx context.Context) error {
	kindModule, err := output(b.goCommand(ctx, "list", "-f", "{{.Module.Dir}}", "sigs.k8s.io/kind/pkg/cluster"))
	if err != nil {
		return err
	}
	localPrograms := []string{b.compiled("crictl")}
	for _, program := range containerdPrograms {
		if b.usesDebiansContainerd() {
			localPrograms = append(localPrograms, b.root("usr/bin", program))
		} else {
			localPrograms = append(localPrograms, b.compiled(program))
		}
	}
	kubelet := b.kubernetesProgram("kubelet")
	kubeadm := b.kubernetesProgram("kubeadm")
	kubectl := b.kubernetesProgram("kubectl")
	commands := [][]string{
		{"cp", "-R", "--no-preserve=mode", filepath.Join(kindModule, "images", "base", "files") + "/.", b.root()},
		{"install", "-t", b.root("usr/bin"), kubelet, kubeadm, kubectl},
		append([]string{"mv", "-t", b.root("usr/local/bin")}, localPrograms...),
		{"mkdir", b.root("kind/manifests")},
	}
	for _, args := range commands {
		if err := run(command(ctx, args[0], args[1:]...)); err != nil {
			return err
		}
	}
	if err := os.WriteFile(b.root(entrypoint), adaptScript, 0o600); err != nil {
		return err
	}
	if err := os.WriteFile(b.root("kind/manifests/default-storage.yaml"), storageManifest, 0o600); err != nil {
		return err
	}
	return run(b.inRoot(ctx, configureScript, b.kubernetes))
}
