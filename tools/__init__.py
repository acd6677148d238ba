"""Programs that maintainers run. None of them ships with the skill."""
