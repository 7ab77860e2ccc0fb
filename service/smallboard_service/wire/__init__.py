"""What the client and the server both know: the messages, the token and TLS."""
