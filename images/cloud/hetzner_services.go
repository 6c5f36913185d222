package main

import (
	"encoding/json"
	"net/http"
	"slices"
)

// hetznerService is a port of a load balancer. The cloud keeps it, and forwards nothing.
type hetznerService struct {
	Protocol        string             `json:"protocol"`
	ListenPort      int                `json:"listen_port"`
	DestinationPort int                `json:"destination_port"`
	ProxyProtocol   bool               `json:"proxyprotocol"`
	HTTP            map[string]any     `json:"http,omitempty"`
	HealthCheck     hetznerHealthCheck `json:"health_check"`
}

type hetznerHealthCheck struct {
	Protocol string         `json:"protocol"`
	Port     int            `json:"port"`
	Interval int            `json:"interval"`
	Timeout  int            `json:"timeout"`
	Retries  int            `json:"retries"`
	HTTP     map[string]any `json:"http,omitempty"`
}

// serviceIndex is -1 if no service listens on the port.
func (b *hetznerBalancer) serviceIndex(port int) int {
	return slices.IndexFunc(b.Services, func(service hetznerService) bool { return service.ListenPort == port })
}

func (h *hetzner) addService(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) {
	const largestPort = 65535
	service := hetznerService{HealthCheck: hetznerHealthCheck{Protocol: "tcp", Interval: 15, Timeout: 10, Retries: 3}}
	if !hetznerDecode(w, r, &service) {
		return
	}
	switch {
	case !slices.Contains([]string{"tcp", "http", "https"}, service.Protocol):
		hetznerInvalidInput(w, "protocol", "must be tcp, http or https")
	case service.ListenPort < 1 || service.ListenPort > largestPort:
		hetznerInvalidInput(w, "listen_port", "is not a port")
	case balancer.serviceIndex(service.ListenPort) >= 0:
		hetznerError{Code: "source_port_already_used", Message: "source port is already in use"}.write(w, http.StatusPreconditionFailed)
	default:
		balancer.Services = append(balancer.Services, service)
		h.finishAction(w, "add_service")
	}
}

// readService returns a request's body and the index of the service that it names, or else refuses the request.
func readService(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) (body json.RawMessage, index int, isValid bool) {
	var named hetznerService
	if !hetznerDecode(w, r, &body) {
		return nil, 0, false
	}
	if err := json.Unmarshal(body, &named); err != nil {
		hetznerInvalidJSON(w, err)
		return nil, 0, false
	}
	index = balancer.serviceIndex(named.ListenPort)
	if index < 0 {
		hetznerError{Code: "not_found", Message: "service not found"}.write(w, http.StatusNotFound)
	}
	return body, index, index >= 0
}

func (h *hetzner) updateService(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) {
	body, index, isValid := readService(w, r, balancer)
	if !isValid {
		return
	}
	// Decoding over the service keeps each field that the request leaves out.
	if err := json.Unmarshal(body, &balancer.Services[index]); err != nil {
		hetznerInvalidJSON(w, err)
		return
	}
	h.finishAction(w, "update_service")
}

func (h *hetzner) deleteService(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) {
	_, index, isValid := readService(w, r, balancer)
	if !isValid {
		return
	}
	balancer.Services = slices.Delete(balancer.Services, index, index+1)
	h.finishAction(w, "delete_service")
}
