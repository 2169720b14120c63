// Package server puts the API together: its routes, its gateway and its kiosks' workers.
package server

import (
	"context"
	"net/http"

	"example.com/camping/booking"
	"example.com/camping/route"
)

// Config is what differs from one campsite to the next.
type Config struct {
	Store  booking.Store
	Pricer booking.Pricer
	APIKey string
	Kiosks []string
}

// Server is the whole API, as an http.Handler.
type Server struct {
	gateway *route.Gateway
	workers map[string]*route.ShardWorker
}

// New builds a server with one worker for each kiosk.
func New(config Config) *Server {
	router := &route.Router{}
	s := &Server{gateway: route.NewGateway(router, config.APIKey), workers: map[string]*route.ShardWorker{}}
	for _, kiosk := range config.Kiosks {
		s.workers[kiosk] = route.NewShardWorker(kiosk, router)
	}
	booking.Desk{Store: config.Store, Pricer: config.Pricer}.Register(router)
	router.Handle("POST", "/api/kiosks/{kiosk}/bookings", s.queueBooking)
	router.Handle("GET", "/", func(context.Context, route.Request) route.Response {
		return route.Response{Status: http.StatusOK, Body: router.Patterns()}
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	s.gateway.HandleRequest(w, r)
}

// SyncKiosks gives each kiosk's worker one turn, and adds up what they did.
func (s *Server) SyncKiosks(ctx context.Context) route.SyncReport {
	var total route.SyncReport
	for _, worker := range s.workers {
		report := worker.SyncTick(ctx)
		total.Applied += report.Applied
		total.Rejected += report.Rejected
		total.Waiting += report.Waiting
	}
	return total
}

// queueBooking takes a booking that a kiosk made offline. The guest has left the kiosk, so nobody waits for the answer.
func (s *Server) queueBooking(_ context.Context, req route.Request) route.Response {
	worker, ok := s.workers[req.Params["kiosk"]]
	if !ok {
		return route.Fail(http.StatusNotFound, "there is no kiosk %q", req.Params["kiosk"])
	}
	worker.Enqueue(route.Request{Method: "POST", Path: "/api/bookings", Body: req.Body})
	return route.Response{Status: http.StatusAccepted}
}
