"""The recipes that have names. docs/recipes.md says what is the papers' and what is ours."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class NamedRecipe:
    about: str
    settings: dict[str, Any]


_TREE = dict(
    posterior="tree",
    prior="shell",
    decoder="steered",
    latent=384,
    width=384,
    encoder_hidden=96,
    hidden=384,
    critic_hidden=128,
    critic_layers=1,
    fit=10,
    batch=96,
    rate=3e-3,
    cooldown=0.6,
    clip=20,
    critic_rate=1e-3,
    ancestors=0.42,
    descendants=0.1,
    prose=0.08,
    late_descendants=0.06,
    late_prose=0.19,
    grafts=0.1,
    swaps=0.02,
    level=100,
)

# The settings that iVAE's code gives all of its language models, which the paper follows.
_VAE = dict(
    curvature=0,
    posterior="gaussian",
    prior="normal",
    prior_scale=1,
    divergence="exact",
    decoder="lstm",
    planes=0,
    max_length=100,
    latent=32,
    width=256,
    encoder_hidden=256,
    hidden=256,
    dropout=0.5,
    beam=1,
    batch=32,
    rate=1e-3,
    clip=5,
    kl_schedule="monotonic",
    kl_rise=0.25,
    kl_floor=0.1,
)
_BALL = dict(curvature=0.7, planes=32)
_IVAE = _VAE | dict(posterior="implicit", divergence="dual", critic_rate=1e-5, critic_steps=5)
_APO_VAE = _IVAE | _BALL | dict(prior_scale=2)

RECIPES = {
    "tree": NamedRecipe("Ours: APo-VAE with terms that make depth mean specificity.", _TREE),
    "apo-vae": NamedRecipe(
        "The paper's model: a Poincaré ball, and a critic for the KL.", _APO_VAE
    ),
    "apo-vae-vamp": NamedRecipe(
        "The paper's model with its learned prior, the VampPrior.", _APO_VAE | dict(prior="vamp")
    ),
    "vae": NamedRecipe("A Gaussian VAE in flat space.", _VAE),
    "beta-vae": NamedRecipe("A VAE whose KL term weighs a half.", _VAE | dict(beta=0.5)),
    "cyc-vae": NamedRecipe(
        "A VAE whose KL weight rises from nothing four times.",
        _VAE | dict(kl_schedule="cyclical", kl_rise=0.5, kl_floor=0),
    ),
    "sa-vae": NamedRecipe(
        "A VAE that refines each sentence's posterior by gradient steps. Slow.",
        _VAE | dict(refine_steps=10),
    ),
    "lag-vae": NamedRecipe(
        "A VAE whose encoder catches up before each step of the decoder. Slow.",
        _VAE | dict(lag_steps=99, optimiser="sgd", rate=1),
    ),
    "vmf-vae": NamedRecipe(
        "A VAE on a sphere, with a fixed KL.", _VAE | dict(posterior="vmf", prior="uniform")
    ),
    "p-vae": NamedRecipe("A VAE in a Poincaré ball, with no critic.", _VAE | _BALL),
    "ivae": NamedRecipe(
        "A flat VAE whose critic holds all the posteriors together to the prior.",
        _IVAE | dict(divergence="aggregate"),
    ),
    "ivae-kl": NamedRecipe("A flat VAE whose critic holds each posterior to the prior.", _IVAE),
    "ae": NamedRecipe(
        "A plain autoencoder, with no noise and no prior.",
        _VAE | dict(posterior="point", prior="none", divergence="none"),
    ),
    "lm": NamedRecipe(
        "A plain LSTM language model, with no latent space.",
        _VAE | dict(posterior="none", prior="none", divergence="none"),
    ),
}
