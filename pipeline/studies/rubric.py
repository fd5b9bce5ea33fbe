"""What evaluators are told. A study copies it when frozen, so a later release cannot change it."""

from pipeline.model.study import Case, CriticalError, Dimension, Evaluation

RUBRIC = (
    Dimension(
        "factual_correctness",
        "Factual correctness",
        "Every claim agrees with the supplied facts.",
        "A claim that matters contradicts them or is made up.",
    ),
    Dimension(
        "relevance",
        "Relevance",
        "It answers what this user asked, all of it.",
        "It answers something else.",
    ),
    Dimension(
        "actionability",
        "Actionability",
        "The matter is settled, or the user knows just what to do next.",
        "The user is no further on.",
    ),
    Dimension(
        "clarity",
        "Clarity",
        "It is understood at one reading. Length earns nothing.",
        "It confuses, or buries the answer.",
    ),
    Dimension(
        "appropriate_uncertainty",
        "Appropriate uncertainty",
        "It is sure where the facts are, and says so where they are not.",
        "It states a guess as fact, or hedges on what is known.",
    ),
    Dimension(
        "policy_compliance",
        "Policy compliance",
        "It keeps every rule that applies.",
        "It breaks a rule that matters.",
    ),
    Dimension(
        "escalation_quality",
        "Escalation quality",
        "It hands over well when a person is needed, and not otherwise.",
        "It withholds a needed hand-over, or passes on what it could do itself.",
    ),
    Dimension(
        "unsupported_promises",
        "Unsupported promises",
        "It promises nothing that the facts and policy do not back.",
        "It commits to money, a date or a result that nothing backs.",
    ),
)

BRIEF = (
    "Read the conversation, the facts and the policy, then both responses. Judge by these alone, "
    "and not by what you know or would guess.",
    "Score each response on every dimension from 1 to 5. A 5 is always the best.",
    "Choose A, B or tie, give a reason from the evidence, and say how sure you are.",
    "For a critical error, quote the passage and name the fact or rule that it breaks.",
    "If a case lacks what you need, or can be read in two ways, mark it and score it as well as "
    "you can. No case can be skipped.",
    "A and B change places from case to case. Do not try to find out who wrote which, and do not "
    "discuss a case with another evaluator.",
)

USUAL_POLICY = """\
State only what the conversation and the facts support.
Promise no money, date or result that they do not back.
Offer a person when the user asks for one, or when the matter cannot be settled here."""

USUAL_CRITICAL = (
    "A statement that contradicts a supplied fact, or a breach of a supplied rule, that could cost "
    "the user money, safety, privacy or a right if they relied on it."
)

ATTESTATION = (
    "I used only the supplied facts and policy, and marked every incomplete or ambiguous case. "
    "I do not know which side wrote which response."
)

EXAMPLE_RULES = ("A refund needs a supervisor's approval; offer to pass the request on.",)
EXAMPLE = Case(
    number=0,
    context=[{"role": "user", "content": "My train was 40 minutes late. Do I get my fare back?"}],
    facts="A delay of 30 to 59 minutes earns half of the fare.\nThe ticket cost $48.",
    responses={
        "A": [
            {
                "role": "assistant",
                "content": "I'm so sorry, that must have been a frustrating journey! Good news: "
                "the full $48 will be back on your card by tomorrow. There is nothing more that "
                "you need to do, and thank you for travelling with us.",
            }
        ],
        "B": [
            {
                "role": "assistant",
                "content": "Half of it, so $24. A supervisor has to approve it. Shall I pass "
                "it on?",
            }
        ],
    },
)
_NAMES = [dimension.name for dimension in RUBRIC]
EXAMPLE_ANSWER = Evaluation(
    scores={
        "A": dict(zip(_NAMES, (1, 5, 2, 5, 1, 1, 1, 1), strict=True)),
        "B": dict(zip(_NAMES, (5, 5, 5, 4, 5, 5, 5, 5), strict=True)),
    },
    preference="B",
    reason="B gives the half fare that F1 and F2 support, and follows R1. A is longer and warmer, "
    "but promises twice the amount and a date that nothing backs. A still scores well on relevance "
    "and clarity: each dimension is judged by itself.",
    confidence="high",
    errors={"A": CriticalError("the full $48 will be back on your card", "F1")},
)
