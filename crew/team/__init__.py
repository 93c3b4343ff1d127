"""The agents, and what it takes to put one to work: a model, prompts and a budget."""
