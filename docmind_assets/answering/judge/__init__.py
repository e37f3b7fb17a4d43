"""The judge: does a source really say what a claim says?"""
