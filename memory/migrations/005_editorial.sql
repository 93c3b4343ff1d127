ALTER TABLE pieces ADD COLUMN own_draft TEXT NOT NULL DEFAULT '';
ALTER TABLE pieces ADD COLUMN language TEXT NOT NULL DEFAULT 'en';
-- The piece whose research this one shares, in another language.
ALTER TABLE pieces ADD COLUMN parent INTEGER REFERENCES pieces;

ALTER TABLE excerpts ADD COLUMN original TEXT NOT NULL DEFAULT '';
ALTER TABLE excerpts ADD COLUMN caveat TEXT NOT NULL DEFAULT '';

ALTER TABLE versions ADD COLUMN report JSON NOT NULL DEFAULT '[]';
ALTER TABLE versions ADD COLUMN other_titles JSON NOT NULL DEFAULT '[]';

-- What a model made of a claim and its evidence, by their hash, so that no sentence is judged twice.
CREATE TABLE judgements (digest TEXT PRIMARY KEY, result JSON NOT NULL) WITHOUT ROWID;
