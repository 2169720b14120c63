package booking

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

const quoteTimeout = 3 * time.Second

// Pricer says what a stay costs, in cents.
type Pricer interface {
	Quote(ctx context.Context, site Site, b Booking) (int, error)
}

// PricingClient is a Pricer that asks the pricing service.
type PricingClient struct {
	URL string
}

func (p PricingClient) Quote(ctx context.Context, site Site, b Booking) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, quoteTimeout)
	defer cancel()
	stay, err := json.Marshal(map[string]any{"kind": site.Kind, "arrive": b.Arrive, "nights": b.Nights, "people": b.People})
	if err != nil {
		return 0, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.URL+"/quote", bytes.NewReader(stay))
	if err != nil {
		return 0, err
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("the pricing service answered %s", res.Status)
	}
	var quote struct {
		TotalCents int `json:"total_cents"`
	}
	err = json.NewDecoder(res.Body).Decode(&quote)
	return quote.TotalCents, err
}
