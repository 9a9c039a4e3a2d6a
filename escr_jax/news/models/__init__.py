"""The models for news: each holds a config and the weights of its networks."""
