from flask import Blueprint, abort

blueprint = Blueprint("proofreading", __name__)


@blueprint.get("/proofread")
def overview() -> str:
    abort(404)
