-- A button or a form sends an action as data. "order" is a word of SQL's own, so it is quoted.
ALTER TABLE inbox ADD COLUMN "order" JSON;
ALTER TABLE inbox ADD COLUMN done JSON NOT NULL DEFAULT '[]';

ALTER TABLE outbox ADD COLUMN settled BOOLEAN NOT NULL DEFAULT 0;
CREATE INDEX outbox_open_questions ON outbox (id) WHERE kind = 'question' AND NOT settled;

-- An approval that was asked for while the piece was being written. It is put to the owner with the next version.
ALTER TABLE pieces ADD COLUMN wish JSON;

-- Logic reads these in place of wording.
ALTER TABLE versions ADD COLUMN meaning_checked BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE stories ADD COLUMN kind TEXT NOT NULL DEFAULT 'news';
UPDATE stories SET kind = 'event' WHERE summary LIKE 'It is on %';
ALTER TABLE changes ADD COLUMN kind TEXT NOT NULL DEFAULT 'edit';
ALTER TABLE changes ADD COLUMN line TEXT NOT NULL DEFAULT '';
UPDATE changes SET kind = 'rule', line = substr(summary, 11, length(summary) - 11) WHERE summary LIKE 'New rule “%”';
UPDATE changes SET kind = 'fact', line = substr(summary, 11, length(summary) - 11) WHERE summary LIKE 'New fact “%”';
UPDATE changes SET kind = 'learned', line = substr(summary, 10, length(summary) - 10) WHERE origin = 'overnight';
