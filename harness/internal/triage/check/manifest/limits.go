package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"go.yaml.in/yaml/v3"
)

const (
	// maxSize is several times the largest bundles of CRDs.
	maxSize = 32 << 20
	// maxRepeated bounds what the aliases of one file stand for, in bytes and roughly.
	maxRepeated = 16 << 20
	nodeCost    = 16
)

func tooLarge(name string) error {
	return fmt.Errorf("%s: larger than %d MiB, which no install manifest is: give only the files that install the controller", name, maxSize>>20)
}

func readAll(name string, from io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(from, maxSize+1))
	switch {
	case err != nil:
		return nil, unreadable(name, err)
	case len(content) > maxSize:
		return nil, tooLarge(name)
	}
	return content, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	return readAll(path, file)
}

func unreadable(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: cannot be read: %w; check the path and its permissions", name, err)
}

// checkAliases measures what aliases stand for without expanding them, so a bomb costs nothing.
func checkAliases(file string, roots []*yaml.Node) error {
	sizes := map[*yaml.Node]int{} // of each anchored node that has ended
	repeated := 0
	var measure func(node *yaml.Node) (int, error)
	measure = func(node *yaml.Node) (int, error) {
		if node.Kind == yaml.AliasNode {
			size, ended := sizes[node.Alias]
			if !ended {
				return 0, fmt.Errorf("%s:%d: the alias *%s is inside its own anchor, or in another document than it: write the value out", file, node.Line, node.Value)
			}
			if repeated += size; repeated > maxRepeated {
				return 0, fmt.Errorf("%s:%d: the aliases up to *%s expand to more than %d MiB: nest fewer of them", file, node.Line, node.Value, maxRepeated>>20)
			}
			return size, nil
		}
		total := nodeCost + len(node.Value)
		for _, part := range node.Content {
			size, err := measure(part)
			if err != nil {
				return 0, err
			}
			total += size
		}
		if node.Anchor != "" {
			sizes[node] = total
		}
		return total, nil
	}
	for _, root := range roots {
		if _, err := measure(root); err != nil {
			return err
		}
		// The parser carries anchors over to later documents, and kubectl does not.
		clear(sizes)
	}
	return nil
}
