-- For listing leads. Every index here slows each enrichment, so there are no more than the lists need.
-- The expression is rankKey in browse.go.
CREATE INDEX leads_rank ON leads (tier, status, (COALESCE(score + 1, 0) * 1000000000000 + id));
CREATE INDEX leads_source_rank ON leads (source, tier, status, (COALESCE(score + 1, 0) * 1000000000000 + id));
CREATE INDEX leads_domain ON leads (domain);
