"""The page and its JSON routes. `companion.web.app.create_app` builds them."""
