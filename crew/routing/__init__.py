"""Who gets a message, decided without a language model."""
