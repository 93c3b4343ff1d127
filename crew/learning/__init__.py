"""What the team learns of the owner: standing rules and facts."""
