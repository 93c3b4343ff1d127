-- The parked piece that a reminder is for, if any.
ALTER TABLE reminders ADD COLUMN piece INTEGER;
