"""The bundled `student` model: three layers that stand in for MiniLM's six.

It goes on from the model of configs/student_states.py, and learns the reader's outputs too.

python -m benchmarks.reports.export data data
python train.py --config=student --workdir=runs/student --config.data=data/texts.jsonl \\
    --config.corpus=data/ecbplus --config.start=runs/student-states
"""

from escr_jax.config import StudentConfig

config = StudentConfig(
    mentions="fast",
    steps=7000,
    batch_size=24,
    learning_rate=5e-4,
    warmup=0.02,
    save_every=250,
    encoder_dropout=0.0,
)
