-- Only adds, so that nodes which are still on V1 can go on beside newer ones during an upgrade.

-- Which of the tenants at the target's address have this content: the first 8 digits of its SHA-256, and then a space
-- and a fingerprint for each. V1 updates a row without touching this column, which the digits then give away.
-- A row whose sha256 is empty says that the target may have been written to, and nobody knows with what.
ALTER TABLE delivered ADD COLUMN tenants TEXT;

-- A failed body whose path has since been given something newer. It must never be sent.
ALTER TABLE files ADD COLUMN superseded BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX files_failed_bodies ON files (body_path) WHERE state = 'failed' AND body_path IS NOT NULL;
UPDATE files SET superseded = TRUE WHERE state = 'failed' AND body_path IS NOT NULL AND EXISTS (
    SELECT 1 FROM files later WHERE later.body_path = files.body_path AND later.state = 'done' AND later.id > files.id);

-- A node goes through a remote's running jobs a page at a time.
CREATE INDEX jobs_running ON jobs (remote, number) WHERE state = 'running' AND shared_lane IS NULL;
