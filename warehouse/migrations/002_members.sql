ALTER TABLE teams ADD is_member BOOLEAN;
UPDATE teams SET is_member = has_full_schedule;

-- Outsiders have no rank. One that has yet to play has no row either, and takes these.
ALTER TABLE store.ratings ALTER rank DROP NOT NULL;
ALTER TABLE store.snapshots ADD outsider_rating DOUBLE;
ALTER TABLE store.snapshots ADD outsider_error DOUBLE;

CREATE TABLE store.resumes (
    league TEXT NOT NULL, season INTEGER NOT NULL, as_of DATE NOT NULL, team TEXT NOT NULL,
    wins INTEGER NOT NULL, losses INTEGER NOT NULL, wins_above_bubble DOUBLE NOT NULL,
    strength_of_record DOUBLE NOT NULL
);
