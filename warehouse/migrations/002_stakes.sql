-- Odds keep the stakes of the next games.
CREATE TABLE store.stakes (
    odds_id INTEGER NOT NULL, game_id TEXT NOT NULL, game_date DATE NOT NULL,
    home TEXT NOT NULL, away TEXT NOT NULL,
    home_if_win DOUBLE NOT NULL, home_if_loss DOUBLE NOT NULL,
    away_if_win DOUBLE NOT NULL, away_if_loss DOUBLE NOT NULL,
    home_stake TEXT, away_stake TEXT,
    home_stake_if_win DOUBLE, home_stake_if_loss DOUBLE,
    away_stake_if_win DOUBLE, away_stake_if_loss DOUBLE,
    is_home_win_settled BOOLEAN, is_home_loss_settled BOOLEAN,
    is_away_win_settled BOOLEAN, is_away_loss_settled BOOLEAN
);
