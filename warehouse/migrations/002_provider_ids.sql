ALTER TABLE games ADD starts_at TIMESTAMPTZ;

ALTER TABLE store.listings ADD provider TEXT;
ALTER TABLE store.listings ADD provider_id TEXT;
ALTER TABLE store.listings ADD home_id TEXT;
ALTER TABLE store.listings ADD away_id TEXT;

CREATE TABLE game_ids (
    league TEXT NOT NULL, season INTEGER NOT NULL, game_id TEXT NOT NULL, provider TEXT NOT NULL,
    provider_id TEXT NOT NULL
);

CREATE TABLE team_aliases (
    league TEXT NOT NULL, season INTEGER NOT NULL, alias TEXT NOT NULL, team TEXT NOT NULL
);

CREATE TABLE store.lapsed_fixtures (
    league TEXT NOT NULL, season INTEGER NOT NULL, stage TEXT NOT NULL, home TEXT NOT NULL,
    away TEXT NOT NULL, old_game_id TEXT NOT NULL, old_date DATE NOT NULL, game_id TEXT
);
