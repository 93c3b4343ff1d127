"""Recipes, their schedule and the integrity check."""
