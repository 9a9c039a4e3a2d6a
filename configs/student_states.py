"""The first stage of the bundled `student`, which learns only MiniLM's states.

python -m benchmarks.real_news.export data/news.git data/news
cat data/news/20*.jsonl > data/articles.jsonl
python train.py --config=student_states --workdir=runs/student-states \\
    --config.data=data/articles.jsonl --config.corpus=data/ecbplus
"""

from escr_jax.config import StudentConfig

config = StudentConfig(steps=6000, batch_size=24, learning_rate=8e-4, warmup=0.02, save_every=500)
