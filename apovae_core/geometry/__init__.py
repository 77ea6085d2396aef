"""Operations and distributions on the latent space, as pure float64 functions."""
