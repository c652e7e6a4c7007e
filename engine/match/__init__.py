"""The rules of a match, free of sockets and clocks."""
