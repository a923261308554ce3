CREATE TABLE store.box_score_listings (
    league TEXT NOT NULL, import_number INTEGER NOT NULL, row INTEGER NOT NULL,
    game_date DATE NOT NULL, local_time TIME, starts_at TIMESTAMPTZ, provider TEXT NOT NULL,
    provider_id TEXT, team TEXT NOT NULL, team_name TEXT, player_id TEXT, player TEXT NOT NULL,
    minutes DOUBLE NOT NULL,
    points SMALLINT, field_goals_made SMALLINT, field_goals_attempted SMALLINT,
    threes_made SMALLINT, threes_attempted SMALLINT, free_throws_made SMALLINT,
    free_throws_attempted SMALLINT, offensive_rebounds SMALLINT, defensive_rebounds SMALLINT,
    assists SMALLINT, steals SMALLINT, blocks SMALLINT, turnovers SMALLINT, fouls SMALLINT,
    plus_minus SMALLINT
);

CREATE TABLE store.scraped_box_scores AS
SELECT * EXCLUDE (import_number), NULL::INTEGER AS season, NULL::TEXT AS pages_hash
FROM store.box_score_listings;

CREATE TABLE player_games (
    league TEXT NOT NULL, season INTEGER NOT NULL, game_date DATE NOT NULL, game_id TEXT NOT NULL,
    team TEXT NOT NULL, player_id TEXT NOT NULL, name TEXT NOT NULL, minutes DOUBLE NOT NULL,
    points SMALLINT, field_goals_made SMALLINT, field_goals_attempted SMALLINT,
    threes_made SMALLINT, threes_attempted SMALLINT, free_throws_made SMALLINT,
    free_throws_attempted SMALLINT, offensive_rebounds SMALLINT, defensive_rebounds SMALLINT,
    assists SMALLINT, steals SMALLINT, blocks SMALLINT, turnovers SMALLINT, fouls SMALLINT,
    plus_minus SMALLINT
);

CREATE TABLE store.absence_listings (
    league TEXT NOT NULL, import_number INTEGER NOT NULL, row INTEGER NOT NULL,
    player TEXT NOT NULL, team TEXT, first_day DATE NOT NULL, last_day DATE
);

CREATE TABLE absences (
    league TEXT NOT NULL, season INTEGER NOT NULL, player_id TEXT NOT NULL,
    first_day DATE NOT NULL, last_day DATE
);
