"""Every setting, with its default. A file in `configs/` states only what differs."""

from escr_jax.config.base import Config
from escr_jax.config.encoders import ALBERT, MINILM, MPNET, MULTILINGUAL, ROBERTA, ROBERTA_MNLI
from escr_jax.config.mentions import AccurateConfig, FastConfig, StudentConfig
from escr_jax.config.news import LinkingConfig, NewsConfig
from escr_jax.config.papers import EpaseConfig, LemmaConfig, RoleConfig, SentenceConfig
from escr_jax.config.reports import EventsConfig, GlossaryConfig, ReaderConfig, SkimmerConfig

__all__ = [
    "ALBERT",
    "KINDS",
    "MINILM",
    "MPNET",
    "MULTILINGUAL",
    "ROBERTA",
    "ROBERTA_MNLI",
    "AccurateConfig",
    "Config",
    "EpaseConfig",
    "EventsConfig",
    "FastConfig",
    "GlossaryConfig",
    "LemmaConfig",
    "LinkingConfig",
    "NewsConfig",
    "ReaderConfig",
    "RoleConfig",
    "SentenceConfig",
    "SkimmerConfig",
    "StudentConfig",
]

KINDS: dict[str, type[Config]] = {
    kind.kind: kind
    for kind in (
        *(SentenceConfig, RoleConfig, LemmaConfig, EpaseConfig),
        *(FastConfig, AccurateConfig, NewsConfig, StudentConfig, ReaderConfig, EventsConfig),
        *(SkimmerConfig, GlossaryConfig),
    )
}
