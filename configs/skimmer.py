"""The bundled `skimmer` model, which chooses the sentences that `fast` reads.

python -m benchmarks.reports.export data data
python train.py --config=skimmer --workdir=runs/skimmer --config.data=data/texts.jsonl
"""

from escr_jax.config import SkimmerConfig

config = SkimmerConfig(
    epochs=8,
    batch_size=16,
    learning_rate=4e-3,
    warmup=0.05,
    weight_decay=0.1,
    save_every=1000,
    half_size=True,
)
