CREATE TABLE store.season_facts (
    league TEXT NOT NULL, season INTEGER NOT NULL, facts_hash TEXT NOT NULL
);
