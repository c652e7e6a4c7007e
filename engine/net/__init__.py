"""Messages, and the QUIC adapter that carries them."""
