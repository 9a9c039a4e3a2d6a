"""Örs et al. 2020 with BERT-large, at its authors' settings. It needs an accelerator.

python train.py --config=configs/sentences_bert_large.py --workdir=runs/bert --config.data=FILE
"""

from escr_jax.config import SentenceConfig

config = SentenceConfig(encoder="google-bert/bert-large-uncased")
