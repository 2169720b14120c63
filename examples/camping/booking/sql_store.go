package booking

import (
	"context"
	"database/sql"
	"errors"
)

// SQLStore is a Store over the PostgreSQL tables of db/schema.sql.
type SQLStore struct {
	DB *sql.DB
}

func (s SQLStore) Sites(ctx context.Context) ([]Site, error) {
	rows, err := s.DB.QueryContext(ctx, "SELECT id, name, kind, capacity FROM sites ORDER BY id")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var sites []Site
	for rows.Next() {
		var site Site
		if err := rows.Scan(&site.ID, &site.Name, &site.Kind, &site.Capacity); err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return sites, rows.Err()
}

// Add leaves overlaps to the table's exclusion constraint, which also holds between concurrent requests.
func (s SQLStore) Add(ctx context.Context, b Booking) (Booking, error) {
	err := s.DB.QueryRowContext(ctx, `
		INSERT INTO bookings (site_id, guest, arrive, nights, people, total_cents)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id`,
		b.Site, b.Guest, b.Arrive, b.Nights, b.People, b.TotalCents).Scan(&b.ID)
	return b, whenNoRows(err, ErrTaken)
}

func (s SQLStore) Get(ctx context.Context, id int64) (Booking, error) {
	b := Booking{ID: id}
	err := s.DB.QueryRowContext(ctx, `
		SELECT site_id, guest, to_char(arrive, 'YYYY-MM-DD'), nights, people, total_cents
		FROM bookings WHERE id = $1`, id).Scan(&b.Site, &b.Guest, &b.Arrive, &b.Nights, &b.People, &b.TotalCents)
	return b, whenNoRows(err, ErrNotFound)
}

func (s SQLStore) Cancel(ctx context.Context, id int64) error {
	err := s.DB.QueryRowContext(ctx, "DELETE FROM bookings WHERE id = $1 RETURNING id", id).Scan(&id)
	return whenNoRows(err, ErrNotFound)
}

func whenNoRows(err, meaning error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return meaning
	}
	return err
}
