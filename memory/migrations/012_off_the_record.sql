-- The parts of a message that its sender said must not be published.
ALTER TABLE inbox ADD COLUMN off_the_record JSON NOT NULL DEFAULT '[]';
