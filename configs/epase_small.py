"""EPASE on MiniLM with low-rank adapters and fewer negatives, for two cores.

python train.py --config=configs/epase_small.py --workdir=runs/full --config.data=data/ecbplus
"""

from escr_jax.config import MINILM, EpaseConfig

config = EpaseConfig(
    encoder=MINILM,
    tuning="lora",
    max_length=32,
    encoder_dropout=0.0,
    role_width=64,
    sem_feed_forward=512,
    downsample=0.12,
    steps=500,
    learning_rate=1.2e-3,
    warmup=0.06,
    evaluations=1,
    dev_pairs=2000,
    save_every=100,
    tune=True,
)
