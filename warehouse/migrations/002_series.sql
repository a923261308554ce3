CREATE TABLE store.series (
    league TEXT NOT NULL, season INTEGER NOT NULL, round INTEGER NOT NULL,
    round_name TEXT NOT NULL, winner TEXT NOT NULL, loser TEXT NOT NULL,
    winner_wins INTEGER NOT NULL, loser_wins INTEGER NOT NULL, winner_seed INTEGER,
    loser_seed INTEGER, first_date DATE, last_date DATE,
    is_final BOOLEAN NOT NULL, shown_from DATE
);
