-- Who belongs to a league, and what college sources say beside each game.

CREATE TABLE store.member_listings (
    league TEXT NOT NULL, import_number INTEGER NOT NULL, row INTEGER NOT NULL,
    season INTEGER NOT NULL, team TEXT NOT NULL, conference TEXT, division TEXT
);

CREATE TABLE store.season_teams (
    league TEXT NOT NULL, season INTEGER NOT NULL, team TEXT NOT NULL, conference TEXT,
    division TEXT, name TEXT, is_member BOOLEAN NOT NULL
);

ALTER TABLE store.listings ADD home_conference_id TEXT;
ALTER TABLE store.listings ADD away_conference_id TEXT;
ALTER TABLE store.listings ADD conference TEXT;
ALTER TABLE store.listings ADD is_non_conference BOOLEAN;
ALTER TABLE store.listings ADD home_seed INTEGER;
ALTER TABLE store.listings ADD away_seed INTEGER;
ALTER TABLE games ADD is_non_conference BOOLEAN;
ALTER TABLE brackets ADD is_imported BOOLEAN;
