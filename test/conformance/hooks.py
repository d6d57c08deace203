"""Steers generated requests to things that exist, so that they get past the 404."""

import json
import os
import random

import schemathesis

SCENE = json.loads(os.environ["CONFORMANCE_SCENE"])
chance = random.Random(1)


@schemathesis.hook
def before_call(ctx, case, **kwargs) -> None:
    kind = case.path.split("/")[3]
    parameters = case.path_parameters or {}
    for name, value in parameters.items():
        known = SCENE["ids"].get(kind if name == "id" else name)
        # The caller must not deactivate itself, or revoke its own token.
        if known and (value in SCENE["own"] or chance.random() < 0.9):
            parameters[name] = chance.choice(known)
    if isinstance(case.body, dict) and "digest" in case.body and parameters.get("id") in SCENE["digests"]:
        case.body["digest"] = SCENE["digests"][parameters["id"]]
    for part in (case.query, case.body):
        if isinstance(part, dict) and is_a_wait(part.get("wait_s")):
            part["wait_s"] = 0.01


def is_a_wait(value) -> bool:
    try:
        return 0 < float(value) <= 50
    except (TypeError, ValueError, OverflowError):
        return False
