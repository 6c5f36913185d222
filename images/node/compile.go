package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"
)

const (
	coreDNSModule    = "github.com/coredns/coredns@v1.12.2"
	criToolsModule   = "sigs.k8s.io/cri-tools@v1.34.0"
	containerdModule = "github.com/containerd/containerd/v2"
	// containerdVersion is that of the official image of Kubernetes 1.34.3.
	containerdVersion = "v2.2.0"
	etcdModule        = "go.etcd.io/etcd/server/v3"
)

var containerdPrograms = []string{"containerd", "containerd-shim-runc-v2", "ctr"}

//go:embed coredns.go.txt
var coreDNSMain []byte

// usesDebiansContainerd follows the official images, which have containerd 1.7 up to Kubernetes 1.31, as Debian 13 has.
func (b build) usesDebiansContainerd() bool { return semver.Compare("v"+b.kubernetes, "v1.32.0") < 0 }

// compileTools builds CoreDNS, the stand-in for the storage provisioner, and crictl, which the harness and kind's log
// export call. It starts from this project's go.mod, so that they get the Kubernetes libraries that Go has compiled already.
func (b build) compileTools(ctx context.Context) error {
	if err := run(b.goInstall(ctx, "./images/workload")); err != nil {
		return err
	}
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
	return runIn(module,
		b.goCommand(ctx, "mod", "edit", "-require="+coreDNSModule, "-require="+criToolsModule),
		b.goInstall(ctx, "-mod=mod", "./coredns", "sigs.k8s.io/cri-tools/cmd/crictl"))
}

func (b build) compileContainerd(ctx context.Context) error {
	// The snapshotters that the official image leaves out too.
	args := []string{"-tags=no_aufs,no_btrfs,no_devmapper,no_zfs"}
	for _, program := range containerdPrograms {
		args = append(args, containerdModule+"/cmd/"+program)
	}
	return b.compileRelease(ctx, containerdModule+"@"+containerdVersion, args...)
}

// compileEtcd builds the release that kubeadm expects, since kubeadm passes flags that only that one may know.
func (b build) compileEtcd(ctx context.Context) error {
	references, err := b.kubeadmImages(ctx)
	if err != nil {
		return err
	}
	for _, reference := range references {
		name, tag, _ := strings.Cut(path.Base(reference), ":")
		if name == "etcd" {
			release, _, _ := strings.Cut(tag, "-") // After the dash comes the image's own revision.
			return b.compileRelease(ctx, etcdModule+"@v"+release, etcdModule)
		}
	}
	return errors.New("kubeadm names no image of etcd")
}

// compileRelease builds programs of a module with that module's own dependencies. 'go install PATH@VERSION'
// would refuse a module whose go.mod replaces or excludes any.
func (b build) compileRelease(ctx context.Context, release string, installArgs ...string) error {
	module, err := os.MkdirTemp(b.work, "module-")
	if err != nil {
		return err
	}
	return runIn(module,
		b.goCommand(ctx, "mod", "init", "release"),
		b.goCommand(ctx, "mod", "edit", "-require="+release),
		b.goInstall(ctx, append([]string{"-mod=mod"}, installArgs...)...))
}

// compiled is where goInstall has put a program.
func (b build) compiled(name string) string { return b.scratch("bin", name) }

func (b build) goInstall(ctx context.Context, args ...string) *exec.Cmd {
	return b.goCommand(ctx, append([]string{"install", "-buildvcs=false", "-ldflags=-s -w"}, args...)...)
}

func (b build) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := command(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOBIN="+b.scratch("bin"))
	return cmd
}
