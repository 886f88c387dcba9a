"""The commands. Menus, buttons and shortcuts all trigger these."""
