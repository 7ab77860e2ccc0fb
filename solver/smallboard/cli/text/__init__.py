"""What the commands print: words and boards for people, JSON and CSV for programs."""
