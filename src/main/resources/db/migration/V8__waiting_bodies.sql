-- Only adds, so that older nodes can go on beside newer ones during an upgrade. From this version on, small bodies
-- share logs in the spool, which an older build would sweep away. It refuses this schema, and so never opens them.

-- A queued body that waits behind an earlier one for its path has the next_attempt_at -2, which is never due, so that
-- claims need not pass over it again and again. Only its holder sets that, and takes it back.
CREATE INDEX files_waiting ON files (lane, holder, body_path, id) WHERE state = 'queued' AND next_attempt_at = -2;
