package build

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

const defaultKubernetes = "1.34.3"

// digests pins the official image of each version that the scenarios are run on.
var digests = map[string]string{
	"1.34.3": "sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48",
	"1.33.4": "sha256:25a6018e48dfcaee478f4a59af81157a437f15e6e140bf103f85a2e7cd0cbbf2",
	"1.31.4": "sha256:2cb39f7295fe7eafee0842b1052a599a4fb0f8bcf3f83d96c7f4864c357c6c30",
}

// Kubernetes is a release of Kubernetes, and the value of a flag. The zero value is the default one.
type Kubernetes struct{ version string }

func (k Kubernetes) String() string { return cmp.Or(k.version, defaultKubernetes) }

// Type implements pflag.Value.
func (Kubernetes) Type() string { return "version" }

// Set takes a release, or a minor version that has a tested one.
func (k *Kubernetes) Set(value string) error {
	version := "v" + strings.TrimPrefix(value, "v")
	tested := slices.Sorted(maps.Keys(digests))
	for _, release := range tested {
		if semver.MajorMinor("v"+release) == version {
			version = "v" + release
			break
		}
	}
	if semver.Canonical(version) != version || semver.Major(version) != "v1" {
		return fmt.Errorf("name a release in full; the tested ones are %s", strings.Join(tested, ", "))
	}
	k.version = version[1:]
	return nil
}

func (k Kubernetes) officialImage() string {
	image := "docker.io/kindest/node:v" + k.String()
	if digest, pinned := digests[k.String()]; pinned {
		return image + "@" + digest
	}
	return image
}
