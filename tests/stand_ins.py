"""Prolific and SONA as their documentation describes them, on loopback, with faults on request.

    with ProlificStandIn() as prolific:      # prolific.environment points a server at it
        prolific.submit(prolific.study, "person", "CODE")
        prolific.fail("/pay/", 502, after_effect=True)
        prolific.settle()                    # approvals and bonuses take effect only now

`tests/app/recruiting/conftest.py` makes fixtures of them.
"""

import logging
import threading
import time
from decimal import Decimal
from itertools import count

from flask import Flask, abort, jsonify, make_response, request
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN = "stand-in-token-7Hq2xWv9"
CREDIT_TOKEN = "9185d436e5f94b1581b0918162f6d7e8"
DEMOGRAPHICS = {"ip": "203.0.113.77", "strata": {"ethnicity": "Lilliputian"}}
REQUIRED = "name description external_study_url prolific_id_option total_available_places"
REQUIRED += " estimated_completion_time reward completion_codes"
ACTION_NEEDS = {
    "MANUALLY_REVIEW": set(),
    "AUTOMATICALLY_APPROVE": set(),
    "REQUEST_RETURN": {"return_reason"},
    "FIXED_SCREEN_OUT_PAYMENT": {"fixed_screen_out_reward", "slots"},
}
TRANSITIONS = {
    "PUBLISH": (["UNPUBLISHED"], "ACTIVE"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "COMPLETED"),
}


class QuietHandler(WSGIRequestHandler):
    def log(self, *_):
        pass


class StandIn:
    def __init__(self):
        self.app, self.calls, self.faults = Flask(__name__), [], []
        self.app.logger.setLevel(logging.ERROR)
        self.app.before_request(self._before)
        self.app.after_request(self._after)
        self.server = make_server("127.0.0.1", 0, self.app, True, request_handler=QuietHandler)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()

    def fail(self, path, status=503, times=1, after_effect=False, delay=0, body="", headers=None):
        """Spoil the next calls whose path ends with `path`: before they act, or after."""
        self.faults += [(path, after_effect, delay, (body, status, headers or {}))] * times

    def _spoil(self, after_effect):
        for fault in self.faults:
            if request.path.endswith(fault[0]) and fault[1] == after_effect:
                self.faults.remove(fault)
                time.sleep(fault[2])
                return make_response(fault[3])
        return None

    def _before(self):
        self.calls.append((request.method, request.path))
        return self._spoil(after_effect=False)

    def _after(self, response):
        return self._spoil(after_effect=True) or response


def refuse(status, detail):
    error = {"status": status, "error_code": 1, "title": "Invalid", "detail": detail}
    abort(make_response({"error": error}, status))


class ProlificStandIn(StandIn):
    """Fees are a third. `paid` lists each (person, pence) that has reached a participant."""

    def __init__(self):
        super().__init__()
        self.environment = {"WORDLIKENESS_PROLIFIC_API": f"{self.url}/api/v1"}
        self.studies, self.submissions, self.batches = {}, {}, {}
        self.paid, self.pending, self.ids = [], [], (f"{n:024x}" for n in count(0xA0))
        self.balance, self.gives_links = 1_000_000, True
        self.app.before_request(self._authorise)
        workspace = {"results": [{"id": "w1", "title": "Lab"}]}
        routes = {
            "GET /users/me/": lambda: {
                "id": "u",
                "email": "lab@example.org",
                "currency_code": "GBP",
            },
            "GET /workspaces/": lambda: workspace,
            "GET /workspaces/w1/projects/": lambda: {"results": [{"id": "p1", "title": "Words"}]},
            "GET /workspaces/w1/balance/": self._balance,
            "POST /study-cost-calculator/": lambda: {"total_cost": self._cost(request.json)},
            "POST /studies/": self._create,
            "GET /studies/<key>/": self._find,
            "PATCH /studies/<key>/": self._patch,
            "POST /studies/<key>/transition/": self._transit,
            "GET /submissions/": self._list,
            "GET /submissions/<key>/": self._show,
            "POST /submissions/bulk-approve/": self._approve,
            "POST /submissions/bonus-payments/": self._price,
            "POST /bulk-bonus-payments/<key>/pay/": self._pay,
        }
        for route, view in routes.items():
            method, path = route.split()
            self.app.add_url_rule(f"/api/v1{path}", route, view, methods=[method])

    @property
    def study(self):
        return list(self.studies.values())[-1]

    def code(self, kind="COMPLETED"):
        return next(c["code"] for c in self.study["completion_codes"] if c["code_type"] == kind)

    def submit(self, study, person, code=None, status="AWAITING REVIEW"):
        key = next(self.ids)
        self.submissions[key] = DEMOGRAPHICS | {
            "id": key,
            "study": study["id"],
            "participant_id": person,
            "status": status,
            "study_code": code,
            "bonus_payments": [],
        }
        return self.submissions[key]

    def settle(self):
        while self.pending:
            submission, bonus = self.pending.pop(0)
            if bonus:
                submission["bonus_payments"] = [*submission["bonus_payments"], bonus]
                self.paid.append((submission["participant_id"], bonus))
            elif submission["status"] == "AWAITING REVIEW":
                submission["status"] = "APPROVED"
                reward = self.studies[submission["study"]]["reward"]
                self.paid.append((submission["participant_id"], reward))

    def _authorise(self):
        if request.headers.get("Authorization") != f"Token {TOKEN}":
            refuse(401, f"Bad header: {request.headers.get('Authorization')}")

    def _balance(self):
        return {"currency_code": "GBP", "total_balance": 0, "available_balance": self.balance}

    def _cost(self, study):
        return study["reward"] * study["total_available_places"] * 4 / 3

    def _charge(self, pence):
        if pence > self.balance:
            refuse(400, ["Insufficient funds"])
        self.balance -= pence

    def _find(self, key):
        return self.studies.get(key) or refuse(404, "Not found")

    def _create(self):
        study = request.json
        if missing := {name: ["Required"] for name in REQUIRED.split() if name not in study}:
            refuse(400, missing)
        if study["reward"] * 60 < 600 * study["estimated_completion_time"]:
            refuse(400, {"reward": ["Too low"]})
        codes = study["completion_codes"]
        actions = [action for code in codes for action in code["actions"]]
        whole = all(ACTION_NEEDS[action["action"]] <= action.keys() for action in actions)
        if not whole or len({code["code"] for code in codes}) < len(codes):
            refuse(400, {"completion_codes": ["Invalid"]})
        study |= {"id": next(self.ids), "status": "UNPUBLISHED"}
        self.studies[study["id"]] = study
        return study, 201

    def _patch(self, key):
        study = self._find(key)
        if study["status"] != "UNPUBLISHED":
            more = self._cost(study | request.json) - self._cost(study)
            if more < 0:
                refuse(400, "Places can only rise")
            self._charge(more)
            if more and study["status"] in ("COMPLETED", "AWAITING REVIEW"):
                study["status"] = "ACTIVE"
        study |= request.json
        return study

    def _transit(self, key):
        study, (before, after) = self._find(key), TRANSITIONS[request.json["action"]]
        if study["status"] not in before:
            refuse(400, "Not in this state")
        if study["status"] == "UNPUBLISHED":
            self._charge(self._cost(study))
        study["status"] = after
        return study

    def _list(self):
        found = [s for s in self.submissions.values() if s["study"] == request.args["study"]]
        page, size = int(request.args.get("page", 1)), int(request.args.get("page_size", 20))
        results = found[(page - 1) * size : page * size]
        if page > 1 and not results:
            refuse(404, "Invalid page")
        following = f"{self.url}/never-follow" if page * size < len(found) else None
        links = {"_links": {"next": {"href": following}}} if self.gives_links else {}
        return {"results": results} | links

    def _show(self, key):
        shown = dict(self.submissions.get(key) or refuse(404, "Not found"))
        shown["participant"] = shown.pop("participant_id")
        shown["entered_code"] = shown.pop("study_code")
        return shown

    def _approve(self):
        if len(keys := request.json["submission_ids"]) > 1000:
            refuse(400, "Too many")
        self.pending += [(self.submissions[key], 0) for key in keys]
        return jsonify("The request to bulk approve has been made successfully.")

    def _price(self):
        ours = [s for s in self.submissions.values() if s["study"] == request.json["study_id"]]
        known = {s[name]: s for s in ours for name in ("id", "participant_id")}
        lines = [line.split(",") for line in request.json["csv_bonuses"].splitlines()]
        if len(lines) > 200 or any(key not in known for key, _ in lines):
            refuse(400, {"csv_bonuses": ["Invalid"]})
        batch = [(known[key], int(Decimal(pounds) * 100)) for key, pounds in lines]
        key, amount = next(self.ids), sum(pence for _, pence in batch)
        self.batches[key] = batch
        sums = {"amount": amount, "fees": amount / 3, "vat": 0, "total_amount": amount * 4 / 3}
        return {"id": key} | sums, 201

    def _pay(self, key):
        """It pays again each time that it is called."""
        self._charge(sum(pence for _, pence in self.batches[key]) * 4 / 3)
        self.pending += self.batches[key]
        return jsonify("Bonus payments will be made soon."), 202


class SonaStandIn(StandIn):
    """`credited` lists the survey codes that have their credit."""

    PATH = "/services/SonaAPI.svc/WebstudyCredit"
    REPLY = """<WebstudyCreditResponse xmlns="http://tempuri.org/"><WebstudyCreditResult
        xmlns:a="http://schemas.datacontract.org/2004/07/emsdotnet.sonasystems"
        xmlns:i="http://www.w3.org/2001/XMLSchema-instance"
        >{}</WebstudyCreditResult></WebstudyCreditResponse>"""

    def __init__(self):
        super().__init__()
        self.environment, self.credited = {"WORDLIKENESS_SONA_SITES": self.url}, []
        query = f"experiment_id=123&credit_token={CREDIT_TOKEN}&survey_code=XXXX"
        self.credit_url = f"{self.url}{self.PATH}?{query}"
        self.app.add_url_rule(self.PATH, "credit", self._credit)

    def _credit(self):
        code, token = request.args["survey_code"], request.args["credit_token"]
        if (request.args["experiment_id"], token) != ("123", CREDIT_TOKEN):
            return self._refuse(f"Authentication failed for {token}.")
        if not code.isdecimal() or code in self.credited:
            return self._refuse("Invalid survey code, or credit already given.")
        self.credited.append(code)
        result = f"<a:credit_status>G</a:credit_status><a:survey_code>{code}</a:survey_code>"
        return self.REPLY.format(f'<a:Errors i:nil="true"/><a:Result>{result}</a:Result>')

    def _refuse(self, message):
        errors = f'<a:Errors xmlns:b="urn:arrays"><b:string>{message}</b:string></a:Errors>'
        return self.REPLY.format(f'{errors}<a:Result i:nil="true"/>')
