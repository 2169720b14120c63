-- For the exclusion constraint below, which compares text and a range in one index.
CREATE EXTENSION IF NOT EXISTS btree_gist;

CREATE TABLE sites (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    kind     TEXT NOT NULL CHECK (kind IN ('tent', 'camper', 'cabin')),
    capacity INTEGER NOT NULL CHECK (capacity > 0)
);

CREATE TABLE bookings (
    id          BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id     TEXT NOT NULL REFERENCES sites (id),
    guest       TEXT NOT NULL,
    arrive      DATE NOT NULL,
    nights      INTEGER NOT NULL CHECK (nights > 0),
    people      INTEGER NOT NULL CHECK (people > 0),
    total_cents INTEGER NOT NULL,
    -- No two stays on one site share a night.
    EXCLUDE USING gist (site_id WITH =, daterange(arrive, arrive + nights) WITH &&)
);

INSERT INTO sites (id, name, kind, capacity) VALUES
    ('lake-1', 'Lakeside pitch', 'tent', 4),
    ('pine-2', 'Pine hook-up', 'camper', 6),
    ('ridge-3', 'Ridge cabin', 'cabin', 5);
