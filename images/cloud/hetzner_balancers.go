package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// hetznerBalancer has what the cloud's own model of a load balancer lacks. That model, of the same name, has the targets.
type hetznerBalancer struct {
	ID         int                 `json:"id"`
	Name       string              `json:"name"`
	Created    time.Time           `json:"created"`
	Labels     map[string]string   `json:"labels"`
	Type       hetznerBalancerType `json:"load_balancer_type"`
	Algorithm  hetznerAlgorithm    `json:"algorithm"`
	Location   hetznerLocation     `json:"location"`
	PublicNet  hetznerInterface    `json:"public_net"`
	PrivateNet []hetznerPrivateNet `json:"private_net"`
	Services   []hetznerService    `json:"services"`

	// usesPrivateIP has an entry for each target, by the instance's name.
	usesPrivateIP map[string]bool
}

type hetznerBalancerWithTargets struct {
	*hetznerBalancer
	Targets []hetznerTarget `json:"targets"`
}

type hetznerBalancerType struct {
	ID         int    `json:"id"`
	Name       string `json:"name"`
	MaxTargets int    `json:"max_targets"`
}

type hetznerAlgorithm struct {
	Type string `json:"type"`
}

type hetznerInterface struct {
	Enabled bool `json:"enabled"`
	hetznerPublicNet
}

var hetznerBalancerTypes = map[string]hetznerBalancerType{
	"lb11": {ID: 1, Name: "lb11", MaxTargets: 25},
	"lb21": {ID: 2, Name: "lb21", MaxTargets: 75},
	"lb31": {ID: 3, Name: "lb31", MaxTargets: 150},
}

// hetznerEquality is the only form of label selector that a controller sends.
var hetznerEquality = regexp.MustCompile(`^([\w./-]+)=([\w.-]*)$`)

func (h *hetzner) listBalancers(w http.ResponseWriter, r *http.Request) {
	selector := r.URL.Query().Get("label_selector")
	equality := hetznerEquality.FindStringSubmatch(selector)
	if selector != "" && equality == nil {
		h.refuseUnknown(w, "GET /v1/load_balancers?label_selector that is not KEY=VALUE")
		return
	}
	isSelected := func(balancer *hetznerBalancer) bool {
		if equality == nil {
			return true
		}
		value, hasLabel := balancer.Labels[equality[1]]
		return hasLabel && value == equality[2]
	}
	var found []hetznerBalancerWithTargets
	for _, balancer := range h.balancers {
		if passesNameFilter(r, balancer.Name) && isSelected(balancer) {
			found = append(found, h.withTargets(balancer))
		}
	}
	hetznerPage(w, r, "load_balancers", found)
}

// ofBalancer calls a handler with the load balancer whose id is in the path, or else refuses the request.
func (h *hetzner) ofBalancer(handle func(http.ResponseWriter, *http.Request, *hetznerBalancer)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, balancer := range h.balancers {
			if strconv.Itoa(balancer.ID) == r.PathValue("id") {
				handle(w, r, balancer)
				return
			}
		}
		hetznerNotFound(w, r, "load_balancer")
	}
}

func (h *hetzner) getBalancer(w http.ResponseWriter, _ *http.Request, balancer *hetznerBalancer) {
	reply(w, map[string]any{"load_balancer": h.withTargets(balancer)})
}

type hetznerBalancerRequest struct {
	Name            string            `json:"name"`
	Labels          map[string]string `json:"labels"`
	Type            string            `json:"load_balancer_type"`
	Algorithm       hetznerAlgorithm  `json:"algorithm"`
	Location        string            `json:"location"`
	NetworkZone     string            `json:"network_zone"`
	Network         int64             `json:"network"`
	PublicInterface bool              `json:"public_interface"`
	Services        []json.RawMessage `json:"services"`
	Targets         []json.RawMessage `json:"targets"`
}

func (h *hetzner) createBalancer(w http.ResponseWriter, r *http.Request) {
	wanted := hetznerBalancerRequest{Labels: map[string]string{}, PublicInterface: true}
	if !hetznerDecode(w, r, &wanted) || !h.checkBalancer(w, wanted) {
		return
	}
	model := h.cloud.addLoadBalancer(wanted.Name)
	id := h.cloud.balancersMade
	balancer := &hetznerBalancer{
		ID:            id,
		Name:          model.Name,
		Created:       time.Now().UTC().Truncate(time.Second),
		Labels:        wanted.Labels,
		Type:          hetznerBalancerTypes[wanted.Type],
		Algorithm:     hetznerAlgorithm{Type: cmp.Or(wanted.Algorithm.Type, "round_robin")},
		Location:      falkenstein,
		PrivateNet:    []hetznerPrivateNet{},
		Services:      []hetznerService{},
		usesPrivateIP: map[string]bool{},
	}
	balancer.PublicNet.Enabled = wanted.PublicInterface
	balancer.PublicNet.IPv4 = &hetznerAddress{IP: model.Address}
	balancer.PublicNet.IPv6 = &hetznerAddress{IP: fmt.Sprintf("2001:db8::%x", id)}
	if wanted.Network != 0 {
		balancer.PrivateNet = []hetznerPrivateNet{{Network: wanted.Network, IP: h.privateAddress(id), AliasIPs: []string{}}}
	}
	h.balancers = append(h.balancers, balancer)
	action := h.addAction("create_load_balancer")
	replyWithStatus(w, http.StatusCreated, map[string]any{"load_balancer": h.withTargets(balancer), "action": action})
}

// privateAddress is near the end of the network's range, where no node is.
func (h *hetzner) privateAddress(id int) string {
	ipRange, err := netip.ParsePrefix(h.network().IPRange)
	if err != nil {
		return "" // A network without a server has no range.
	}
	start := ipRange.Addr().As4()
	return fmt.Sprintf("%d.%d.255.%d", start[0], start[1], id)
}

// checkBalancer refuses the request unless the load balancer can be created.
func (h *hetzner) checkBalancer(w http.ResponseWriter, wanted hetznerBalancerRequest) bool {
	_, typeExists := hetznerBalancerTypes[wanted.Type]
	isInLocation := wanted.Location == falkenstein.Name || wanted.Location == strconv.Itoa(falkenstein.ID)
	isInZone := wanted.Location == "" && wanted.NetworkZone == falkenstein.NetworkZone
	networkExists := h.cloud.config.Network != "" && wanted.Network == h.networkID()
	switch {
	case len(wanted.Services) > 0 || len(wanted.Targets) > 0:
		h.refuseUnknown(w, "POST /v1/load_balancers with services or targets")
	case !typeExists:
		hetznerInvalidInput(w, "load_balancer_type", "is not a type of load balancer")
	case !isInLocation && !isInZone:
		hetznerInvalidInput(w, "location", "the emulated cloud has only fsn1, in the network zone eu-central")
	case wanted.Network != 0 && !networkExists:
		hetznerInvalidInput(w, "network", "is not the id of a network")
	default:
		return h.checkBalancerName(w, wanted.Name)
	}
	return false
}

// checkBalancerName refuses the request unless the name is free.
func (h *hetzner) checkBalancerName(w http.ResponseWriter, name string) bool {
	_, isTaken := h.cloud.state.LoadBalancers[name]
	switch {
	case name == "":
		hetznerInvalidInput(w, "name", "is missing")
	case isTaken:
		details := map[string]any{"fields": []any{map[string]any{"name": "name"}}}
		hetznerError{Code: "uniqueness_error", Message: "name is already used", Details: details}.write(w, http.StatusConflict)
	default:
		return true
	}
	return false
}

func (h *hetzner) updateBalancer(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) {
	wanted := hetznerBalancerRequest{Name: balancer.Name}
	if !hetznerDecode(w, r, &wanted) {
		return
	}
	if wanted.Name != balancer.Name && !h.checkBalancerName(w, wanted.Name) {
		return
	}
	models := h.cloud.state.LoadBalancers
	model := models[balancer.Name]
	delete(models, balancer.Name)
	model.Name = wanted.Name
	models[wanted.Name] = model
	balancer.Name = wanted.Name
	if wanted.Labels != nil {
		balancer.Labels = wanted.Labels
	}
	h.getBalancer(w, r, balancer)
}

func (h *hetzner) deleteBalancer(w http.ResponseWriter, _ *http.Request, balancer *hetznerBalancer) {
	delete(h.cloud.state.LoadBalancers, balancer.Name)
	h.balancers = slices.DeleteFunc(h.balancers, func(other *hetznerBalancer) bool { return other == balancer })
	w.WriteHeader(http.StatusNoContent)
}
