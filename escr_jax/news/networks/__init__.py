"""The small networks that the stages run on top of the encoder."""
