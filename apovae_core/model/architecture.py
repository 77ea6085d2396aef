"""The settings that decide which parts a model has, and their shapes."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from apovae_core.text.examples import MOST_TURNS, Task
from apovae_core.text.tokens import Tokeniser

PosteriorName = Literal["tree", "implicit", "gaussian", "vmf", "unit", "generated", "point", "none"]
PriorName = Literal["shell", "normal", "vamp", "learned", "generated", "uniform", "none"]
Divergence = Literal["exact", "dual", "aggregate", "wasserstein", "none"]

_LABEL_SIZE = 32

_Partners = dict[str, tuple[object, ...]]  # the values that a posterior allows of some settings
_NORMALS: _Partners = {
    "prior": ("normal", "vamp", "learned", "generated"),
    "divergence": ("exact", "dual", "aggregate", "wasserstein"),
}
_ADVERSARIAL: _Partners = {"prior": ("generated",), "divergence": ("aggregate", "wasserstein")}
_NOISELESS: _Partners = {"prior": ("none",), "divergence": ("none",)}
_PARTNERS: dict[PosteriorName, _Partners] = {
    "tree": {"prior": ("shell", "normal"), "divergence": ("dual", "aggregate"), "tie": (False,)},
    "implicit": _NORMALS,
    "gaussian": _NORMALS,
    "vmf": {"prior": ("uniform",), "divergence": ("exact",), "curvature": (0,), "planes": (0,)},
    "unit": _ADVERSARIAL | {"curvature": (0,)},
    "generated": _ADVERSARIAL,
    "point": _NOISELESS,
    "none": _NOISELESS,
}


class Architecture(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str = Field(description="The recipe's name.")
    description: str = Field("", max_length=500, description="What kind of text the model knows.")
    task: Task = Field("text", description="`transfer` is told a label, `dialogue` a context.")
    tokeniser: Tokeniser = Field("words", description="`whitespace` is for tokenised corpora.")
    max_length: int = Field(48, ge=4, le=512, description="The longest sentence, in tokens.")

    curvature: float = Field(0.7, ge=0, le=10, description="c; 0 is flat space.")
    latent: int = Field(ge=2, le=2048, description="Dimensions of the latent space.")
    posterior: PosteriorName = Field(description="What places a sentence.")
    prior: PriorName = Field(description="What the posterior is held close to.")
    divergence: Divergence = Field("dual", description="The true KL, or which critic's estimate.")
    decoder: Literal["lstm", "steered"] = Field(description="What writes the sentence.")

    width: int = Field(ge=8, le=2048, description="Dimensions of a word vector.")
    encoder_hidden: int = Field(ge=4, le=4096, description="Units of the encoder's LSTM.")
    hidden: int = Field(ge=4, le=4096, description="Units of the decoder's LSTM.")
    planes: int = Field(32, ge=0, le=4096, description="Gyroplane features; 0 feeds z itself.")
    critic_hidden: int = Field(512, ge=4, le=4096, description="Units in a layer of the critic.")
    critic_layers: int = Field(3, ge=1, le=8, description="Hidden layers of the critic.")
    dropout: float = Field(0.0, ge=0, lt=1, description="On the decoder's LSTM.")
    shortlist: int = Field(0, ge=0, description="`lstm`: rare words that a CPU's step scores.")
    tie: bool = Field(False, description="One word table for both LSTMs and the output.")

    context_turns: int = Field(9, ge=1, le=MOST_TURNS, description="Turns that a reply looks back.")
    context_length: int = Field(40, ge=1, le=512, description="Last tokens read of each of those.")
    context_hidden: int = Field(128, ge=4, le=4096, description="Units of the context's LSTMs.")
    rebuild: bool = Field(False, description="CVAE-CO: decode the encoder's vector, made from z.")

    prior_scale: float = Field(2.0, gt=0, le=10, description="2 is the paper's unit normal.")
    pseudo_inputs: int = Field(500, ge=1, le=5000, description="K: the VampPrior's components.")
    kappa: float = Field(20.0, gt=0, le=10_000, description="κ: how narrow the vMF posterior is.")
    refine_steps: int = Field(0, ge=0, le=100, description="SA-VAE's steps on each posterior.")
    refine_rate: float = Field(1 / 32, gt=0, le=1, description="Their rate, on a sentence's ELBO.")
    noise: float = Field(0.15, ge=0, le=10, description="`tree`'s mean length; `unit`'s σ.")
    chain: tuple[float, ...] = Field(
        (0.6, 0.35, 0.25),
        min_length=1,
        max_length=8,
        description="`tree`: how firmly a word is bound to each of those before it.",
    )
    roles: int = Field(16, ge=1, le=256, description="`tree`: learned roles of a word.")

    beam: int = Field(4, ge=1, le=32, description="Width of the search.")
    tidy: bool = Field(False, description="`lstm`, beam 1: write no <unk>, and no phrase twice.")
    fit: float = Field(0.0, ge=0, description="Reward for a sentence that encodes back to z.")
    strength: float = Field(0.0, ge=0, le=100, description="`steered`: the label's pull on it.")

    @property
    def context_size(self) -> int:
        return self.context_hidden if self.task == "dialogue" else 0

    @property
    def condition_size(self) -> int:
        """The features that the decoder gets of a context or a label."""
        return _LABEL_SIZE if self.steers_by_label else self.context_size

    @property
    def steers_by_label(self) -> bool:
        return (self.task, self.decoder) == ("transfer", "steered")

    @property
    def has_latent(self) -> bool:
        return self.posterior != "none"

    @property
    def has_depth(self) -> bool:
        return self.posterior not in ("none", "vmf")

    @property
    def priors(self) -> tuple[str, ...]:
        """Those that go with this posterior."""
        return tuple(p for p in map(str, _PARTNERS[self.posterior]["prior"]) if self._suits(p))

    def _suits(self, prior: str) -> bool:
        needs = {
            "vamp": self.task == "text",
            "learned": self.task == "dialogue",
            "generated": self.divergence in ("aggregate", "wasserstein"),
        }
        return needs.get(prior, True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, allowed in _PARTNERS[self.posterior].items():
            if getattr(self, name) not in allowed:
                choices = " or ".join(str(value).lower() for value in allowed)
                raise ValueError(f"posterior={self.posterior} needs {name}={choices}")
        if self.decoder == "steered" and not (self.posterior == "tree" and self.planes):
            raise ValueError("the steered decoder needs posterior=tree, and planes")
        if self.refine_steps and (self.posterior, self.prior) != ("gaussian", "normal"):
            raise ValueError("refine_steps needs posterior=gaussian and prior=normal")
        if not self._suits(self.prior):
            raise ValueError(f"this task and divergence need prior={' or '.join(self.priors)}")
        if self.task != "text" and (self.refine_steps or not self.has_latent):
            raise ValueError("refine_steps and posterior=none need task=text")
        if self.rebuild and (self.prior, self.divergence) != ("learned", "exact"):
            raise ValueError("rebuild needs prior=learned and divergence=exact")
        if self.task == "transfer" and self.tie:
            raise ValueError("tie does not go with task=transfer")
        return self
