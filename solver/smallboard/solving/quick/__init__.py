"""The quick try: what the tables hold or a compiled MTD(f) loop soon finds, with no threads."""
