"""How a small model, which cannot be trusted with a whole note, sorts and tidies one sentence by sentence."""
