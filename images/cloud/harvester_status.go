package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
)

// kubeStatus is how a Kubernetes API words a failure.
type kubeStatus struct {
	Kind       string      `json:"kind"`
	APIVersion string      `json:"apiVersion"`
	Metadata   struct{}    `json:"metadata"`
	Status     string      `json:"status"`
	Message    string      `json:"message"`
	Reason     string      `json:"reason,omitempty"`
	Details    kubeDetails `json:"details,omitzero"`
	Code       int         `json:"code"`
}

type kubeDetails struct {
	Name  string `json:"name,omitempty"`
	Group string `json:"group,omitempty"`
	// Kind holds the resource, as it does in a real API server's answer.
	Kind              string `json:"kind,omitempty"`
	RetryAfterSeconds int    `json:"retryAfterSeconds,omitempty"`
}

func failure(code int, reason, message string) *kubeStatus {
	return &kubeStatus{Kind: "Status", APIVersion: "v1", Status: "Failure", Message: message, Reason: reason, Code: code}
}

func (s *kubeStatus) write(w http.ResponseWriter) {
	if s.Details.RetryAfterSeconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(s.Details.RetryAfterSeconds))
	}
	replyWithStatus(w, s.Code, s)
}

// A kubeCall is a request in the terms of an API server's authoriser.
type kubeCall struct {
	verb, group, resource string
	// These are empty where the request has none.
	subresource, namespace, name string
}

func (c kubeCall) object() string {
	if c.name == "" {
		return c.resource + "." + c.group
	}
	return fmt.Sprintf("%s.%s %q", c.resource, c.group, c.name)
}

func (c kubeCall) notFound() *kubeStatus {
	status := failure(http.StatusNotFound, "NotFound", c.object()+" not found")
	status.Details = kubeDetails{Name: c.name, Group: c.group, Kind: c.resource}
	return status
}

// refused words a fault that refuses a lookup.
func (c kubeCall) refused(refusal fault) *kubeStatus {
	switch refusal.Kind {
	case permissionDenied:
		message := c.object() + " is forbidden: " + cmp.Or(refusal.Message, c.missingPermission())
		status := failure(http.StatusForbidden, "Forbidden", message)
		status.Details = kubeDetails{Name: c.name, Group: c.group, Kind: c.resource}
		return status
	case throttled:
		message := cmp.Or(refusal.Message, "Too many requests, please try again later.")
		status := failure(http.StatusTooManyRequests, "TooManyRequests", message)
		status.Details.RetryAfterSeconds = 1
		return status
	default:
		return failure(http.StatusInternalServerError, "InternalError", "Internal error occurred: "+refusal.Message)
	}
}

func (c kubeCall) missingPermission() string {
	resource := c.resource
	if c.subresource != "" {
		resource += "/" + c.subresource
	}
	scope := "at the cluster scope"
	if c.namespace != "" {
		scope = fmt.Sprintf("in the namespace %q", c.namespace)
	}
	return fmt.Sprintf("User %q cannot %s resource %q in API group %q %s", harvesterUser, c.verb, resource, c.group, scope)
}
