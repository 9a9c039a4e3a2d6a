"""The bundled `accurate` model: `fast` on MPNet, and a cross-encoder on RoBERTa-large.

python -m benchmarks.real_news.export data/news.git data/news
python train.py --config=configs/accurate.py --workdir=runs/accurate --config.data=data/ecbplus \\
    --config.cross_news=data/news
"""

from escr_jax.config import ROBERTA, AccurateConfig

config = AccurateConfig(
    teacher=ROBERTA,
    detector_epochs=9,
    epochs=5,
    batch_size=1024,
    learning_rate=4e-3,
    warmup=0.05,
    weight_decay=1.0,
    evaluations=1,
    save_every=1000,
    half_size=True,
    cross_news_prefix="20",  # the real periods, and not the invented reports
)
