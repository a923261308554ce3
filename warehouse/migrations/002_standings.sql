-- Null in the rows of format 1, until their league is next loaded.
ALTER TABLE standings ADD games_behind DOUBLE;
ALTER TABLE standings ADD table_points INTEGER;
ALTER TABLE standings ADD points_for BIGINT;
ALTER TABLE standings ADD points_against BIGINT;
ALTER TABLE standings ADD last_ten_wins INTEGER;
ALTER TABLE standings ADD last_ten_losses INTEGER;
ALTER TABLE standings ADD last_ten_draws INTEGER;
ALTER TABLE standings ADD streak TEXT;
ALTER TABLE standings ADD magic_playoffs INTEGER;
ALTER TABLE standings ADD magic_division INTEGER;
ALTER TABLE standings ADD magic_top_seed INTEGER;
ALTER TABLE standings ADD conference_wins INTEGER;
ALTER TABLE standings ADD conference_losses INTEGER;
ALTER TABLE standings ADD conference_draws INTEGER;
