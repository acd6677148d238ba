"""One module per leak, their ranking, and the choice of questions."""
