package route

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
)

const maxBodyBytes = 64 << 10

// Gateway turns HTTP requests into calls to a router.
type Gateway struct {
	router *Router
	apiKey string
}

// NewGateway asks for apiKey on every request that may change something. An empty key lets everyone in.
func NewGateway(router *Router, apiKey string) *Gateway {
	return &Gateway{router: router, apiKey: apiKey}
}

// HandleRequest checks the key, reads the body, and writes what the route's handler answers.
func (g *Gateway) HandleRequest(w http.ResponseWriter, r *http.Request) {
	if !g.admits(r) {
		writeJSON(w, Fail(http.StatusUnauthorized, "X-Api-Key is missing or wrong"))
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		writeJSON(w, unreadable(err))
		return
	}
	writeJSON(w, g.router.Dispatch(r.Context(), Request{Method: r.Method, Path: r.URL.Path, Body: body}))
}

func (g *Gateway) admits(r *http.Request) bool {
	if g.apiKey == "" || r.Method == http.MethodGet {
		return true
	}
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("X-Api-Key")), []byte(g.apiKey)) == 1
}

func unreadable(err error) Response {
	var tooLarge *http.MaxBytesError
	if errors.As(err, &tooLarge) {
		return Fail(http.StatusRequestEntityTooLarge, "the body is over %d bytes", tooLarge.Limit)
	}
	return Fail(http.StatusBadRequest, "the body could not be read")
}

func writeJSON(w http.ResponseWriter, res Response) {
	if len(res.Allow) > 0 {
		w.Header().Set("Allow", strings.Join(res.Allow, ", "))
	}
	if res.Body == nil {
		w.WriteHeader(res.Status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(res.Status)
	// The status has been sent, so a failure here can only be logged.
	if err := json.NewEncoder(w).Encode(res.Body); err != nil {
		slog.Warn("response cut short", "error", err)
	}
}
