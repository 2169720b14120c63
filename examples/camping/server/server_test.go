package server

import (
	"context"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/camping/booking"
	"example.com/camping/route"
)

const weekend = `{"site":"lake-1","guest":"Ada","arrive":"2030-07-05","nights":2,"people":2}`

type flatRate struct{ err error }

func (f *flatRate) Quote(_ context.Context, _ booking.Site, b booking.Booking) (int, error) {
	return 2000 * b.Nights, f.err
}

func newServer(pricer booking.Pricer, apiKey string) *Server {
	return New(Config{Store: booking.NewMemoryStore(), Pricer: pricer, APIKey: apiKey, Kiosks: []string{"gate"}})
}

func expect(t *testing.T, s *Server, method, path, body string, status int, text string) {
	t.Helper()
	res := httptest.NewRecorder()
	s.ServeHTTP(res, httptest.NewRequest(method, path, strings.NewReader(body)))
	if res.Code != status || !strings.Contains(res.Body.String(), text) {
		t.Errorf("%s %s: got %d %s, want %d with %q", method, path, res.Code, res.Body, status, text)
	}
}

func TestASiteIsTakenUntilItsBookingIsCancelled(t *testing.T) {
	s := newServer(&flatRate{}, "")
	expect(t, s, "POST", "/api/bookings", weekend, 201, `"total_cents":4000`)
	expect(t, s, "GET", "/api/bookings/1", "", 200, `"guest":"Ada"`)
	expect(t, s, "POST", "/api/bookings", weekend, 409, "taken")
	expect(t, s, "DELETE", "/api/bookings/1", "", 204, "")
	expect(t, s, "POST", "/api/bookings", weekend, 201, `"id":2`)
}

func TestBadRequestsAreExplained(t *testing.T) {
	s := newServer(&flatRate{}, "")
	expect(t, s, "POST", "/api/bookings", "{", 400, "not a booking")
	expect(t, s, "POST", "/api/bookings", strings.Replace(weekend, `"people":2`, `"people":9`, 1), 422, "sleeps 1 to 4")
	expect(t, s, "POST", "/api/bookings", strings.Repeat(" ", 1<<17), 413, "over")
	expect(t, s, "PUT", "/api/bookings/1", "", 405, "does not take PUT")
	expect(t, s, "GET", "/api/tents", "", 404, "nothing is at")
}

func TestOnlyChangesNeedTheKey(t *testing.T) {
	s := newServer(&flatRate{}, "open sesame")
	expect(t, s, "GET", "/api/sites", "", 200, "Ridge cabin")
	expect(t, s, "POST", "/api/bookings", weekend, 401, "X-Api-Key")
}

func TestKioskBookingsWaitOutAPricingFailure(t *testing.T) {
	pricer := &flatRate{err: errors.New("pricing is down")}
	s := newServer(pricer, "")
	expect(t, s, "POST", "/api/kiosks/gate/bookings", weekend, 202, "")
	expect(t, s, "POST", "/api/kiosks/gate/bookings", weekend, 202, "")
	if got := s.SyncKiosks(context.Background()); got != (route.SyncReport{Waiting: 2}) {
		t.Errorf("while pricing is down: %+v", got)
	}
	pricer.err = nil
	if got := s.SyncKiosks(context.Background()); got != (route.SyncReport{Applied: 1, Rejected: 1}) {
		t.Errorf("once it is back: %+v", got)
	}
}
