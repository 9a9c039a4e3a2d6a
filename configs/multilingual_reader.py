"""The bundled `multilingual_reader` model, which is the reader of `multilingual`.

python -m benchmarks.reports.export data data
python train.py --config=multilingual_reader --workdir=runs/multilingual-reader \\
    --config.data=data/multilingual
"""

from escr_jax.config import MULTILINGUAL, ReaderConfig

config = ReaderConfig(
    encoder=MULTILINGUAL,
    word_shapes=False,
    epochs=9,
    batch_size=8,
    learning_rate=1.2e-3,
    warmup=0.04,
    weight_decay=0.1,
    dropout=0.1,
    dev_share=0.02,
    evaluations=3,
    save_every=500,
    half_size=True,
)
