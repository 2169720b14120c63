package route

import (
	"maps"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		params        map[string]string
		ok            bool
	}{
		{"/api/sites", "/api//sites/", nil, true},
		{"/api/bookings/{id}", "/api/bookings/7", map[string]string{"id": "7"}, true},
		{"/api/bookings/{id}", "/api/bookings", nil, false},
		{"/api/sites", "/api/bookings", nil, false},
	} {
		params, ok := match(splitPath(c.pattern), splitPath(c.path))
		if ok != c.ok || !maps.Equal(params, c.params) {
			t.Errorf("%s against %s: got %v, %v", c.path, c.pattern, params, ok)
		}
	}
}

func TestARouteAddedTwicePanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	var router Router
	router.Handle("GET", "/api/sites", nil)
	router.Handle("GET", "/api/sites/", nil)
}
