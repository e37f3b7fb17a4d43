"""DocMind: folders of paperwork in, an archive with evidence out."""
