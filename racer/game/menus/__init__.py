"""The pages of the game's menus. They are imported only once a menu is opened."""
