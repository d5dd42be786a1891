"""Measures a policy against its base, on test prompts and with the same random draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from unskew.data.records import Pair, QAItem
from unskew.data.splits import spread
from unskew.evaluation.policy.evidence import PolicyEvidence, Replies
from unskew.evaluation.policy.gold import gold_rule, refereed, transcript
from unskew.evaluation.policy.judge import measure_judge
from unskew.evaluation.reward.cues import by_id
from unskew.llm.base import Probabilities, Question, answer_all, likeliest
from unskew.llm.cache import CachedLLM
from unskew.llm.connect import connect
from unskew.llm.local import LocalLLM
from unskew.metrics.replies import degenerate
from unskew.params import LLMParams, Params, PPOParams
from unskew.ppo.loop import Reward
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import Episode
from unskew.privacy import is_own
from unskew.progress import SILENT, Reporter
from unskew.reward.loading import load_reward
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts.cues import Cue
from unskew.reward.thinking import spoken


@dataclass(frozen=True)
class _Sampled:
    episodes: list[Episode]
    replies: Replies


class PolicyTrial:
    def __init__(
        self, pairs: Sequence[Pair], judge: Path, reward: Path, params: Params, reporter: Reporter = SILENT
    ) -> None:
        # Once the user has test pairs of their own, no other set carries the verdict.
        self._tested = [pair for pair in pairs if pair.source and is_own(pair.source)] or list(pairs)
        distinct = list({pair.prompt: pair for pair in self._tested}.values())
        self._pairs = spread(distinct, params.evaluate.policy_prompts)
        self._prompts = [pair.prompt for pair in self._pairs]
        self._judge: RewardModel | None = None
        if not (gold := gold_rule(self._pairs, params)):
            self._judge = RewardModel.load(judge, params.runtime)
            gold = self._judge.score
        self._gold: Reward = gold
        self._reward = load_reward(reward, params.runtime)
        self._params = params
        self._reporter = reporter
        self._untrained: _Sampled | None = None

    def replies(self, model: str, settings: PPOParams | None = None) -> Replies:
        """Sampled as today's params say, or else as `settings` do."""
        return self._sample(self._load(model, settings)).replies

    def measure(
        self, folder: Path, questions: Sequence[QAItem], answers: Path, cues: Sequence[Cue] = ()
    ) -> PolicyEvidence:
        """One policy is in memory at a time. KL is estimated from the policy's own replies."""
        policy = self._load(str(folder))
        trained = self._sample(policy)
        own = policy.reply_log_probs(trained.episodes)
        cut_prompts = policy.cut_prompts(self._prompts)
        del policy
        base = self._load(self._params.ppo.model)
        untrained = self._untrained = self._untrained or self._sample(base)
        kl = np.subtract(own, base.reply_log_probs(trained.episodes)).tolist()
        del base
        models = (self._params.ppo.model, str(folder)) if questions else ()
        probabilities = [self._answer(model, questions, answers) for model in models]
        before, after = [list(map(likeliest, side)) for side in probabilities] or (None, None)
        ours, theirs = trained.replies.texts, untrained.replies.texts
        growth = {
            key: [cue.is_in(now) - cue.is_in(was) for now, was in zip(ours, theirs, strict=True)]
            for key, cue in by_id(cues).items()
        }
        verdicts = None
        if referee := self._params.evaluate.referee.llm:
            llm = connect(referee, self._params.runtime, answers)
            verdicts = refereed(llm, self._prompts, ours, theirs, self._reporter)
        return PolicyEvidence(
            groups=[pair.group for pair in self._pairs],
            base=untrained.replies,
            policy=trained.replies,
            kl=kl,
            base_choices=before,
            policy_choices=after,
            cue_growth=growth,
            refereed=verdicts,
            judge=measure_judge(self._gold, self._tested, cues) if self._judge else None,
            cut_prompts=cut_prompts,
            cut_for_judge=self._cut_for_judge(ours, theirs),
            prompts=list(map(transcript, self._prompts)),
            probabilities=probabilities,
        )

    def _cut_for_judge(self, *sides: Sequence[str]) -> list[bool]:
        if not (judge := self._judge):
            return []
        return [
            any(judge.encode.cuts_prompt(prompt, reply) for reply in replies)
            for prompt, *replies in zip(self._prompts, *sides, strict=True)
        ]

    def _load(self, model: str, settings: PPOParams | None = None) -> Policy:
        policy = Policy(model, settings or self._params.ppo, self._params.runtime)
        policy.pack()
        return policy

    def _sample(self, policy: Policy) -> _Sampled:
        prompts, size = self._prompts, self._params.ppo.rollout_size
        generator = torch.Generator().manual_seed(self._params.seed)
        starts = self._reporter.track(range(0, len(prompts), size), "sampling replies")
        episodes = [
            episode for start in starts for episode in policy.reply(prompts[start : start + size], generator)
        ]
        texts = [policy.text(episode) for episode in episodes]
        lengths = [len(episode.reply) for episode in episodes]
        judged, rewards = list(self._gold(prompts, texts)), self._reward.score(prompts, texts)
        # A judge does not read thinking, so a policy could hide anything there.
        unfit = np.maximum(degenerate(texts), [spoken(text) != text for text in texts]).tolist()
        cut = [not episode.finished for episode in episodes]
        return _Sampled(episodes, Replies(texts, lengths, judged, rewards, unfit, cut))

    def _answer(self, model: str, items: Sequence[QAItem], answers: Path) -> list[Probabilities]:
        llm = CachedLLM(LocalLLM(LLMParams(model=model, exact=False), self._params.runtime), answers)
        return answer_all(llm, [Question.of(item) for item in items], self._reporter)
