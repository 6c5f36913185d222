package remedy

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

var (
	// A launcher starts the program that its arguments name.
	launchers     = []string{"go-runner", "tini", "tini-static", "dumb-init", "catatonit", "env"}
	launcherFlags = []string{"log-file", "also-stdout", "redirect-stderr"}
	shells        = []string{"sh", "bash", "ash", "dash", "busybox"}
	// otherComponent matches the names of programs that share an image with a controller, or have one of a similar name.
	otherComponent = regexp.MustCompile(`csi|node-manager|webhook|hyperkube|kube-(?:apiserver|controller-manager|proxy|scheduler)|^pause$`)
	namesProgram   = regexp.MustCompile(`/|controller|manager|ccm`)
)

// A commandLine is a container's command and arguments, split at the first flag.
type commandLine struct {
	// programs are the words before the flags, without any launcher.
	programs []string
	// launcher is empty if there is none.
	launcher string
	flags    []string
}

// useImageEntrypoint runs the program that the image declares, with the flags that the container has now.
func useImageEntrypoint(ctx context.Context, e *edit) error {
	container := e.container()
	written, err := splitCommandLine(container)
	if err != nil {
		return err
	}
	declared, err := e.askEntrypoint(ctx, container.Image)
	if err != nil {
		return fmt.Errorf("cannot read the entrypoint of %s: %w; try --registry-mirror", container.Image, err)
	}
	// The flags in an image's CMD are only defaults, which any argument replaces.
	command := slices.Concat(declared.entrypoint, beforeFlags(declared.cmd))
	if err := checkDeclared(command, written); err != nil {
		return err
	}
	followsEntrypoint := len(container.Command) == 0 && len(withoutLaunchers(declared.entrypoint)) > 0
	if err := checkReplaceable(written, command, followsEntrypoint); err != nil {
		return err
	}
	e.summary = "Run " + strings.Join(command, " ") + ", which the image declares, with the same flags"
	container.Args = written.flags
	container.Command = command
	if slices.Equal(command, declared.entrypoint) {
		container.Command = nil // The container then follows the image, if a later release moves the program again.
	}
	return nil
}

func (e *edit) previewEntrypoint() error {
	container := e.container()
	written, err := splitCommandLine(container)
	container.Command = []string{"<ENTRYPOINT>"}
	container.Args = written.flags
	return err
}

// splitCommandLine fails where it cannot tell the controller's flags from the rest.
func splitCommandLine(container *corev1.Container) (commandLine, error) {
	words := slices.Concat(container.Command, container.Args)
	leading := beforeFlags(words)
	line := commandLine{programs: withoutLaunchers(leading), launcher: lists.Find(leading, isLauncher), flags: words[len(leading):]}
	isOpaque := func(word string) bool { return strings.ContainsAny(word, "$= \t\n") }
	// Without a command, the image's entrypoint may be a launcher.
	mayHaveLauncher := len(container.Command) == 0 || line.launcher != ""
	switch {
	case len(words) == 0:
		return line, errors.New("the container has no command and no arguments, so it already runs what its image declares")
	case mayBeScript(container) || slices.ContainsFunc(leading, isOpaque):
		return line, errors.New("a script or a variable is part of the container's command, and would be lost")
	case slices.Contains(line.flags, "--") || (mayHaveLauncher && slices.ContainsFunc(line.flags, isLauncherFlag)):
		return line, errors.New("the container has flags for a launcher among those for the controller")
	}
	return line, nil
}

// checkDeclared fails unless an image's command may be the program that the container is meant to run.
func checkDeclared(command []string, written commandLine) error {
	programs := withoutLaunchers(command)
	whole := strings.Join(command, " ")
	switch {
	case len(command) == 0:
		return errors.New("the image declares no entrypoint and no command")
	case len(programs) == 0:
		return fmt.Errorf("the image's entrypoint is the launcher %s, which does not say where the controller is", command[0])
	case slices.Contains(shells, path.Base(programs[0])) || strings.Contains(whole, "$"):
		return fmt.Errorf("the image starts a shell, which may not pass the flags on: %s", whole)
	case slices.Contains(programs, "help") || slices.Contains(programs, "version"):
		return fmt.Errorf("the image's command only prints a text: %s", whole)
	}
	if len(written.programs) == 0 {
		return nil
	}
	declaredKind := otherComponent.FindString(path.Base(programs[0]))
	if declaredKind != otherComponent.FindString(path.Base(written.programs[0])) {
		return fmt.Errorf("the image declares %s, which seems to be another program than %s", programs[0], written.programs[0])
	}
	return nil
}

// checkReplaceable fails if the container already runs the declared words, or if one of its own that means something would be lost.
// followsEntrypoint means that its words are arguments to the image's program.
func checkReplaceable(line commandLine, command []string, followsEntrypoint bool) error {
	written, declared := line.programs, withoutLaunchers(command)
	dropsLauncher := line.launcher != "" && !slices.Contains(command, line.launcher)
	isUnchanged := slices.Equal(written, declared)
	if followsEntrypoint {
		isUnchanged = len(written) == 0 || slices.Equal(written, declared[1:])
	}
	if isUnchanged && !dropsLauncher {
		return fmt.Errorf("the container already runs %s, which the image declares", strings.Join(declared, " "))
	}
	for i, word := range written {
		isProgram := i == 0 && (!followsEntrypoint || namesProgram.MatchString(word))
		isDeclared := slices.ContainsFunc(declared, func(other string) bool { return path.Base(other) == path.Base(word) })
		if !isProgram && !isDeclared {
			return fmt.Errorf("the argument %s is no flag, and the image does not show whether its program takes it", word)
		}
	}
	return nil
}

// beforeFlags returns the words up to the first flag. The "--" that follows a launcher is none.
func beforeFlags(words []string) []string {
	for i, word := range words {
		endsLauncher := word == "--" && i > 0 && isLauncher(words[i-1])
		if isFlag(word) && !endsLauncher {
			return words[:i]
		}
	}
	return words
}

func withoutLaunchers(words []string) []string {
	return lists.Filter(words, func(word string) bool { return !isLauncher(word) && !isFlag(word) })
}

func isLauncher(word string) bool { return slices.Contains(launchers, path.Base(word)) }

func isLauncherFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return isFlag(word) && slices.Contains(launcherFlags, name)
}
