package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"
)

// An api is a server that speaks JSON.
type api struct {
	address, token string
	client         *http.Client
}

// kubernetesAPI signs in with the pod's service account.
func kubernetesAPI() (api, error) {
	const account = "/var/run/secrets/kubernetes.io/serviceaccount/"
	token, tokenErr := os.ReadFile(account + "token")
	authority, authorityErr := os.ReadFile(account + "ca.crt")
	if err := errors.Join(tokenErr, authorityErr); err != nil {
		return api{}, err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	host := net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	return api{address: "https://" + host + "/api/v1", token: string(token), client: client}, nil
}

// call sends a merge patch, unless that is nil, and decodes the answer into result.
func (a api) call(ctx context.Context, method, path string, patch fields, result any) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var body bytes.Buffer
	if patch != nil {
		if err := json.NewEncoder(&body).Encode(patch); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, a.address+path, &body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/merge-patch+json")
	if a.token != "" {
		request.Header.Set("Authorization", "Bearer "+a.token)
	}
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, request.URL, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(result)
}
