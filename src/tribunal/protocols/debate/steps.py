"""The debate, from the framing to the synthesis. Each step asks its seat and checks what it cites."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from tribunal.evidence.citations import Citations
from tribunal.evidence.tree import Tree
from tribunal.protocols.debate import replies, rules
from tribunal.protocols.debate.prompts import Prompts
from tribunal.protocols.debate.replies import defence
from tribunal.protocols.debate.state import FRAME, SYNTHESIS, DebateState, challenge_step, defence_step, score_step
from tribunal.protocols.debate.types import (
    ADVOCATE,
    EVALUATOR,
    OPPOSITION,
    DebatePlan,
    Defence,
    Evaluation,
    Exchange,
    Framing,
    Said,
    Synthesis,
    Turn,
)
from tribunal.runs.caller import Caller, Question

T = TypeVar("T")


async def proceed(state: DebateState, caller: Caller) -> None:
    steps = DebateSteps(state.plan, caller)
    framing = await steps.frame()
    exchanges = await caller.together({each.id: argue(steps, framing, each) for each in framing.exchanges()})
    await steps.synthesise(framing, list(exchanges.values()))


async def argue(steps: "DebateSteps", framing: Framing, exchange: Exchange) -> Exchange:
    """One dimension: its turns, and then its score."""
    for _ in range(steps.plan.settings.turns):
        earlier = exchange.turns
        defence = await steps.defend(framing, exchange)
        challenges = await steps.challenge(framing, replace(exchange, turns=(*earlier, Turn(defence))))
        exchange = replace(exchange, turns=(*earlier, Turn(defence, challenges)))
    return replace(exchange, evaluation=await steps.score(framing, exchange))


class DebateSteps:
    def __init__(self, plan: DebatePlan, caller: Caller) -> None:
        self.plan, self.caller, self.run = plan, caller, caller.run
        tree = Tree(self.run.start.snapshot)
        self.prompts, self.citations = Prompts(self.plan, tree), Citations(tree)
        self.files = list(tree.snapshot.artifacts)

    async def frame(self) -> Framing:
        wanted = self.plan.settings.dimensions
        question = Question(
            FRAME,
            self.prompts.frame,
            lambda _: replies.framing_schema(wanted),
            lambda raw: replies.framing(raw, wanted),
        )
        return await self._ask(self.plan.director, question, Framing)

    async def defend(self, framing: Framing, exchange: Exchange) -> Defence:
        owed = [challenge.id for challenge in exchange.having("open")]

        def read(raw: str) -> Defence:
            said = defence(raw, owed)
            replies = {id: replace(reply, said=self._checked(reply.said)) for id, reply in said.replies.items()}
            return Defence(self._checked(said.argument), replies)

        question = Question(
            defence_step(exchange.id, len(exchange.turns) + 1),
            partial(self.prompts.defence, framing, exchange),
            lambda _: replies.defence_schema(self.files, owed),
            read,
            lambda defence: "; ".join(rules.shortfalls(defence, owed)),
            search=ADVOCATE in self.plan.searching,
        )
        return await self._ask(ADVOCATE, question, Defence, rules.better)

    async def challenge(self, framing: Framing, exchange: Exchange) -> tuple[Said, ...]:
        question = Question(
            challenge_step(exchange.id, len(exchange.turns)),
            partial(self.prompts.challenge, framing, exchange),
            lambda _: replies.challenges_schema(self.files, self.plan.settings.challenges),
            lambda raw: tuple(map(self._checked, replies.challenges(raw))),
            search=OPPOSITION in self.plan.searching,
        )
        return await self._ask(OPPOSITION, question, tuple[Said, ...])

    async def score(self, framing: Framing, exchange: Exchange) -> Evaluation:
        question = Question(
            score_step(exchange.id),
            partial(self.prompts.score, framing, exchange),
            lambda _: replies.evaluation_schema(len(exchange.challenges)),
            replies.evaluation,
        )
        return await self._ask(EVALUATOR, question, Evaluation)

    async def synthesise(self, framing: Framing, exchanges: Sequence[Exchange]) -> Synthesis:
        ids = [point.id for point in rules.points(exchanges)]
        question = Question(
            SYNTHESIS,
            partial(self.prompts.synthesis, framing, exchanges),
            lambda _: replies.synthesis_schema(ids, len(exchanges) + 2),
            replies.synthesis,
        )
        return await self._ask(self.plan.director, question, Synthesis)

    async def _ask(
        self, seat: str, question: Question[T], kind: Any, choose: Callable[[Sequence[T]], T] = lambda tries: tries[-1]
    ) -> T:
        async def ask() -> T:
            return choose(await self.caller.answers(seat, question))

        return await self.run.once(question.step, kind, ask)

    def _checked(self, said: Said) -> Said:
        return replace(said, citation=self.citations(said.evidence or said.text))
