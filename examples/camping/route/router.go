// Package route carries requests to their handlers, whether they come over HTTP or from a kiosk's queue.
package route

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Request is a call to the API, free of the transport that brought it.
type Request struct {
	Method string
	Path   string
	Body   []byte
	// Params holds the values of the pattern's {placeholders}. The router fills it in.
	Params map[string]string
}

// Response is a status with a value to be sent as JSON.
type Response struct {
	Status int
	Body   any
	// Allow lists the methods that the path has, when the one asked for is not among them.
	Allow []string
}

// Problem is the body of every response that is not a success.
type Problem struct {
	Error string `json:"error"`
}

// Fail builds the response to a request that cannot be served.
func Fail(status int, format string, args ...any) Response {
	return Response{Status: status, Body: Problem{Error: fmt.Sprintf(format, args...)}}
}

// Handler serves one route.
type Handler func(ctx context.Context, req Request) Response

type entry struct {
	method   string
	segments []string
	handler  Handler
}

// Router finds the handler for a request. Add every route before the first request; after that it is safe for
// concurrent use.
type Router struct {
	entries []entry
}

// Handle adds a route. A segment of the pattern in braces, as in /api/bookings/{id}, matches any one segment.
// A route that is added twice is a mistake in the program, so it panics.
func (r *Router) Handle(method, pattern string, handler Handler) {
	segments := splitPath(pattern)
	for _, e := range r.entries {
		if e.method == method && slices.Equal(e.segments, segments) {
			panic(fmt.Sprintf("route: %s %s is added twice", method, pattern))
		}
	}
	r.entries = append(r.entries, entry{method: method, segments: segments, handler: handler})
}

// Dispatch runs the first handler whose method and pattern match the request.
func (r *Router) Dispatch(ctx context.Context, req Request) Response {
	segments := splitPath(req.Path)
	for _, e := range r.entries {
		if params, ok := match(e.segments, segments); ok && e.method == req.Method {
			req.Params = params
			return e.handler(ctx, req)
		}
	}
	if allowed := r.Allowed(req.Path); len(allowed) > 0 {
		res := Fail(http.StatusMethodNotAllowed, "%s does not take %s", req.Path, req.Method)
		res.Allow = allowed
		return res
	}
	return Fail(http.StatusNotFound, "nothing is at %s", req.Path)
}

// Allowed lists the methods that have a route for the path.
func (r *Router) Allowed(path string) []string {
	segments := splitPath(path)
	var methods []string
	for _, e := range r.entries {
		if _, ok := match(e.segments, segments); ok {
			methods = append(methods, e.method)
		}
	}
	return methods
}

// Patterns lists the routes in the order they were added, each as "METHOD /pattern".
func (r *Router) Patterns() []string {
	patterns := make([]string, len(r.entries))
	for i, e := range r.entries {
		patterns[i] = e.method + " /" + strings.Join(e.segments, "/")
	}
	return patterns
}

// splitPath drops empty segments, so that a doubled or trailing slash makes no difference.
func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(c rune) bool { return c == '/' })
}

// match reports whether a path fits a pattern, and gives the values of the pattern's placeholders.
func match(pattern, path []string) (map[string]string, bool) {
	if len(pattern) != len(path) {
		return nil, false
	}
	params := map[string]string{}
	for i, segment := range pattern {
		if strings.HasPrefix(segment, "{") {
			params[strings.Trim(segment, "{}")] = path[i]
		} else if segment != path[i] {
			return nil, false
		}
	}
	return params, true
}
