"""What a user asks of a training run, apart from its text and its folder."""

from dataclasses import dataclass, field

from apovae_core.errors import require_between

LARGEST_SEED = 2**32 - 1
SCRATCH = "scratch"


@dataclass(frozen=True)
class Request:
    recipe: str = "tree"
    settings: dict[str, object] = field(default_factory=dict)
    start_from: str | None = None  # a model, or SCRATCH; by default whichever suits the text
    minutes: float | None = None
    steps: int | None = None
    save_every: int = 500
    seed: int = 0
    threads: int | None = None
    device: str = "auto"

    def __post_init__(self) -> None:
        require_between("minutes", self.minutes, 0.001, 1_000_000)
        require_between("steps", self.steps, 1, 10**9)
        require_between("save_every", self.save_every, 1, 10**9)
        require_between("seed", self.seed, 0, LARGEST_SEED)
        require_between("threads", self.threads, 1, 1024)

    def flags(self) -> list[str]:
        """The options of `apovae train` that ask for this, each joined to its value."""
        usual = vars(Request())
        options = [
            f"--{name.removeprefix('start_').replace('_', '-')}={value}"
            for name, value in vars(self).items()
            if name != "settings" and value != usual[name]
        ]
        return options + [f"--set={key}={value}" for key, value in self.settings.items()]
