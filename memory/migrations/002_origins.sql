-- Text carries its origin ---------------------------------------------------------------------------------------------

-- Passages were stored with long comments in them, and with links to withheld notes as plain words. They are read again.
DELETE FROM documents WHERE source IN ('notes', 'notion', 'nextcloud');
DELETE FROM passages WHERE id NOT IN (SELECT passages.id FROM documents JOIN passages ON passages.id BETWEEN first AND first + count - 1);
DELETE FROM passage_words WHERE rowid NOT IN (SELECT id FROM passages);
ALTER TABLE documents ADD COLUMN link_targets JSON NOT NULL DEFAULT '[]';
ALTER TABLE documents ADD COLUMN aliases JSON NOT NULL DEFAULT '[]';
ALTER TABLE documents ADD COLUMN moved_from TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN has_comments BOOLEAN NOT NULL DEFAULT 0;

-- The recipe or assistant whose words `said` holds, if they are not the owner's, and the notes that it had read.
ALTER TABLE pieces ADD COLUMN passed_by TEXT NOT NULL DEFAULT '';
ALTER TABLE pieces ADD COLUMN notes JSON NOT NULL DEFAULT '[]';
UPDATE pieces SET passed_by = 'An assistant' WHERE chat = 'mcp';
UPDATE pieces SET passed_by = 'The recipe ' || recipe WHERE recipe != '';

-- Set once its note is withheld: the last version that was written with it.
ALTER TABLE excerpts ADD COLUMN withheld_after INTEGER;
CREATE INDEX excerpts_of_notes ON excerpts (piece, place) WHERE kind = 'note';

-- The notes that a reply drew on. For an earlier answer that lists private sources, they are not known.
ALTER TABLE outbox ADD COLUMN notes JSON NOT NULL DEFAULT '[]';
UPDATE outbox SET notes = json_array('unknown')
    WHERE kind = 'notice' AND piece IS NULL OR text LIKE '% notes/%' OR text LIKE '% notion%' OR text LIKE '% nextcloud/%';

-- What went out survives a restore ------------------------------------------------------------------------------------

-- Ids are used again after a restore, and keys never. An old backup gets the same keys as the store that it was made of.
ALTER TABLE pieces ADD COLUMN key TEXT NOT NULL DEFAULT '';
ALTER TABLE releases ADD COLUMN key TEXT NOT NULL DEFAULT '';
UPDATE pieces SET key = (SELECT json_extract(value, '$[0]') FROM kept WHERE name = 'home id') || '-piece-' || id;
UPDATE releases SET key = (SELECT json_extract(value, '$[0]') FROM kept WHERE name = 'home id') || '-release-' || id;
CREATE UNIQUE INDEX pieces_by_key ON pieces (key);
CREATE UNIQUE INDEX releases_by_key ON releases (key);

-- The schedule follows a change of time zone --------------------------------------------------------------------------

-- The moment that a run's slot stands for. A slot now also names its time zone.
ALTER TABLE runs ADD COLUMN due_at REAL;
UPDATE runs SET due_at = at WHERE slot IS NOT NULL;
CREATE INDEX runs_by_time ON runs (recipe, due_at);
CREATE INDEX runs_unfinished ON runs (id) WHERE status = 'running';
