ALTER TABLE store.snapshots ADD players_hash TEXT DEFAULT '';
ALTER TABLE store.ratings ADD lineup DOUBLE;
ALTER TABLE priors ADD moves_seen DOUBLE;

CREATE TABLE store.player_ratings (
    snapshot_id INTEGER NOT NULL, player_id TEXT NOT NULL, team TEXT NOT NULL,
    value DOUBLE NOT NULL, minutes DOUBLE NOT NULL, usual_minutes DOUBLE NOT NULL,
    p_plays DOUBLE NOT NULL
);
