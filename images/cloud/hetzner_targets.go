package main

import (
	"encoding/json"
	"net/http"
	"slices"
)

type hetznerTarget struct {
	Type         string           `json:"type"`
	Server       hetznerReference `json:"server"`
	UsePrivateIP bool             `json:"use_private_ip"`
}

type hetznerReference struct {
	ID json.Number `json:"id"`
}

func (h *hetzner) withTargets(balancer *hetznerBalancer) hetznerBalancerWithTargets {
	targets := []hetznerTarget{}
	for _, name := range h.cloud.state.LoadBalancers[balancer.Name].Targets {
		instance, exists := h.cloud.state.Instances[name]
		if exists {
			server := hetznerReference{ID: hetznerServerID(instance)}
			targets = append(targets, hetznerTarget{Type: "server", Server: server, UsePrivateIP: balancer.usesPrivateIP[name]})
		}
	}
	return hetznerBalancerWithTargets{hetznerBalancer: balancer, Targets: targets}
}

// readTarget returns the target in a request and the name of its instance, or else refuses the request.
func (h *hetzner) readTarget(w http.ResponseWriter, r *http.Request) (target hetznerTarget, name string, isValid bool) {
	if !hetznerDecode(w, r, &target) {
		return target, "", false
	}
	if target.Type != "server" {
		h.refuseUnknown(w, r.Pattern+" for a target that is not a server")
		return target, "", false
	}
	for name, instance := range h.cloud.state.Instances {
		if hetznerServerID(instance) == target.Server.ID {
			return target, name, true
		}
	}
	hetznerInvalidInput(w, "server", "is not the id of a server")
	return target, "", false
}

func (h *hetzner) addTarget(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) {
	target, name, isValid := h.readTarget(w, r)
	if !isValid {
		return
	}
	model := h.cloud.state.LoadBalancers[balancer.Name]
	switch {
	case slices.Contains(model.Targets, name):
		hetznerError{Code: "target_already_defined", Message: "target is already defined"}.write(w, http.StatusConflict)
	case target.UsePrivateIP && len(balancer.PrivateNet) == 0:
		const message = "load balancer is not attached to a network"
		hetznerError{Code: "load_balancer_not_attached_to_network", Message: message}.write(w, http.StatusUnprocessableEntity)
	default:
		model.Targets = append(model.Targets, name)
		slices.Sort(model.Targets)
		h.cloud.state.LoadBalancers[balancer.Name] = model
		balancer.usesPrivateIP[name] = target.UsePrivateIP
		h.finishAction(w, "add_target")
	}
}

func (h *hetzner) removeTarget(w http.ResponseWriter, r *http.Request, balancer *hetznerBalancer) {
	_, name, isValid := h.readTarget(w, r)
	if !isValid {
		return
	}
	model := h.cloud.state.LoadBalancers[balancer.Name]
	index := slices.Index(model.Targets, name)
	if index < 0 {
		hetznerError{Code: "not_found", Message: "target not found"}.write(w, http.StatusNotFound)
		return
	}
	model.Targets = slices.Delete(model.Targets, index, index+1)
	h.cloud.state.LoadBalancers[balancer.Name] = model
	delete(balancer.usesPrivateIP, name)
	h.finishAction(w, "remove_target")
}
