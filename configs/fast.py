"""The bundled `fast` model: a detector and two pair heads over frozen MiniLM.

python train.py --config=configs/fast.py --workdir=runs/fast --config.data=data/ecbplus
"""

from escr_jax.config import ROBERTA, FastConfig

config = FastConfig(
    skimmer="skimmer",
    student="student",
    teacher=ROBERTA,
    detector_epochs=9,
    epochs=5,
    batch_size=1024,
    learning_rate=4e-3,
    warmup=0.05,
    weight_decay=0.1,
    evaluations=1,
    save_every=1000,
    half_size=True,
)
