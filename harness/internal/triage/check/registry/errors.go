package registry

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

var (
	// ErrInvalidName is wrapped when an image's name does not parse.
	ErrInvalidName = errors.New("not a valid image name")
	// ErrRefused is wrapped when the registry answers 401 or 403. Many answer so for a repository
	// that does not exist, so it proves nothing either way.
	ErrRefused = errors.New("refused access")
)

// isAbsent reports whether the registry itself denied having the manifest. A 404 from its login
// service, or a proxy's error page, says nothing about the image.
func isAbsent(err error) bool {
	var reply *transport.Error
	if !errors.As(err, &reply) || reply.StatusCode != http.StatusNotFound {
		return false
	}
	if reply.Request == nil || !strings.Contains(reply.Request.URL.Path, "/manifests/") {
		return false
	}
	// NOT_FOUND is not in the distribution specification, but it is what Harbor sends.
	codes := []transport.ErrorCode{transport.ManifestUnknownErrorCode, transport.NameUnknownErrorCode, "NOT_FOUND"}
	return slices.ContainsFunc(reply.Errors, func(d transport.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}

// explain says why a lookup failed, and what to do about it.
func explain(err error, host, image string) error {
	var (
		reply   *transport.Error
		network net.Error
		status  int
	)
	if errors.As(err, &reply) {
		status = reply.StatusCode
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%s %w to %s, which is private or does not exist: check the name, or run `docker login %s`: %w",
			host, ErrRefused, image, host, err)
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%s is limiting the rate of requests: ask about %s later, or run `docker login %s` for a higher limit: %w",
			host, image, host, err)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("stopped asking %s about %s: %w", host, image, err)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s did not answer about %s in time: check the network and HTTPS_PROXY, then try again: %w",
			host, image, err)
	case status == 0 && errors.As(err, &network):
		return fmt.Errorf("cannot reach %s to ask about %s: check its name, the network and HTTPS_PROXY: %w", host, image, err)
	default:
		return fmt.Errorf("%s gave no usable answer about %s: check that it is a registry, or try again later: %w", host, image, err)
	}
}
