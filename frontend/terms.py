from flask import Blueprint, abort

blueprint = Blueprint("terms", __name__)


@blueprint.get("/terms")
def overview() -> str:
    abort(404)
