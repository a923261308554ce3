-- Listings keep names and times as typed, and every edition of a file. Rows of format 1 have no
-- `last_import` until their league is next loaded: see transforms/games/format_1.py.
ALTER TABLE store.listings RENAME import_number TO first_import;
ALTER TABLE store.listings ADD last_import INTEGER;
ALTER TABLE store.listings ADD is_withdrawn BOOLEAN;
ALTER TABLE store.listings ADD is_carried BOOLEAN;
ALTER TABLE store.listings ADD row INTEGER;
ALTER TABLE store.listings ADD local_time TIME;
ALTER TABLE store.listings ADD starts_at TIMESTAMPTZ;
ALTER TABLE store.listings ADD home_name TEXT;
ALTER TABLE store.listings ADD away_name TEXT;
ALTER TABLE store.listings ADD has_host BOOLEAN;

ALTER TABLE imports ADD number INTEGER;
ALTER TABLE imports ADD kind TEXT;
ALTER TABLE imports ADD seasons INTEGER[];
ALTER TABLE imports ADD options TEXT;
ALTER TABLE imports ADD file_key TEXT;
ALTER TABLE imports ADD withdraws INTEGER[];
ALTER TABLE imports ADD reading TEXT;

-- The odds of a season's latest date follow its fixtures.
CREATE TABLE store.season_states AS
SELECT *, NULL::DATE AS latest_date, NULL::TEXT AS fixtures_hash FROM store.fingerprints;
DROP TABLE store.fingerprints;
ALTER TABLE store.odds_snapshots ADD fixtures_hash TEXT DEFAULT '';
