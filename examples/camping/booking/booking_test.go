package booking

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOverlaps(t *testing.T) {
	stay := Booking{Site: "lake-1", Arrive: "2030-07-30", Nights: 3}
	for other, want := range map[Booking]bool{
		{Site: "lake-1", Arrive: "2030-08-01", Nights: 1}: true,
		{Site: "lake-1", Arrive: "2030-08-02", Nights: 1}: false,
		{Site: "lake-1", Arrive: "2030-07-28", Nights: 2}: false,
		{Site: "pine-2", Arrive: "2030-07-30", Nights: 3}: false,
	} {
		if got := stay.Overlaps(other); got != want {
			t.Errorf("%+v: got %v", other, got)
		}
	}
}

func TestPricingClientReadsTheTotal(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"total_cents": 4200}`)
	}))
	defer service.Close()
	total, err := PricingClient{URL: service.URL}.Quote(context.Background(), Site{Kind: "tent"}, Booking{Nights: 2})
	if total != 4200 || err != nil {
		t.Errorf("got %d, %v", total, err)
	}
}
