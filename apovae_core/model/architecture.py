"""The settings that decide which parts a model has, and their shapes."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from apovae_core.text.tokens import Tokeniser


class Architecture(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str = Field(description="The recipe's name.")
    description: str = Field("", max_length=500, description="What kind of text the model knows.")
    tokeniser: Tokeniser = Field("words", description="`whitespace` is for tokenised corpora.")
    max_length: int = Field(48, ge=4, le=512, description="The longest sentence, in tokens.")

    curvature: float = Field(0.7, ge=0, le=10, description="c; 0 is flat space.")
    latent: int = Field(ge=2, le=2048, description="Dimensions of the latent space.")
    posterior: Literal["implicit", "tree"] = Field(description="What places a sentence.")
    prior: Literal["normal", "shell"] = Field(description="What the critic compares it with.")
    decoder: Literal["lstm", "steered"] = Field(description="What writes the sentence.")

    width: int = Field(ge=8, le=2048, description="Dimensions of a word vector.")
    encoder_hidden: int = Field(ge=4, le=4096, description="Units of the encoder's LSTM.")
    hidden: int = Field(ge=4, le=4096, description="Units of the decoder's LSTM.")
    planes: int = Field(32, ge=1, le=4096, description="Gyroplane features.")
    critic_hidden: int = Field(ge=4, le=4096, description="Units in a layer of the critic.")
    critic_layers: int = Field(ge=1, le=8, description="Hidden layers of the critic.")
    dropout: float = Field(0.0, ge=0, lt=1, description="On the decoder's LSTM.")

    prior_scale: float = Field(2.0, gt=0, le=10, description="2 is the paper's unit normal.")
    noise: float = Field(0.15, ge=0, le=10, description="`tree`: mean length of the noise.")
    chain: tuple[float, ...] = Field(
        (0.6, 0.35, 0.25),
        min_length=1,
        max_length=8,
        description="`tree`: how firmly a word is bound to each of those before it.",
    )
    roles: int = Field(16, ge=1, le=256, description="`tree`: learned roles of a word.")

    beam: int = Field(4, ge=1, le=32, description="Width of the search.")
    fit: float = Field(0.0, ge=0, description="Reward for a sentence that encodes back to z.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.decoder == "steered" and self.posterior != "tree":
            raise ValueError("the steered decoder needs posterior=tree")
        return self
