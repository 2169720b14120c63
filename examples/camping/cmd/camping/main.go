// Camping serves the booking API.
package main

import (
	"cmp"
	"context"
	"database/sql"
	"log"
	"net/http"
	"os"
	"time"

	"example.com/camping/booking"
	"example.com/camping/server"
)

func main() {
	store, err := openStore(os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	api := server.New(server.Config{
		Store:  store,
		Pricer: booking.PricingClient{URL: cmp.Or(os.Getenv("PRICING_URL"), "http://127.0.0.1:8081")},
		APIKey: os.Getenv("CAMPING_API_KEY"),
		Kiosks: []string{"gate", "shop"},
	})
	go func() {
		for range time.Tick(5 * time.Second) {
			api.SyncKiosks(context.Background())
		}
	}()
	addr := cmp.Or(os.Getenv("CAMPING_ADDR"), "127.0.0.1:8080")
	log.Printf("listening on http://%s", addr)
	log.Fatal((&http.Server{Addr: addr, Handler: api, ReadHeaderTimeout: 5 * time.Second}).ListenAndServe())
}

func openStore(url string) (booking.Store, error) {
	if url == "" {
		return booking.NewMemoryStore(), nil
	}
	db, err := sql.Open("postgres", url)
	if err != nil {
		return nil, err
	}
	return booking.SQLStore{DB: db}, db.Ping()
}
