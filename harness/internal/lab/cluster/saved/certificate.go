package saved

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"

	certutil "k8s.io/client-go/util/cert"
)

const (
	caCertificate      = "etc/kubernetes/pki/ca.crt"
	caKey              = "etc/kubernetes/pki/ca.key"
	servingCertificate = "etc/kubernetes/pki/apiserver.crt"
)

// reissue signs a certificate again for the new names and addresses. It keeps the key, which is the slow part to make.
func (r renaming) reissue(certificate, caCertificate, caKey []byte) ([]byte, error) {
	ca, err := tls.X509KeyPair(caCertificate, caKey)
	if err != nil {
		return nil, err
	}
	chain, err := certutil.ParseCertsPEM(certificate)
	if err != nil {
		return nil, err
	}
	template := chain[0]
	template.SerialNumber = nil // CreateCertificate then picks a random one.
	for i, name := range template.DNSNames {
		template.DNSNames[i] = r.text(name)
	}
	for i, address := range template.IPAddresses {
		template.IPAddresses[i] = net.ParseIP(r.text(address.String()))
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, template.PublicKey, ca.PrivateKey)
	return pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: signed}), err
}
