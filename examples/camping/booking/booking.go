// Package booking holds the campsite's rules: which stays are allowed, and who has which site when.
package booking

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const maxNights = 28

var (
	// ErrNotFound means that there is no such site or booking.
	ErrNotFound = errors.New("not found")
	// ErrTaken means that the site is booked on one of the nights.
	ErrTaken = errors.New("the site is taken on one of those nights")
)

// Site is a place to stay.
type Site struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Capacity int    `json:"capacity"`
}

// Booking is one party's stay on one site.
type Booking struct {
	ID    int64  `json:"id"`
	Site  string `json:"site"`
	Guest string `json:"guest"`
	// Arrive is a date, as in 2030-07-05. In that form, dates sort as text.
	Arrive     string `json:"arrive"`
	Nights     int    `json:"nights"`
	People     int    `json:"people"`
	TotalCents int    `json:"total_cents"`
}

// Store keeps sites and bookings.
type Store interface {
	Sites(ctx context.Context) ([]Site, error)
	// Add gives the booking its ID, or returns ErrTaken.
	Add(ctx context.Context, b Booking) (Booking, error)
	Get(ctx context.Context, id int64) (Booking, error)
	Cancel(ctx context.Context, id int64) error
}

// Validate says what is wrong with the booking, in words for the guest.
func (b Booking) Validate(site Site) error {
	if _, err := time.Parse(time.DateOnly, b.Arrive); err != nil {
		return errors.New("arrive must be a date, as in 2030-07-05")
	}
	switch {
	case strings.TrimSpace(b.Guest) == "":
		return errors.New("the guest needs a name")
	case b.Nights < 1 || b.Nights > maxNights:
		return fmt.Errorf("a stay is 1 to %d nights", maxNights)
	case b.People < 1 || b.People > site.Capacity:
		return fmt.Errorf("%s sleeps 1 to %d people", site.Name, site.Capacity)
	}
	return nil
}

// Depart is the morning on which a valid booking ends.
func (b Booking) Depart() string {
	arrive, _ := time.Parse(time.DateOnly, b.Arrive)
	return arrive.AddDate(0, 0, b.Nights).Format(time.DateOnly)
}

// Overlaps reports whether two bookings want one site on the same night.
func (b Booking) Overlaps(other Booking) bool {
	return b.Site == other.Site && b.Arrive < other.Depart() && other.Arrive < b.Depart()
}
