-- What the checker took each sentence for, and what it changed.
ALTER TABLE versions ADD COLUMN kinds JSON NOT NULL DEFAULT '{}';
ALTER TABLE versions ADD COLUMN repairs JSON NOT NULL DEFAULT '[]';
