package booking

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"

	"example.com/camping/route"
)

// Desk answers the API's requests about sites and bookings.
type Desk struct {
	Store  Store
	Pricer Pricer
}

// Register adds the desk's routes.
func (d Desk) Register(router *route.Router) {
	router.Handle("GET", "/api/sites", d.listSites)
	router.Handle("POST", "/api/bookings", d.book)
	router.Handle("GET", "/api/bookings/{id}", d.show)
	router.Handle("DELETE", "/api/bookings/{id}", d.cancel)
}

func (d Desk) listSites(ctx context.Context, _ route.Request) route.Response {
	sites, err := d.Store.Sites(ctx)
	return answer(http.StatusOK, sites, err)
}

func (d Desk) book(ctx context.Context, req route.Request) route.Response {
	var b Booking
	if err := json.Unmarshal(req.Body, &b); err != nil {
		return route.Fail(http.StatusBadRequest, "the body is not a booking: %v", err)
	}
	sites, err := d.Store.Sites(ctx)
	if err != nil {
		return failure(err)
	}
	at := slices.IndexFunc(sites, func(site Site) bool { return site.ID == b.Site })
	if at < 0 {
		return route.Fail(http.StatusUnprocessableEntity, "there is no site %q", b.Site)
	}
	if err := b.Validate(sites[at]); err != nil {
		return route.Fail(http.StatusUnprocessableEntity, "%v", err)
	}
	if b.TotalCents, err = d.Pricer.Quote(ctx, sites[at], b); err != nil {
		return failure(err)
	}
	b, err = d.Store.Add(ctx, b)
	return answer(http.StatusCreated, b, err)
}

func (d Desk) show(ctx context.Context, req route.Request) route.Response {
	b, err := d.Store.Get(ctx, bookingID(req))
	return answer(http.StatusOK, b, err)
}

func (d Desk) cancel(ctx context.Context, req route.Request) route.Response {
	return answer(http.StatusNoContent, nil, d.Store.Cancel(ctx, bookingID(req)))
}

// bookingID is 0, which no booking has, when the path does not hold a number.
func bookingID(req route.Request) int64 {
	id, _ := strconv.ParseInt(req.Params["id"], 10, 64)
	return id
}

func answer(status int, body any, err error) route.Response {
	if err != nil {
		return failure(err)
	}
	return route.Response{Status: status, Body: body}
}

func failure(err error) route.Response {
	switch {
	case errors.Is(err, ErrNotFound):
		return route.Fail(http.StatusNotFound, "there is no such booking")
	case errors.Is(err, ErrTaken):
		return route.Fail(http.StatusConflict, "%v", err)
	}
	slog.Error("request failed", "error", err)
	return route.Fail(http.StatusServiceUnavailable, "please try again in a moment")
}
