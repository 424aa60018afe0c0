"""From a solver's DRAT proof to LRAT, with the hints that make it quick to check. Not trusted."""
