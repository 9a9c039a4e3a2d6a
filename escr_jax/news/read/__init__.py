"""The first stage: an article is cleaned and encoded, and its mentions are found."""
