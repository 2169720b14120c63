package booking

import (
	"context"
	"slices"
	"sync"
)

// MemoryStore is a Store that forgets everything when the program ends.
type MemoryStore struct {
	mu       sync.Mutex
	sites    []Site
	bookings map[int64]Booking
	lastID   int64
}

// NewMemoryStore has the sites that db/schema.sql starts with, and no bookings.
func NewMemoryStore() *MemoryStore {
	return &MemoryStore{
		sites: []Site{
			{ID: "lake-1", Name: "Lakeside pitch", Kind: "tent", Capacity: 4},
			{ID: "pine-2", Name: "Pine hook-up", Kind: "camper", Capacity: 6},
			{ID: "ridge-3", Name: "Ridge cabin", Kind: "cabin", Capacity: 5},
		},
		bookings: map[int64]Booking{},
	}
}

func (m *MemoryStore) Sites(context.Context) ([]Site, error) {
	return slices.Clone(m.sites), nil
}

func (m *MemoryStore) Add(_ context.Context, b Booking) (Booking, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, other := range m.bookings {
		if b.Overlaps(other) {
			return Booking{}, ErrTaken
		}
	}
	m.lastID++
	b.ID = m.lastID
	m.bookings[b.ID] = b
	return b, nil
}

func (m *MemoryStore) Get(_ context.Context, id int64) (Booking, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	b, ok := m.bookings[id]
	if !ok {
		return Booking{}, ErrNotFound
	}
	return b, nil
}

func (m *MemoryStore) Cancel(_ context.Context, id int64) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, ok := m.bookings[id]; !ok {
		return ErrNotFound
	}
	delete(m.bookings, id)
	return nil
}
