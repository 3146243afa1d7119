"""The live page and the calibration page, and their routes."""

from flask import Blueprint

from companion.web.live import calibrating, following

blueprint = Blueprint(
    "live",
    __name__,
    static_folder="static",
    static_url_path="/static/live",
    template_folder="templates",
)
blueprint.register_blueprint(following.blueprint)
blueprint.register_blueprint(calibrating.blueprint)
