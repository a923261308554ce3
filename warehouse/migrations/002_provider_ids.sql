ALTER TABLE games ADD starts_at TIMESTAMPTZ;

ALTER TABLE store.listings ADD provider TEXT;
ALTER TABLE store.listings ADD provider_id TEXT;
ALTER TABLE store.listings ADD home_id TEXT;
ALTER TABLE store.listings ADD away_id TEXT;
