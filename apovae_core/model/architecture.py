"""The settings that decide which parts a model has, and their shapes."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from apovae_core.text.tokens import Tokeniser

PosteriorName = Literal["tree", "implicit", "gaussian", "vmf", "point", "none"]
PriorName = Literal["shell", "normal", "vamp", "uniform", "none"]
Divergence = Literal["exact", "dual", "aggregate", "none"]

_Partners = dict[str, tuple[object, ...]]  # the values that a posterior allows of some settings
_NORMALS: _Partners = {"prior": ("normal", "vamp"), "divergence": ("exact", "dual", "aggregate")}
_NOISELESS: _Partners = {"prior": ("none",), "divergence": ("none",)}
_PARTNERS: dict[PosteriorName, _Partners] = {
    "tree": {"prior": ("shell", "normal"), "divergence": ("dual", "aggregate"), "tie": (False,)},
    "implicit": _NORMALS,
    "gaussian": _NORMALS,
    "vmf": {"prior": ("uniform",), "divergence": ("exact",), "curvature": (0,), "planes": (0,)},
    "point": _NOISELESS,
    "none": _NOISELESS,
}


class Architecture(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str = Field(description="The recipe's name.")
    description: str = Field("", max_length=500, description="What kind of text the model knows.")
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

    prior_scale: float = Field(2.0, gt=0, le=10, description="2 is the paper's unit normal.")
    pseudo_inputs: int = Field(500, ge=1, le=5000, description="K: the VampPrior's components.")
    kappa: float = Field(20.0, gt=0, le=10_000, description="κ: how narrow the vMF posterior is.")
    refine_steps: int = Field(0, ge=0, le=100, description="SA-VAE's steps on each posterior.")
    refine_rate: float = Field(1 / 32, gt=0, le=1, description="Their rate, on a sentence's ELBO.")
    noise: float = Field(0.15, ge=0, le=10, description="`tree`: mean length of the noise.")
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

    @property
    def has_latent(self) -> bool:
        return self.posterior != "none"

    @property
    def has_depth(self) -> bool:
        return self.posterior not in ("none", "vmf")

    @property
    def priors(self) -> tuple[str, ...]:
        """Those that go with this posterior."""
        return tuple(map(str, _PARTNERS[self.posterior]["prior"]))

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
        return self
