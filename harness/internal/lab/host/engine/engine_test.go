//go:build unix

package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// The answers of the engines, without most of the fields that are not read.
const (
	dockerInfo = `{"ID":"f1268c22","MemoryLimit":true,"CPUShares":true,"PidsLimit":true,"CgroupDriver":"systemd","CgroupVersion":"2",
"KernelVersion":"6.12.1","Architecture":"aarch64","NCPU":2,"MemTotal":4096,"DockerRootDir":"/var/lib/docker","Labels":[],
"ServerVersion":"29.7.2","SecurityOptions":["name=seccomp,profile=builtin","name=cgroupns"]}`
	podmanInfo = `{"host":{"arch":"amd64","cgroupVersion":"v2","cgroupControllers":["memory","pids"],"cpus":4,"kernel":"6.12.1",
"idMappings":{"uidmap":[{"container_id":0,"host_id":1000,"size":1},{"container_id":1,"host_id":100000,"size":65536}]},
"memTotal":8192,"security":{"rootless":true}},"store":{"graphRoot":"/home/user/storage"},
"version":{"APIVersion":"5.4.2","Version":"5.4.2"}}`
	docker26WithoutDaemon = `{"ID":"","ServerVersion":"","ServerErrors":["Cannot connect to the Docker daemon"]}`
)

// install leaves on the PATH only clients that answer every command alike.
func install(t *testing.T, answers map[string]string) {
	t.Helper()
	folder := t.TempDir()
	for name, answer := range answers {
		script := fmt.Sprintf("#!/bin/sh\necho 'WARNING: of no concern' >&2\necho '%s'\n", answer)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", folder)
	t.Setenv("REPRO_ENGINE", "")
	t.Setenv("REPRO_ENGINE_WRAPPER", "")
}

func TestAnEngineIsDescribedFromItsInfo(t *testing.T) {
	docker := engine.Engine{
		Name: "docker", Version: "29.7.2", Architecture: "arm64", DataFolder: "/var/lib/docker", ID: "docker:f1268c22",
		Cores: 2, Memory: 4096, Kernel: "6.12.1",
	}
	podman := engine.Engine{
		Name: "podman", Version: "5.4.2", Architecture: "amd64", DataFolder: "/home/user/storage", ID: "podman:/home/user/storage",
		Cores: 4, Memory: 8192, Kernel: "6.12.1",
		Rootless: &engine.Rootless{CgroupV2: true, Controllers: []string{"memory", "pids"}, UserIDs: 65537},
	}
	rootlessInfo := strings.Replace(dockerInfo, "name=cgroupns", "name=rootless", 1)
	rootless, undelegated := docker, docker
	rootless.Rootless = &engine.Rootless{CgroupV2: true, Controllers: []string{"cpu", "memory", "pids"}}
	undelegated.Rootless = &engine.Rootless{CgroupV2: true}

	for name, test := range map[string]struct {
		answers map[string]string
		want    engine.Engine
	}{
		"Docker first":                 {map[string]string{"docker": dockerInfo, "podman": podmanInfo}, docker},
		"rootless Docker":              {map[string]string{"docker": rootlessInfo}, rootless},
		"rootless Docker, no cgroups":  {map[string]string{"docker": strings.Replace(rootlessInfo, "systemd", "none", 1)}, undelegated},
		"podman under both names":      {map[string]string{"docker": podmanInfo, "podman": podmanInfo}, podman},
		"podman, and Docker's stopped": {map[string]string{"docker": docker26WithoutDaemon, "podman": podmanInfo}, podman},
	} {
		install(t, test.answers)
		got, err := engine.Detect(t.Context())
		if err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v and %v", name, got, err)
		}
	}
}

func TestAClientThatSucceedsWithoutADaemonIsNoEngine(t *testing.T) {
	install(t, map[string]string{"docker": docker26WithoutDaemon})
	_, err := engine.Detect(t.Context())
	if !strings.Contains(fmt.Sprint(err), "docker info: Cannot connect to the Docker daemon") {
		t.Errorf("got %v", err)
	}
}

func TestAnImageNeedsNoLabels(t *testing.T) {
	for answer, want := range map[string]string{
		`[{"Id":"sha256:ab","Config":{"Labels":null}}]`:       "sha256:ab", // Docker 26
		`[{"Id":"sha256:ab","Config":{"Env":["PATH=/bin"]}}]`: "sha256:ab", // Docker 29
		`[{"Id":"ab","Labels":null,"Config":{}}]`:             "ab",        // podman
		`[]`: "",
	} {
		install(t, map[string]string{"docker": answer})
		got, err := engine.Engine{Name: engine.Docker}.ImageID(t.Context(), "node")
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q and %v", answer, got, err)
		}
	}
}

func TestAPublishedAddressIsOneToConnectTo(t *testing.T) {
	for answer, want := range map[string]string{
		"127.0.0.1:32768":           "127.0.0.1:32768",
		"0.0.0.0:32768\n[::]:32768": "127.0.0.1:32768",
		"127.0.0.1:0":               "",
		"":                          "",
	} {
		install(t, map[string]string{"docker": answer})
		got, err := engine.Engine{Name: engine.Docker}.PublishedAddress(t.Context(), "node", 6443)
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q and %v", answer, got, err)
		}
	}
}
