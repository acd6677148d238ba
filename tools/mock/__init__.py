"""Generates the invented market and the sample statements in the skill's mock folder."""
