"""The pictures of "How it works", as SVG, computed with the model's own geometry."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from apovae_core.explore.paths import common_ancestor, geodesic, shares
from apovae_core.figures.colouring import RAMP
from apovae_core.geometry.spaces import Ball

_BALL = Ball(1.0)
_ROOT = torch.zeros(2, dtype=torch.float64)
_GREY, _ACCENT = "#8a8a96", "#159a8a"  # both hold on a light and on a dark page


def tree_diagram() -> str:
    def grow(parent: Tensor, node: Tensor, level: int) -> Iterator[str]:
        colour = RAMP[min(level, len(RAMP) - 1)]
        yield _curve(geodesic(_BALL, parent, node, shares(9)), colour, 1.7 / 1.3**level)
        yield _dot(node, colour, 3.2 / 1.45**level)
        x, y = _BALL.step_between(node, parent).tolist()
        for turn in (1, -1) if level < 5 else ():
            child = _BALL.move(node, 1.15 * _unit(math.atan2(y, x) + turn * math.tau / 3))
            yield from grow(node, child, level + 1)

    firsts = [_BALL.from_origin(1.15 * _unit(math.tau * (i / 3 + 0.25))) for i in range(3)]
    return _svg(
        *(part for node in firsts for part in grow(_ROOT, node, 1)), _dot(_ROOT, RAMP[0], 4)
    )


def noise_diagram() -> str:
    circle = torch.stack([_unit(angle) for angle in (math.tau * shares(49)).tolist()])
    parts = []
    for depth, angle, colour in zip(
        (0.6, 1.2, 1.8, 2.5, 3.3), (2.6, 4.3, 5.4, 0.2, 1.1), RAMP, strict=True
    ):
        centre = _BALL.from_origin(depth * _unit(angle))
        half = math.asin(
            math.sinh(0.4) / math.sinh(depth)
        )  # what the circle covers, seen from the root
        rim = torch.stack([_unit(angle + half * (2 * t - 1)) for t in shares(25).tolist()])
        parts += [
            _curve(torch.cat([_ROOT[None], rim]), "none", 0, fill=f"{colour}30"),
            _curve(_BALL.move(centre, 0.4 * circle), colour, 1, fill=f"{colour}70"),
        ]
    return _svg(*parts, _dot(_ROOT, _GREY, 2))


def geodesic_diagram() -> str:
    a, b = (_BALL.from_origin(2.6 * _unit(angle)) for angle in (2.45, 0.69))
    fork = common_ancestor(_BALL, a, b)
    return _svg(
        *(_curve(torch.stack([_ROOT, end]), _GREY, 0.5) for end in (a, b)),
        _curve(geodesic(_BALL, a, b, shares(49)), _ACCENT, 2),
        *(_dot(end, RAMP[-1], 4) for end in (a, b)),
        _dot(fork, RAMP[1], 4),
        _dot(_ROOT, _GREY, 2),
        '<g font-family="system-ui, sans-serif" font-size="9" text-anchor="middle" '
        f'fill="{_GREY}"><text y="14">root</text><text y="-50">common ancestor</text></g>',
    )


def _unit(angle: float) -> Tensor:
    return torch.tensor([math.cos(angle), math.sin(angle)], dtype=torch.float64)


def _curve(points: Tensor, colour: str, width: float, fill: str = "none") -> str:
    path = " ".join(f"{100 * x:.1f},{-100 * y:.1f}" for x, y in points.tolist())
    return f'<polyline points="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width:.2f}"/>'


def _dot(point: Tensor, colour: str, radius: float) -> str:
    x, y = point.tolist()
    return f'<circle cx="{100 * x:.1f}" cy="{-100 * y:.1f}" r="{radius:.2f}" fill="{colour}"/>'


def _svg(*parts: str) -> str:
    rim = f'<circle r="100" fill="{_GREY}14" stroke="{_GREY}" stroke-width="0.8"/>'
    size = 'viewBox="-104 -104 208 208" width="320" height="320"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{rim}{"".join(parts)}</svg>'
