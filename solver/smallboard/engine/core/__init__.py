"""What the searches and the games share: nodes, the search stack, and the interfaces."""
