"""The bundled `sentences` model: frozen MiniLM, pairs judged in context, average linkage.

python train.py --config=configs/sentences.py --workdir=runs/context --config.data=data/ecbplus

The threshold and the linkage were chosen by cross-validation over ECB+'s train and dev topics.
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
