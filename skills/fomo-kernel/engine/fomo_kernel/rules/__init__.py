"""Rules as programs: one policy per kind replays, checks and vets."""
