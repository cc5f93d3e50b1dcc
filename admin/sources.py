from flask import Blueprint, abort

blueprint = Blueprint("sources", __name__)


@blueprint.get("/sources")
def overview() -> str:
    abort(404)
