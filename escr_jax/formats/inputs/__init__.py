"""Articles, documents and corpora, in the forms that people have them."""
