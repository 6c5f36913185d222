package kube

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
	"strings"
)

const (
	// A shorter credential would match ordinary words of a response.
	shortestMasked = 4
	maxErrorBody   = 1 << 20
)

var userInfo = regexp.MustCompile(`^(\w+://)?[^/]*@`)

// WithoutUserInfo returns a server's address without the user and password that a URL may hold.
func WithoutUserInfo(server string) string { return userInfo.ReplaceAllString(server, "$1") }

// maskingTransport blanks a request's credentials out of an error response. A proxy may quote
// the token that it refuses, and client-go would put that text in an error that we print or save.
type maskingTransport struct{ next http.RoundTripper }

func maskCredentials(next http.RoundTripper) http.RoundTripper { return maskingTransport{next} }

func (m maskingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := m.next.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	if err != nil {
		return nil, err
	}
	_, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	_, password, _ := request.BasicAuth()
	for _, credential := range []string{token, password} {
		if len(credential) >= shortestMasked {
			mask := bytes.Repeat([]byte("*"), len(credential)) // Protobuf stays valid only at the same length.
			body = bytes.ReplaceAll(body, []byte(credential), mask)
		}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// WrappedRoundTripper lets client-go reach the connections below.
func (m maskingTransport) WrappedRoundTripper() http.RoundTripper { return m.next }
