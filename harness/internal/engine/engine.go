// Package engine talks to Docker or podman, for the little that kind does not do.
package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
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

const answerTimeout = 20 * time.Second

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
	// Wrapper is the path of hack/with-engine, if this is its private engine with no route out.
	Wrapper string
}

var infoFormats = map[string]string{
	Docker: "{{.ServerVersion}}|{{.Architecture}}|{{.DockerRootDir}}|{{.ID}}|{{.NCPU}}|{{.MemTotal}}",
	Podman: "{{.Version.Version}}|{{.Host.Arch}}|{{.Store.GraphRoot}}|{{.Store.GraphRoot}}|{{.Host.CPUs}}|{{.Host.MemTotal}}",
}

// Detect returns the engine that REPRO_ENGINE names, or else the first that answers.
func Detect(ctx context.Context) (Engine, error) {
	names := []string{Docker, Podman}
	if chosen := os.Getenv("REPRO_ENGINE"); chosen != "" {
		if infoFormats[chosen] == "" {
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
	return Engine{}, fmt.Errorf("no container engine answers (%s): install and start Docker or podman, or run this through hack/with-engine",
		strings.Join(reasons, "; "))
}

func probe(ctx context.Context, name string) (Engine, error) {
	if _, err := exec.LookPath(name); err != nil {
		return Engine{}, fmt.Errorf("%s is not installed", name)
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	e := Engine{Name: name, Wrapper: os.Getenv("REPRO_ENGINE_WRAPPER")}
	info, err := e.run(ctx, "info", "--format", infoFormats[name])
	fields := strings.Split(info, "|")
	switch {
	case ctx.Err() != nil:
		return Engine{}, fmt.Errorf("%s info hangs", name)
	case err != nil:
		return Engine{}, err
	case len(fields) != 6 || fields[0] == "": // Some clients exit 0 without a daemon.
		return Engine{}, fmt.Errorf("%s's daemon is not running", name)
	}
	e.Version, e.DataFolder, e.ID = fields[0], fields[2], name+":"+fields[3]
	e.Cores, _ = strconv.Atoi(fields[4]) // Unknown is as good as none.
	e.Memory, _ = strconv.ParseInt(fields[5], 10, 64)
	e.Architecture = strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64").Replace(fields[1])
	return e, nil
}

// HasImage reports whether the engine holds an image.
func (e Engine) HasImage(ctx context.Context, image string) bool {
	_, err := e.run(ctx, "image", "inspect", "--format", "{{.Id}}", "--", image)
	return err == nil
}

// InspectImage returns an image's id, and the value of a label or "".
func (e Engine) InspectImage(ctx context.Context, image, label string) (id, value string, err error) {
	both, err := e.run(ctx, "image", "inspect", "--format", fmt.Sprintf("{{.Id}} {{with .Config.Labels}}{{with index . %q}}{{.}}{{end}}{{end}}", label), image)
	id, value, _ = strings.Cut(both, " ")
	return id, value, err
}

// Pull fetches an image from its registry.
func (e Engine) Pull(ctx context.Context, image string) error {
	_, err := e.run(ctx, "pull", "--quiet", image)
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
	if ids, _ := e.run(ctx, "ps", "--quiet", "--filter", "label="+label); ids != "" {
		_, _ = e.run(ctx, append([]string{"kill"}, strings.Fields(ids)...)...)
	}
}

// RemoveVolumes removes the volumes whose labels contain a text.
func (e Engine) RemoveVolumes(ctx context.Context, labelled string) error {
	listed, err := e.run(ctx, "volume", "ls", "--format", "{{.Name}} {{.Labels}}")
	for line := range strings.Lines(listed) {
		if name, labels, _ := strings.Cut(line, " "); strings.Contains(labels, labelled) {
			_, removed := e.run(ctx, "volume", "rm", "--", name)
			err = errors.Join(err, removed)
		}
	}
	return err
}

// CreateNetwork does nothing to a network that exists.
func (e Engine) CreateNetwork(ctx context.Context, network string) {
	_, _ = e.run(ctx, "network", "create", network)
}

// RemoveNetwork does nothing to a network that is absent or in use.
func (e Engine) RemoveNetwork(ctx context.Context, network string) {
	_, _ = e.run(ctx, "network", "rm", network)
}

// AwaitStop returns when a container or the engine itself has stopped, or ctx has ended.
func (e Engine) AwaitStop(ctx context.Context, container string) {
	_, _ = e.run(ctx, "wait", container) // Whichever it was, the wait is over.
}

// PublishedAddress returns the host and port at which a container's TCP port is reachable.
func (e Engine) PublishedAddress(ctx context.Context, container string, port int) (string, error) {
	addresses, err := e.run(ctx, "port", container, strconv.Itoa(port)+"/tcp")
	first, _, _ := strings.Cut(addresses, "\n")
	return first, err
}

func (e Engine) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, e.Name, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	if err := cmd.Run(); err != nil {
		if reason := strings.TrimSpace(stderr.String()); reason != "" {
			err = errors.New(strings.Join(strings.Fields(reason), " "))
		}
		return "", fmt.Errorf("%s %s: %w", e.Name, args[0], err)
	}
	return strings.TrimSpace(stdout.String()), nil
}
