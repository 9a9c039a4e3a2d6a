"""The bundled `multilingual` model: `fast` on a multilingual encoder.

Its detector and its pair heads learn from English alone.

python train.py --config=multilingual --workdir=runs/multilingual --config.data=data/ecbplus
"""

from escr_jax.config import MULTILINGUAL, FastConfig

config = FastConfig(
    encoder=MULTILINGUAL,
    reader="multilingual_reader",
    glossary="glossary",
    word_shapes=False,
    epochs=5,
    batch_size=1024,
    learning_rate=4e-3,
    warmup=0.05,
    weight_decay=0.1,
    evaluations=1,
    save_every=1000,
    half_size=True,
)
