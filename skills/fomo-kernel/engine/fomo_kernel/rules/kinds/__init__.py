"""One module for each kind of rule. Its `POLICY` is found by the name in the catalogue."""
