"""The compiled code behind complete tables. It shares nothing with the engine."""
