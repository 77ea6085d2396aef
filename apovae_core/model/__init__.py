"""The parts of an autoencoder, how they are assembled, and how a model is stored."""
