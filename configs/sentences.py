"""Frozen MiniLM, pairs judged in context, and average linkage. It trains in a minute.

python train.py --config=configs/sentences.py --workdir=runs/context --config.data=data/standin

With --config.partner=ors this is the bundled `sentences` model. The linkage was chosen by
cross-validation over ECB+'s train and dev topics, and the threshold and the partner's share on dev.
"""

from escr_jax.config import SentenceConfig

config = SentenceConfig(
    classifier="context",
    tuning="frozen",
    max_length=256,
    train_composites=3000,
    epochs=4,
    batch_size=256,
    learning_rate=3e-3,
    weight_decay=1.0,
    evaluations=1,
    save_every=1000,
    threshold=0.4,
    rescoring="confidence",
    reward=0.0,
    penalty=0.0,
    clustering="average",
)
