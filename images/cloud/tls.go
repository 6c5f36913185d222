package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"time"
)

// secure puts TLS over a listener, if the adapter needs it.
func (a adapter) secure(listener net.Listener) (net.Listener, error) {
	if !a.needsTLS {
		return listener, nil
	}
	config, err := selfSigned()
	if err != nil {
		return nil, err
	}
	return tls.NewListener(listener, config), nil
}

// selfSigned makes a new key and certificate, so that no private key has to be kept anywhere. No client can verify them.
func selfSigned() (*tls.Config, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "simulated cloud"},
		NotBefore: time.Now(),
		NotAfter:  time.Now().AddDate(1, 0, 0),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}, nil
}
