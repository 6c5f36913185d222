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

const file = "control-plane.json"

// Identity holds everything in which two clusters of one shape differ.
type Identity struct {
	Cluster string
	// Addresses has each node's IPv4 address, by the node's name.
	Addresses map[string]string
}

// ControlPlane is the state of a cluster just after kubeadm, with no node registered and no pod.
// It holds the cluster's private keys.
type ControlPlane struct {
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

// Read opens the control plane that Write left in a folder.
func Read(folder string) (s ControlPlane, err error) {
	content, err := os.ReadFile(filepath.Join(folder, file))
	if err == nil {
		err = json.Unmarshal(content, &s)
	}
	return s, err
}

// Write saves a control plane that only this user can read.
func (s ControlPlane) Write(folder string) error {
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, file), content, 0o600)
}

// For returns the control plane as kubeadm would have made it in another cluster.
func (s ControlPlane) For(next Identity) (ControlPlane, error) {
	r := renaming{from: s.Cluster, to: next.Cluster, addresses: map[string]string{}}
	for node, address := range s.Addresses {
		r.addresses[address] = next.Addresses[node]
	}
	adapted := ControlPlane{
		Identity:     next,
		Files:        map[string][]byte{},
		KubeletFlags: map[string][]string{},
		Etcd:         s.Etcd,
		Nodes:        s.Nodes,
		Objects:      r.text(s.Objects),
		ConfigMaps:   s.ConfigMaps,
	}
	for node := range next.Addresses {
		flags := strings.Join(s.KubeletFlags[node], " ")
		adapted.KubeletFlags[node] = strings.Fields(r.text(flags))
		files, err := r.archive(s.Files[node])
		if err != nil {
			return ControlPlane{}, fmt.Errorf("the files of %s: %w", node, err)
		}
		adapted.Files[node] = files
	}
	return adapted, nil
}

type renaming struct {
	from, to  string
	addresses map[string]string
}

var ipv4 = regexp.MustCompile(`\b\d+\.\d+\.\d+\.\d+\b`)

// text replaces the addresses in one pass, since two nodes may have swapped theirs.
func (r renaming) text(text string) string {
	return ipv4.ReplaceAllStringFunc(strings.ReplaceAll(text, r.from, r.to), func(address string) string {
		if next, isNode := r.addresses[address]; isNode {
			return next
		}
		return address
	})
}

func (r renaming) archive(archive []byte) ([]byte, error) {
	headers, contents, err := readArchive(archive)
	if err != nil {
		return nil, err
	}
	if len(headers) == 0 {
		return nil, errors.New("there are none")
	}
	for name, content := range contents {
		contents[name] = []byte(r.text(string(content)))
	}
	if serving := contents[servingCertificate]; serving != nil {
		reissued, err := r.reissue(serving, contents[caCertificate], contents[caKey])
		if err != nil {
			return nil, fmt.Errorf("the API server's certificate: %w", err)
		}
		contents[servingCertificate] = reissued
	}
	return writeArchive(headers, contents)
}

// readArchive returns the headers of a tar archive in order, and each file's content by its name.
func readArchive(archive []byte) ([]*tar.Header, map[string][]byte, error) {
	var headers []*tar.Header
	contents := map[string][]byte{}
	reader := tar.NewReader(bytes.NewReader(archive))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return headers, contents, nil
		}
		if err != nil {
			return nil, nil, err
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			return nil, nil, err
		}
		headers = append(headers, header)
		contents[header.Name] = content
	}
}

func writeArchive(headers []*tar.Header, contents map[string][]byte) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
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
	return archive.Bytes(), err
}
