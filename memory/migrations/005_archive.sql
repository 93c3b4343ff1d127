-- The owner's own front matter is part of what is approved.
ALTER TABLE versions ADD COLUMN front_matter TEXT NOT NULL DEFAULT '';

ALTER TABLE pieces ADD COLUMN categories JSON NOT NULL DEFAULT '[]';

-- The attached files and pictures that are among the owner's notes.
ALTER TABLE inbox ADD COLUMN notes JSON NOT NULL DEFAULT '[]';

-- Posts and notes can be listed by tag and date, and a post has its public address. All of them are read again.
DELETE FROM documents WHERE source != 'conversation';
DELETE FROM passages WHERE id NOT IN (SELECT passages.id FROM documents JOIN passages ON passages.id BETWEEN first AND first + count - 1);
DELETE FROM passage_words WHERE rowid NOT IN (SELECT id FROM passages);
ALTER TABLE documents ADD COLUMN tags JSON NOT NULL DEFAULT '[]';
ALTER TABLE documents ADD COLUMN categories JSON NOT NULL DEFAULT '[]';
ALTER TABLE documents ADD COLUMN address TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN changed TEXT NOT NULL DEFAULT '';

-- A reminder's number is never used again, so that an old "/unremind 1" cannot cancel a new one.
ALTER TABLE reminders RENAME TO earlier_reminders;
CREATE TABLE reminders (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, due_at REAL NOT NULL);
INSERT INTO reminders SELECT * FROM earlier_reminders;
DROP TABLE earlier_reminders;
