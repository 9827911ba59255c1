"""Menus: pages of rows, which are worked by keys, a mouse or a pad."""
