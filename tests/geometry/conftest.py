import pytest
import torch


@pytest.fixture(scope="session")
def points_at():
    """Makes 20 seeded points of a five-dimensional ball, at a share of its radius."""

    def points(share, c, seed):
        generator = torch.Generator().manual_seed(seed)
        x = torch.randn(20, 5, dtype=torch.float64, generator=generator)
        return x / x.norm(dim=-1, keepdim=True) * share / c**0.5

    return points
