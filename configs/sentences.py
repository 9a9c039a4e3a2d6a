"""The bundled `sentences` model: the reader's judgement, small experts, and the best expected ARI.

python -m benchmarks.event_sentences data/news.git data/standin
python experiments.py standin --data=data/ecbplus --output=data/standin
python train.py --config=configs/sentences.py --workdir=runs/sentences --config.data=data/standin

The features and settings were chosen by cross-validation over train and dev, and on dev.
"""

from escr_jax.config import SentenceConfig

config = SentenceConfig(
    classifier="reader",
    tuning="frozen",
    max_length=256,
    train_composites=3000,
    epochs=32,
    batch_size=512,
    learning_rate=4e-3,
    weight_decay=1.0,
    evaluations=1,
    save_every=1000,
    rescoring="confidence",
    reward=0.0,
    penalty=0.0,
    clustering="expected",
)
