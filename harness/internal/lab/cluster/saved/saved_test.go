package saved_test

import (
	"archive/tar"
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/saved"
)

const pki = "etc/kubernetes/pki/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type file struct {
	name, content, link string
	mode                int64
	kind                byte
}

func plain(name, content string) file {
	return file{name: name, content: content, mode: 0o600, kind: tar.TypeReg}
}

func pack(files ...file) []byte {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Linkname: f.link, Mode: f.mode, Typeflag: f.kind, Size: int64(len(f.content))}
		must(0, writer.WriteHeader(header))
		must(io.WriteString(writer, f.content))
	}
	must(0, writer.Close())
	return archive.Bytes()
}

func unpack(archive []byte) (files []file) {
	for reader := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(0, err)
		files = append(files, file{header.Name, string(must(io.ReadAll(reader))), header.Linkname, header.Mode, header.Typeflag})
	}
}

func identity(cluster, first, second string) saved.Identity {
	return saved.Identity{Cluster: cluster, Addresses: map[string]string{"node-1": first, "node-2": second}}
}

var elsewhere = identity("repro-newer", "198.51.100.7", "198.51.100.8")

// controlPlaneWith is a control plane whose first node has the given archive.
func controlPlaneWith(archive []byte) saved.ControlPlane {
	return saved.ControlPlane{
		Identity: identity("repro-old", "192.0.2.2", "192.0.2.3"),
		Files:    map[string][]byte{"node-1": archive, "node-2": pack(plain("kubelet.conf", ""))},
	}
}

func TestNamesAndAddressesAreReplacedEverywhere(t *testing.T) {
	for name, test := range map[string]struct {
		from, to   saved.Identity
		text, want string
	}{
		"another cluster": {identity("repro-old", "192.0.2.2", "192.0.2.3"), elsewhere,
			"--server=https://repro-old-control-plane:6443 --ips=192.0.2.2,192.0.2.3 --bind=127.0.0.1",
			"--server=https://repro-newer-control-plane:6443 --ips=198.51.100.7,198.51.100.8 --bind=127.0.0.1"},
		"nodes that swap addresses": {identity("repro-old", "192.0.2.2", "192.0.2.3"), identity("repro-old", "192.0.2.3", "192.0.2.2"),
			"--first=192.0.2.2 --second=192.0.2.3", "--first=192.0.2.3 --second=192.0.2.2"},
		"an address that is a prefix of others": {identity("repro-old", "192.0.2.2", "192.0.2.20"), elsewhere,
			"--first=192.0.2.2:6443 --second=192.0.2.20 --no-node=192.0.2.200",
			"--first=198.51.100.7:6443 --second=198.51.100.8 --no-node=192.0.2.200"},
	} {
		t.Run(name, func(t *testing.T) {
			s := saved.ControlPlane{
				Identity:     test.from,
				Objects:      test.text,
				Files:        map[string][]byte{},
				KubeletFlags: map[string][]string{},
			}
			for node := range s.Addresses {
				s.Files[node] = pack(plain(node, test.text))
				s.KubeletFlags[node] = strings.Fields(test.text + " --name=" + node)
			}
			adapted := must(s.For(test.to))
			if adapted.Objects != test.want || !reflect.DeepEqual(adapted.Identity, test.to) {
				t.Errorf("%v has the objects %q", adapted.Identity, adapted.Objects)
			}
			for node := range s.Addresses {
				if got := unpack(adapted.Files[node]); !slices.Equal(got, []file{plain(node, test.want)}) {
					t.Errorf("%s has the files %v", node, got)
				}
				if got := adapted.KubeletFlags[node]; !slices.Equal(got, strings.Fields(test.want+" --name="+node)) {
					t.Errorf("%s has the flags %q", node, got)
				}
			}
		})
	}
}

func TestLinksFoldersAndModesSurvive(t *testing.T) {
	files := []file{
		{name: "pki/", mode: 0o750, kind: tar.TypeDir},
		{name: "pki/client-1.pem", content: "key", mode: 0o600, kind: tar.TypeReg},
		{name: "pki/client-current.pem", link: "/pki/client-1.pem", mode: 0o777, kind: tar.TypeSymlink},
		{name: "config.yaml", content: "settings", mode: 0o644, kind: tar.TypeReg},
	}
	if got := unpack(must(controlPlaneWith(pack(files...)).For(elsewhere)).Files["node-1"]); !slices.Equal(got, files) {
		t.Errorf("got %v, want %v", got, files)
	}
}

func whole() saved.ControlPlane {
	s := controlPlaneWith(pack(plain("admin.conf", "repro-old")))
	s.KubeletFlags = map[string][]string{"node-1": {"--node-ip=192.0.2.2"}}
	s.Etcd = []byte("\x00\xff repro-old 192.0.2.2")
	s.Objects = "name: repro-old"
	s.ConfigMaps = []string{"kube-system/kube-proxy"}
	s.Nodes = []corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "node-1", Labels: map[string]string{"a": "b"}}}}
	return s
}

func TestEtcdNodesAndTheOriginalStayAsTheyWere(t *testing.T) {
	s, was := whole(), whole()
	adapted := must(s.For(elsewhere))
	sameEtcd := bytes.Equal(adapted.Etcd, was.Etcd)
	sameObjects := reflect.DeepEqual(adapted.Nodes, was.Nodes) && slices.Equal(adapted.ConfigMaps, was.ConfigMaps)
	if !sameEtcd || !sameObjects {
		t.Errorf("got %q, %v and %q", adapted.Etcd, adapted.Nodes, adapted.ConfigMaps)
	}
	if !reflect.DeepEqual(s, was) {
		t.Error("the original was changed")
	}
}

// certificates are a CA's and the API server's, for the cluster of controlPlaneWith.
func certificates() (ca, caKey, serving, servingKey file) {
	encode := func(name, kind string, der []byte) file {
		return plain(pki+name, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	_, signer, err := ed25519.GenerateKey(rand.Reader)
	must(0, err)
	public, private, err := ed25519.GenerateKey(rand.Reader)
	must(0, err)
	authority := must(certutil.NewSelfSignedCACert(certutil.Config{CommonName: "kubernetes"}, signer))
	template := &x509.Certificate{
		DNSNames:    []string{"kubernetes.default", "repro-old-control-plane"},
		IPAddresses: []net.IP{net.ParseIP("10.96.0.1"), net.ParseIP("192.0.2.2")},
		NotBefore:   authority.NotBefore, NotAfter: authority.NotBefore.Add(24 * time.Hour),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	ca = encode("ca.crt", "CERTIFICATE", authority.Raw)
	caKey = encode("ca.key", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(signer)))
	serving = encode("apiserver.crt", "CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, authority, public, signer)))
	servingKey = encode("apiserver.key", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private)))
	return ca, caKey, serving, servingKey
}

func TestTheAPIServersCertificateIsForTheNewClusterAlone(t *testing.T) {
	ca, caKey, serving, servingKey := certificates()
	files := unpack(must(controlPlaneWith(pack(serving, servingKey, ca, caKey)).For(elsewhere)).Files["node-1"])
	pair, err := tls.X509KeyPair([]byte(files[0].content), []byte(files[1].content))
	if err != nil {
		t.Fatal(err)
	}
	roots := must(certutil.NewPoolFromBytes([]byte(ca.content)))
	for host, valid := range map[string]bool{
		"repro-newer-control-plane": true, "198.51.100.7": true, "kubernetes.default": true, "10.96.0.1": true,
		"repro-old-control-plane": false, "192.0.2.2": false,
	} {
		if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host}); (err == nil) != valid {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

func TestABadArchiveIsAnErrorThatNamesItsNode(t *testing.T) {
	ca, caKey, serving, _ := certificates()
	for name, archive := range map[string][]byte{
		"missing":               nil,
		"empty":                 pack(),
		"garbled":               bytes.Repeat([]byte("garbage "), 200),
		"cut short":             pack(plain("admin.conf", strings.Repeat("x", 1000)))[:1000],
		"no key of the CA":      pack(ca, serving),
		"a garbled certificate": pack(ca, caKey, plain(serving.name, "garbage")),
	} {
		if _, err := controlPlaneWith(archive).For(elsewhere); err == nil || !strings.Contains(err.Error(), "node-1") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAControlPlaneIsReadBackAndOnlyByItsUser(t *testing.T) {
	folder := t.TempDir()
	must(0, whole().Write(folder))
	if got := must(saved.Read(folder)); !reflect.DeepEqual(got, whole()) {
		t.Errorf("got %+v", got)
	}
	for _, written := range must(os.ReadDir(folder)) {
		if mode := must(written.Info()).Mode(); mode != 0o600 {
			t.Errorf("%s has the mode %s", written.Name(), mode)
		}
	}
}

func TestAMissingOrTruncatedControlPlaneIsNotRead(t *testing.T) {
	folder := t.TempDir()
	if _, err := saved.Read(folder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	must(0, whole().Write(folder))
	must(0, os.Truncate(filepath.Join(folder, "control-plane.json"), 100))
	if _, err := saved.Read(folder); err == nil {
		t.Error("a truncated control plane was read")
	}
}
