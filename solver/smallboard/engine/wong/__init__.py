"""Wong's Game for the search: its rules, gifts and regions."""
