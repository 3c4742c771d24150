"""Widen the verbs of communication by VerbNet: `python -m thicket_eval.training.actions DATA_FOLDER`."""

import argparse
import json
from pathlib import Path
from xml.etree import ElementTree

from thicket.discourse.actions.verbs import VECTORS, VERB_CLASSES

# Each class lends its members the vector of one listed verb. A verb in several classes takes the first.
PROTOTYPES = {
    "inquire-37.1.2": "ask",
    "interrogate-37.1.3": "ask",
    "beg-58.2": "request",
    "order-58.3": "request",
    "urge-58.1": "convince",
    "reject-77.2": "deny",
    "accept-77.1": "accept",
    "complain-37.8": "appeal",
    "confess-37.10": "confirm",
    "promise-37.13": "confirm",
    "advise-37.9": "suggest",
    "say-37.7": "say",
    "tell-37.2": "tell",
    "transfer_mesg-37.1.1": "explain",
    "lecture-37.11": "explain",
    "overstate-37.12": "claim",
    "instr_communication-37.4.1": "notify",
    "initiate_communication-37.4.2": "notify",
    "manner_speaking-37.3": "say",
}
_SELDOM_SPEECH = frozenset("buy continue force get go press push reach read require show sign sniff".split())


def widened(verbnet: Path) -> dict[str, str]:
    """From each further verb to the listed verb whose vector it takes."""
    verbs: dict[str, str] = {}
    for name, prototype in PROTOTYPES.items():
        for member in ElementTree.parse(verbnet / f"{name}.xml").iter("MEMBER"):
            verb = member.attrib["name"]
            if verb.isalpha() and verb not in VECTORS and verb not in _SELDOM_SPEECH:
                verbs.setdefault(verb, prototype)
    return verbs


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder that holds linguistic/")
    found = widened(arguments.parse_args().data / "linguistic" / "verbnet" / "xml")
    VERB_CLASSES.write_text(json.dumps(found, indent=0, sort_keys=True) + "\n", encoding="utf-8")
