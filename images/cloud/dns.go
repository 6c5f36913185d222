package main

import (
	"log"
	"net"
	"strings"

	"github.com/miekg/dns"
)

// hosts is a DNS handler that answers for the names that it holds, and with NXDOMAIN for all others.
type hosts map[string]string

func (h hosts) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	if err := w.WriteMsg(h.answer(query)); err != nil {
		log.Print(err)
	}
}

func (h hosts) answer(query *dns.Msg) *dns.Msg {
	reply := new(dns.Msg).SetReply(query)
	reply.Authoritative = true
	reply.RecursionAvailable = true
	for _, question := range query.Question {
		address, known := h[strings.ToLower(strings.TrimSuffix(question.Name, "."))]
		switch {
		case !known:
			reply.Rcode = dns.RcodeNameError
		case question.Qtype == dns.TypeA:
			reply.Answer = append(reply.Answer, &dns.A{
				Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET, Ttl: 60},
				A:   net.ParseIP(address),
			})
		}
	}
	return reply
}
