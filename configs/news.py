"""The bundled `news` model: cleaning, status, event linking and stories.

python -m benchmarks.real_news.export data/news.git data/news
python train.py --config=configs/news.py --workdir=runs/news --config.data=data/news \\
    --config.corpus=data/ecbplus
"""

from escr_jax.config import NewsConfig

config = NewsConfig(
    epochs=6,
    batch_size=1024,
    learning_rate=4e-3,
    warmup=0.05,
    weight_decay=1.0,
    dropout=0.0,
    evaluations=1,
    save_every=10_000,
    half_size=True,
)
