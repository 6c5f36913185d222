// Package saved holds what kubeadm leaves behind in a new cluster, and fits it to another cluster of the same shape.
package saved

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const file = "seed.json"

// Identity is all in which two clusters of one shape differ.
type Identity struct {
	Cluster string
	// Addresses has each node's IPv4 address, by the node's name.
	Addresses map[string]string
}

// Seed is a cluster from just after kubeadm, with no node registered and no pod. It holds the cluster's private keys.
type Seed struct {
	Identity
	// Files has a tar archive of each node's configuration and keys.
	Files map[string][]byte
	// KubeletFlags are those that kubeadm gave each node.
	KubeletFlags map[string][]string
	// Etcd is a tar archive of etcd's data, which no longer has Nodes or Objects.
	Etcd []byte
	// Nodes are as kubeadm marked them.
	Nodes []corev1.Node
	// Objects are to be created anew, as a manifest: they name the cluster, or their age matters.
	Objects string
	// ConfigMaps has the NAMESPACE/NAME of those among Objects.
	ConfigMaps []string
}

// Read opens the seed that Write left in a folder.
func Read(folder string) (s Seed, err error) {
	content, err := os.ReadFile(filepath.Join(folder, file))
	if err == nil {
		err = json.Unmarshal(content, &s)
	}
	return s, err
}

// Write saves a seed that only this user can read.
func (s Seed) Write(folder string) error {
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, file), content, 0o600)
}

// For returns the seed as kubeadm would have made it in another cluster.
func (s Seed) For(next Identity) (Seed, error) {
	r := renaming{from: s.Cluster, to: next.Cluster, addresses: map[string]string{}}
	for node, address := range s.Addresses {
		r.addresses[address] = next.Addresses[node]
	}
	fitted := Seed{Identity: next, Files: map[string][]byte{}, KubeletFlags: map[string][]string{},
		Etcd: s.Etcd, Nodes: s.Nodes, ConfigMaps: s.ConfigMaps, Objects: r.text(s.Objects)}
	for node := range next.Addresses {
		fitted.KubeletFlags[node] = strings.Fields(r.text(strings.Join(s.KubeletFlags[node], " ")))
		var err error
		if fitted.Files[node], err = r.archive(s.Files[node]); err != nil {
			return Seed{}, fmt.Errorf("the files of %s: %w", node, err)
		}
	}
	return fitted, nil
}

type renaming struct {
	from, to  string
	addresses map[string]string
}

var ipv4 = regexp.MustCompile(`\b\d+\.\d+\.\d+\.\d+\b`)

// Addresses are replaced in one pass, since two nodes may have swapped theirs.
func (r renaming) text(text string) string {
	return ipv4.ReplaceAllStringFunc(strings.ReplaceAll(text, r.from, r.to), func(address string) string {
		if next, isNode := r.addresses[address]; isNode {
			return next
		}
		return address
	})
}

func (r renaming) archive(archive []byte) ([]byte, error) {
	var headers []*tar.Header
	contents := map[string][]byte{}
	for reader := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			return nil, err
		}
		headers, contents[header.Name] = append(headers, header), []byte(r.text(string(content)))
	}
	if len(headers) == 0 {
		return nil, errors.New("there are none")
	}
	if serving := contents[servingCertificate]; serving != nil {
		var err error
		if contents[servingCertificate], err = r.reissue(serving, contents[caCertificate], contents[caKey]); err != nil {
			return nil, fmt.Errorf("the API server's certificate: %w", err)
		}
	}

	var renamed bytes.Buffer
	writer := tar.NewWriter(&renamed)
	for _, header := range headers {
		header.Size = int64(len(contents[header.Name]))
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(contents[header.Name]); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return renamed.Bytes(), err
}
