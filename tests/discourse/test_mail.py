import pytest

from thicket import Reranker
from thicket.discourse.questions.mail import asked_text
from thicket.retrieval.bm25 import FirstStage

ASKED = "My kettle leaks around the lid. Can I get a new seal?"
CARD = "Dana Whitlock\nHead of Toaster Repairs | Whitlock & Sons\nTel: 020 7946 0000\nwww.example.com"
DISCLAIMER = (
    "This e-mail and any attachments are confidential. If you are not the intended recipient, delete it. "
    "Any copying is prohibited."
)
EARLIER = "Your toaster has been repaired, and we posted it to you today."
HEADERS = "From: Support <help@example.com>\nSent: 3 March 2026 10:02\nTo: Dana\nSubject: RE: Toaster\n\n"
WROTE = "On Tue, 3 Mar 2026 at 10:02, Support <help@example.com> wrote:\n"
ENDINGS = [
    f"\n\nKind regards,\n{CARD}",
    f"\n\nThanks,\nDana\n\n{CARD}\nMoving house? Ask about our toaster storage.",
    f"\n-- \n{CARD}",
    f"\n\n{CARD}",
    f"\n\nBest,\ndana\n\n{DISCLAIMER}",
    f"\n\n{DISCLAIMER}",
    "\n\nSent from my iPhone",
    f"\n\n{WROTE}> {EARLIER}\n>\n> > Is my toaster ready?",
    f"\n\n{WROTE}{EARLIER}",
    f"\n\nOn 3/3/26, Support\n<help@example.com> wrote:\n\n> {EARLIER}",
    f"\n\n-----Original Message-----\n{HEADERS}{EARLIER}",
    f"\n\nCheers\nDana\n________________\n{HEADERS}{EARLIER}\n\n{WROTE}> Is it ready?",
    f"\n\n> {EARLIER}",
    f"\n\nOn Monday, Support wrote:\n> {EARLIER}",
    "\n\nBest regards,\nDr. Dana de la Cruz\nLecturer in toaster studies",
    "\n\nDana Whitlock\nSenior Account Manager\nWhitlock Toasters Ltd",
    "\nDana Whitlock, Whitlock Toasters Ltd\n555-010-4567\nMy working days are Monday to Wednesday.",
    "\n\nThank you for your assistance.\n\nKind regards,\nthe facilities team at Whitlock",
    "\n\nIf you are not the intended recipient, notify me.\n\nAny disclosure is strictly prohibited.",
]


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("line_break", ["\n", "\r\n", "<br>"])
def test_what_follows_the_question_is_blanked(ending, line_break):
    ticket = (ASKED + ending).replace("\n", line_break)
    asked = asked_text(ticket)
    assert len(asked) == len(ticket) and words(asked.replace("<br>", " ")) == ASKED


@pytest.mark.parametrize("number", [0, 2, 4, 5, 6, 7, 8, 10])
def test_a_mail_on_one_line(number):
    assert words(asked_text(words(ASKED + ENDINGS[number]))) == ASKED


@pytest.mark.parametrize(
    ("ticket", "kept"),
    [
        (f"{WROTE}> {EARLIER}\n\n{ASKED}", ASKED),
        (f"{WROTE}> {ASKED}\n> Regards,\n> Dana Whitlock", ASKED),
        (f"> {ASKED}", f"> {ASKED}"),
        (
            f"Our landlord got a strange mail:\n{HEADERS}{EARLIER}",
            f"Our landlord got a strange mail: Toaster {EARLIER}",
        ),
        (f"Hi Tom,\nAny update on this?\n\n{WROTE}> {ASKED}", f"Hi Tom, Any update on this? {ASKED}"),
        (f"Still broken.\n\n{WROTE}{ASKED}\n\n{WROTE}{EARLIER}", f"Still broken. {ASKED}"),
        (f"---------- Forwarded message ---------\n{HEADERS}{ASKED}{ENDINGS[0]}", f"Toaster {ASKED}"),
        (
            f"A landlord in Leeds phoned twice.\n\nBegin forwarded message:\n\n{HEADERS}{ASKED}",
            f"A landlord in Leeds phoned twice. Toaster {ASKED}",
        ),
        (f"FYI\n\n{HEADERS}{ASKED}", f"FYI Toaster {ASKED}"),
        (f"{HEADERS}{ASKED}", f"Toaster {ASKED}"),
        (f"{ASKED}\n\nThanks,\nDana\n\nP.S. It is the steel model.", f"{ASKED} P.S. It is the steel model."),
        (f"{ASKED}\n\nThanks,\nDana\n\nThe model is the steel one.", f"{ASKED} The model is the steel one."),
        (f"{ASKED}\n\nThanks,\nDana\n\nError E42: no water", f"{ASKED} Error E42: no water"),
    ],
)
def test_what_asks_is_kept_wherever_it_stands(ticket, kept):
    assert words(asked_text(ticket)) == kept


@pytest.mark.parametrize(
    "question",
    [
        ASKED,
        "Thanks",
        DISCLAIMER,
        "Thanks,\nthe printer is jammed",
        "The fan works now. Thanks. Windows Update is stuck at 30%.",
        "Thanks for the reply.\nThe kettle still leaks.",
        "The build fails. Thanks!\n\nHere is the log:\nlinker stopped",
        "I received this email in error. Is this message confidential?",
        "The install stops with:\n\n> You do not have permission to write here.\n\nWhy?",
        "It fails.\n\n> npm install\n> TypeError: x is not a function",
        "It fails.\n>>> import kettle\n>>> kettle.boil()",
        "On Monday I wrote: please cancel. Nobody answered.",
        "I need a ticket.\nFrom: Leeds\nTo: York\nDate: 3 May",
        "Which of these covers a leak?\n\nHome Plus\nHome Basic",
        "Our firm is registered in England. Can it rent a flat?",
        "It will not start.\nTask Manager\nshows nothing at all",
        "What are the steps?\n---\nOpen the lid and fill the tank.",
    ],
)
def test_a_question_with_none_of_these_is_left_whole(question):
    assert asked_text(question) == question


@pytest.mark.parametrize("encoder", ["none", "compact"])
def test_they_weigh_nothing_in_a_score_or_in_bm25(encoder):
    reranker, ticket = Reranker(encoder=encoder), ASKED + ENDINGS[0] + ENDINGS[5] + ENDINGS[7]
    passages = ["Order a seal if the kettle leaks.", "Whitlock repairs toasters, in confidence."]
    assert reranker.score(ticket, passages) == reranker.score(ASKED, passages)
    assert reranker.score(reranker.analyse(ticket), passages) == reranker.score(ASKED, passages)
    assert reranker.explain(ticket, passages[0]).question == ticket
    assert FirstStage(passages).search(ticket, 2) == FirstStage(passages).search(ASKED, 2)
