from flask import Blueprint, abort

blueprint = Blueprint("transfer", __name__)


@blueprint.get("/transfer")
def overview() -> str:
    abort(404)
