// Package engine talks to Docker or podman, for the little that kind does not do.
package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// The engines that kind can use.
const (
	Docker = "docker"
	Podman = "podman"
)

// Engine is a container engine that answered.
type Engine struct {
	Name    string
	Version string
	// Architecture is that of its containers, as GOARCH spells it.
	Architecture string
	// DataFolder holds its images and volumes. It may be on another machine.
	DataFolder string
	// ID tells two engines of one user apart.
	ID string
	// Cores and Memory, in bytes, are those of the machine that runs its containers.
	Cores  int
	Memory int64
	// Kernel is the release of that machine's kernel.
	Kernel string
	// Rootless is nil for an engine that runs as root.
	Rootless *Rootless
	// Wrapper is the path of hack/with-engine, if this is its private engine with no route out.
	Wrapper string
}

// Rootless is what an engine that runs without root has been granted.
type Rootless struct {
	CgroupV2 bool
	// Controllers are the cgroup controllers that are delegated to it.
	Controllers []string
	// UserIDs is how many user ids its containers can have. It is zero if the engine does not say.
	UserIDs int
}

// HasImage reports whether the engine holds an image.
func (e Engine) HasImage(ctx context.Context, image string) bool {
	_, err := e.run(ctx, "image", "inspect", "--", image)
	return err == nil
}

// ImageID returns the id of an image that the engine holds.
func (e Engine) ImageID(ctx context.Context, image string) (string, error) {
	var images []struct {
		ID string `json:"Id"`
	}
	if err := e.decode(ctx, &images, "image", "inspect", "--", image); err != nil {
		return "", err
	}
	if len(images) != 1 || images[0].ID == "" {
		return "", fmt.Errorf("%s names no id of the image %s", e.Name, image)
	}
	return images[0].ID, nil
}

// Entrypoint returns that of an image that the engine holds.
func (e Engine) Entrypoint(ctx context.Context, image string) ([]string, error) {
	var images []struct {
		Config struct{ Entrypoint []string }
	}
	if err := e.decode(ctx, &images, "image", "inspect", "--", image); err != nil || len(images) == 0 {
		return nil, err
	}
	return images[0].Config.Entrypoint, nil
}

// Pull fetches an image from its registry.
func (e Engine) Pull(ctx context.Context, image string) error {
	_, err := e.run(ctx, "pull", "--quiet", "--", image)
	return err
}

// Load reads the images in an archive.
func (e Engine) Load(ctx context.Context, archive string) error {
	_, err := e.run(ctx, "load", "--quiet", "--input", archive)
	return err
}

// Save writes an image to an archive.
func (e Engine) Save(ctx context.Context, image, archive string) error {
	_, err := e.run(ctx, "save", "--output", archive, "--", image)
	return err
}

// Create makes a container, and does not start it.
func (e Engine) Create(ctx context.Context, name, label, image string) error {
	_, err := e.run(ctx, "create", "--name", name, "--label", label, "--", image)
	return err
}

// Kill ends the running containers that have a label, as far as it can.
func (e Engine) Kill(ctx context.Context, label string) {
	ids, _ := e.run(ctx, "ps", "--quiet", "--filter", "label="+label)
	if ids != "" {
		kill := append([]string{"kill"}, strings.Fields(ids)...)
		_, _ = e.run(ctx, kill...)
	}
}

// RemoveVolumes removes the volumes whose labels contain a text.
func (e Engine) RemoveVolumes(ctx context.Context, labelled string) error {
	listed, err := e.run(ctx, "volume", "ls", "--format", "{{.Name}} {{.Labels}}")
	for line := range strings.Lines(listed) {
		name, labels, _ := strings.Cut(line, " ")
		if strings.Contains(labels, labelled) {
			_, removeErr := e.run(ctx, "volume", "rm", "--", name)
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

// CreateNetwork creates a network, unless it exists.
func (e Engine) CreateNetwork(ctx context.Context, network string) {
	_, _ = e.run(ctx, "network", "create", network)
}

// RemoveNetwork removes a network, unless it is absent or in use.
func (e Engine) RemoveNetwork(ctx context.Context, network string) {
	_, _ = e.run(ctx, "network", "rm", network)
}

// AwaitStop returns when a container or the engine itself has stopped, or ctx has ended.
func (e Engine) AwaitStop(ctx context.Context, container string) {
	_, _ = e.run(ctx, "wait", container) // Whichever it was, the wait is over.
}

// PublishedAddress returns the host and port at which a container's TCP port is reachable.
func (e Engine) PublishedAddress(ctx context.Context, container string, port int) (string, error) {
	listed, err := e.run(ctx, "port", container, strconv.Itoa(port)+"/tcp")
	if err != nil {
		return "", err
	}
	first, _, _ := strings.Cut(listed, "\n")
	address, err := netip.ParseAddrPort(strings.TrimSpace(first))
	if err != nil || address.Port() == 0 {
		return "", fmt.Errorf("%s has not published port %d of %s: it says %q", e.Name, port, container, listed)
	}
	if address.Addr().IsUnspecified() { // The cluster's certificate names the loopback address.
		return fmt.Sprintf("127.0.0.1:%d", address.Port()), nil
	}
	return address.String(), nil
}

// decode reads a command's JSON. A Go template would fail on any field that a release leaves out when it is empty.
func (e Engine) decode(ctx context.Context, into any, args ...string) error {
	printed, err := e.run(ctx, args...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(printed), into); err != nil {
		return fmt.Errorf("cannot read the answer of %s %s: %w", e.Name, args[0], err)
	}
	return nil
}

func (e Engine) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, e.Name, args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil {
		if reason := strings.TrimSpace(stderr.String()); reason != "" {
			err = errors.New(strings.Join(strings.Fields(reason), " "))
		}
		return "", fmt.Errorf("%s %s: %w", e.Name, args[0], err)
	}
	return strings.TrimSpace(stdout.String()), nil
}
