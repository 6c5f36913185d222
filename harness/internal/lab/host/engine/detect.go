package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const answerTimeout = 20 * time.Second

// Detect returns the engine that REPRO_ENGINE names, or else the first that answers.
func Detect(ctx context.Context) (Engine, error) {
	names := []string{Docker, Podman}
	if chosen := os.Getenv("REPRO_ENGINE"); chosen != "" {
		if !slices.Contains(names, chosen) {
			return Engine{}, fmt.Errorf("REPRO_ENGINE is %q; set it to docker or podman", chosen)
		}
		names = []string{chosen}
	}
	var reasons []string
	for _, name := range names {
		engine, err := probe(ctx, name)
		if err == nil || ctx.Err() != nil {
			return engine, ctx.Err()
		}
		reasons = append(reasons, err.Error())
	}
	return Engine{}, fmt.Errorf("no container engine answers (%s): install and start Docker or podman, "+
		"or run this through hack/with-engine", strings.Join(reasons, "; "))
}

func probe(ctx context.Context, name string) (Engine, error) {
	if _, err := exec.LookPath(name); err != nil {
		return Engine{}, fmt.Errorf("%s is not installed", name)
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	describe := describeDocker
	if name == Podman {
		describe = describePodman
	}
	e, err := describe(ctx)
	if ctx.Err() != nil {
		return Engine{}, fmt.Errorf("%s info hangs", name)
	}
	if err != nil {
		return Engine{}, err
	}
	e.Wrapper = os.Getenv("REPRO_ENGINE_WRAPPER")
	return e, nil
}

type dockerInfo struct {
	ID              string
	ServerVersion   string
	ServerErrors    []string
	Architecture    string
	DockerRootDir   string
	NCPU            int
	MemTotal        int64
	KernelVersion   string
	SecurityOptions []string
	CgroupVersion   string
	CgroupDriver    string
	CPUShares       bool
	MemoryLimit     bool
	PidsLimit       bool
}

func describeDocker(ctx context.Context) (Engine, error) {
	e := Engine{Name: Docker}
	var info dockerInfo
	if err := e.decode(ctx, &info, "info", "--format", "{{json .}}"); err != nil {
		return Engine{}, err
	}
	if len(info.ServerErrors) > 0 { // Some clients exit 0 without a daemon.
		return Engine{}, fmt.Errorf("docker info: %s", strings.Join(info.ServerErrors, "; "))
	}
	if info.ServerVersion == "" { // The package podman-docker installs podman under this name.
		return Engine{}, errors.New("docker info names no Docker daemon")
	}
	e.ID = Docker + ":" + info.ID
	e.Version = info.ServerVersion
	e.Architecture = strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64").Replace(info.Architecture)
	e.DataFolder = info.DockerRootDir
	e.Cores = info.NCPU
	e.Memory = info.MemTotal
	e.Kernel = info.KernelVersion
	if slices.Contains(info.SecurityOptions, "name=rootless") {
		e.Rootless = &Rootless{CgroupV2: info.CgroupVersion == "2", Controllers: info.controllers()}
	}
	return e, nil
}

func (info dockerInfo) controllers() []string {
	if info.CgroupDriver == "none" { // Docker then reports limits that it cannot set.
		return nil
	}
	var controllers []string
	if info.CPUShares {
		controllers = append(controllers, "cpu")
	}
	if info.MemoryLimit {
		controllers = append(controllers, "memory")
	}
	if info.PidsLimit {
		controllers = append(controllers, "pids")
	}
	return controllers
}

type podmanInfo struct {
	Version struct{ Version string }
	Store   struct{ GraphRoot string }
	Host    struct {
		Arch              string
		CPUs              int
		MemTotal          int64
		Kernel            string
		CgroupVersion     string
		CgroupControllers []string
		Security          struct{ Rootless bool }
		IDMappings        struct{ UIDMap []struct{ Size int } }
	}
}

func describePodman(ctx context.Context) (Engine, error) {
	e := Engine{Name: Podman}
	var info podmanInfo
	if err := e.decode(ctx, &info, "info", "--format", "json"); err != nil {
		return Engine{}, err
	}
	if info.Version.Version == "" {
		return Engine{}, errors.New("podman info names no version")
	}
	e.ID = Podman + ":" + info.Store.GraphRoot
	e.Version = info.Version.Version
	e.Architecture = info.Host.Arch
	e.DataFolder = info.Store.GraphRoot
	e.Cores = info.Host.CPUs
	e.Memory = info.Host.MemTotal
	e.Kernel = info.Host.Kernel
	if info.Host.Security.Rootless {
		e.Rootless = &Rootless{CgroupV2: info.Host.CgroupVersion == "v2", Controllers: info.Host.CgroupControllers}
		for _, ids := range info.Host.IDMappings.UIDMap {
			e.Rootless.UserIDs += ids.Size
		}
	}
	return e, nil
}
