package chartvalues

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

// helmError is a failure of helm. What helm said may quote values, so it is no part of the text.
type helmError struct {
	command, stderr string
}

func (e *helmError) Error() string {
	return "helm " + e.command + " fails, and its message is not shown because it may quote values"
}

// cappedBuffer fails past the limit on a file, which closes the command's pipe.
type cappedBuffer struct{ content []byte }

func (b *cappedBuffer) Write(more []byte) (int, error) {
	if len(b.content)+len(more) > maxSize() {
		return 0, io.ErrShortWrite
	}
	b.content = append(b.content, more...)
	return len(more), nil
}

func maxSize() int { return int(limits.Check.Max(limits.FileSize)) }

func runHelm(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout, stderr cappedBuffer
	cmd := exec.CommandContext(ctx, "helm", args...)
	cmd.Stdin = stdin
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNoHelm
	case err != nil:
		return "", &helmError{command: args[0], stderr: string(stderr.content)}
	}
	return string(stdout.content), nil
}

// template renders the chart with exactly these values from the user.
func (c Chart) template(ctx context.Context, values Values) ([]document, error) {
	path, err := filepath.Abs(c.Path) // Helm would take a relative one for a flag, or for a repository's chart.
	if err != nil {
		return nil, err
	}
	args := []string{"template", "--skip-tests", "--values=-", "--namespace=" + cmp.Or(c.Namespace, "default")}
	if c.KubeVersion != "" {
		args = append(args, "--kube-version="+c.KubeVersion)
	}
	if c.isUpgrade {
		args = append(args, "--is-upgrade")
	}
	for _, version := range apiVersionsIn(c.Installed.documents) {
		args = append(args, "--api-versions="+version)
	}
	args = append(args, "--", cmp.Or(c.Release, "release-name"), path)
	output, err := runHelm(ctx, strings.NewReader(asJSON(values)), args...)
	if err != nil {
		return nil, err
	}
	return parseDocuments(output)
}

// HelmVersion returns the version of the user's helm, such as v4.2.0+g0123abc.
func HelmVersion(ctx context.Context) (string, error) {
	version, err := runHelm(ctx, nil, "version", "--short")
	return strings.TrimSpace(version), err
}

// Pull saves a version of a repository's chart in an empty folder, and returns the archive's path.
func Pull(ctx context.Context, reference, version, folder string) (string, error) {
	_, err := runHelm(ctx, nil, "pull", "--version="+version, "--destination="+folder, "--", reference)
	if failure, failed := errors.AsType[*helmError](err); failed { // This command has seen no values.
		return "", fmt.Errorf("helm pull fails: %s", strings.TrimSpace(failure.stderr))
	}
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 {
		return "", errors.Join(errors.New("helm pull has left no archive"), err)
	}
	return filepath.Join(folder, entries[0].Name()), nil
}

// ReadValues has helm merge files of --values and arguments of --set. The file "-" is stdin.
func ReadValues(ctx context.Context, files, set []string, stdin io.Reader) (_ Values, err error) {
	if len(files)+len(set) == 0 {
		return Values{}, nil
	}
	folder, err := os.MkdirTemp("", "repro-chart-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	err = WriteChart(folder, map[string][]byte{
		"Chart.yaml":            []byte("{apiVersion: v2, name: values, version: 1.0.0}"),
		"templates/values.yaml": []byte("values: {{ toJson .Values | quote }}"),
	})
	if err != nil {
		return nil, err
	}
	args := []string{"template", folder}
	for _, file := range files {
		args = append(args, "--values="+file)
	}
	for _, setting := range set {
		args = append(args, "--set="+setting)
	}
	output, err := runHelm(ctx, stdin, args...)
	if err != nil {
		return nil, err
	}
	documents, err := parseDocuments(output)
	if err != nil || len(documents) != 1 {
		return nil, errNotYAML
	}
	var values Values
	err = json.Unmarshal([]byte(asText(documents[0].content["values"])), &values)
	return values, err
}

// WriteChart writes files into a folder, for the user alone. It refuses a name that leads out of the folder.
func WriteChart(folder string, files map[string][]byte) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range files {
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(name, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
