"""Engines that read text from images."""
