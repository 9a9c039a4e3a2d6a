"""The bundled `sentences` model, which puts the news reader to the task of Örs et al. 2020."""
