"""These are the small networks that the stages run on top of the encoder."""
