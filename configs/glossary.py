"""The bundled `glossary` model, with which `multilingual` compares words across languages.

python -m benchmarks.reports.export data data
python train.py --config=glossary --workdir=runs/glossary --config.data=data/multilingual
"""

from escr_jax.config import GlossaryConfig

config = GlossaryConfig()
