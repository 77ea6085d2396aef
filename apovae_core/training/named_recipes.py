"""The recipes that have names. docs/recipes.md says what is the papers' and what is ours."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class NamedRecipe:
    about: str
    settings: dict[str, Any]

    @property
    def task(self) -> str:
        return str(self.settings.get("task", "text"))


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

_TREE_TRANSFER = _TREE | dict(
    task="transfer",
    restyled=0.55,
    untold=0.3,
    ancestors=0.15,
    descendants=0.04,
    prose=0.1,
    late_descendants=0,
    late_prose=0,
    strength=3,
)
_ARAE = _VAE | dict(
    task="transfer",
    posterior="unit",
    prior="generated",
    prior_scale=0.2,
    divergence="wasserstein",
    noise=0.1,
    max_length=48,
    latent=128,
    width=128,
    encoder_hidden=128,
    hidden=128,
    critic_hidden=128,
    critic_layers=2,
    dropout=0,
    batch=64,
    rate=3e-3,
    cooldown=0.3,
    kl_schedule="constant",
    beta=0.1,
    adversary=10,
    gradient_penalty=0.1,
    critic_rate=1e-3,
    critic_steps=4,
)
_IVAE_TRANSFER = _ARAE | dict(posterior="implicit", divergence="aggregate")

_TREE_DIALOGUE = _TREE | dict(
    task="dialogue",
    max_length=40,
    context_turns=3,
    context_length=28,
    context_hidden=192,
    untold=0.03,
    ancestors=0.2,
    descendants=0.13,
    prose=0.52,
    late_descendants=0,
    late_prose=0,
    dropout=0.25,
)
_CVAE = _VAE | dict(
    task="dialogue",
    prior="learned",
    max_length=40,
    max_words=10_000,
    latent=200,
    width=200,
    encoder_hidden=300,
    context_hidden=300,
    hidden=300,
    tie=True,
    kl_rise=0.5,
    kl_floor=0,
)
_DIALOG_WAE = _CVAE | dict(
    posterior="generated",
    prior="generated",
    divergence="wasserstein",
    kl_schedule="constant",
    beta=0.1,
    prior_rate=1e-3,
    critic_hidden=256,
    critic_layers=2,
    critic_rate=3e-4,
    critic_steps=5,
)
_IVAE_DIALOGUE = _DIALOG_WAE | dict(divergence="aggregate", beta=0.05)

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
    "tree-transfer": NamedRecipe(
        "Ours: `tree`, taught to swap the words that mark a label and keep the rest.",
        _TREE_TRANSFER,
    ),
    "apo-vae-transfer": NamedRecipe(
        "The paper's transfer model: a ball that hides the label, and a decoder for each label.",
        _IVAE_TRANSFER | dict(curvature=0.7, planes=128),
    ),
    "arae": NamedRecipe("An autoencoder with a Wasserstein critic, for transfer.", _ARAE),
    "ivae-transfer": NamedRecipe("The paper's transfer model in flat space.", _IVAE_TRANSFER),
    "tree-dialogue": NamedRecipe(
        "Ours: `tree` with a context, so that a reply's depth says how specific it is.",
        _TREE_DIALOGUE,
    ),
    "apo-vae-dialogue": NamedRecipe(
        "The paper's dialogue model: a ball, and a prior that the context places.",
        _IVAE_DIALOGUE
        | dict(posterior="implicit", prior="learned", curvature=0.7, planes=200, prior_scale=0.3),
    ),
    "cvae": NamedRecipe("A Gaussian VAE whose prior and decoder know the context.", _CVAE),
    "cvae-bow": NamedRecipe(
        "A CVAE whose latent must foretell the reply's words.", _CVAE | dict(bow=1)
    ),
    "cvae-co": NamedRecipe(
        "A CVAE of the reply's vector, trained in turns with the LSTMs.",
        _CVAE | dict(rebuild=True, free_bits=5, kl_schedule="constant"),
    ),
    "dialog-wae": NamedRecipe(
        "Two generators, held together by a Wasserstein critic.", _DIALOG_WAE
    ),
    "ivae-dialogue": NamedRecipe("DialogWAE's networks, with the dual KL.", _IVAE_DIALOGUE),
}
