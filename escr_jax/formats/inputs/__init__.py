"""These modules read articles, documents and corpora, in the forms that people have them."""
