"""The bundled `sentences` model puts the news reader to the task of Örs et al. 2020."""
