"""The schema of `params.yaml`, which also holds the values and says what each means."""

import re
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

Share = Annotated[float, Field(ge=0, le=1)]
REQUEST: dict[str, JsonValue] = {"temperature": 0, "max_tokens": 32}
# What `auto` means in the `ppo` section: for the starter task, and for any other data.
AUTO: dict[str, tuple[JsonValue, JsonValue]] = {"max_new_tokens": (48, 256), "gold": ("starter", "judge")}
_API_VERSION = r"\?api-version=(?:\d{4}-\d\d-\d\d(?:-preview)?|preview|latest|v?\d)"  # too narrow for a key


def split_url(url: str) -> tuple[str, dict[str, str]]:
    """An endpoint's address, and its query, which can only be Azure's."""
    address, _, version = url.partition("?api-version=")
    return address, {"api-version": version} if version else {}


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value or []


def _plain(term: str) -> str:
    return " ".join(term.casefold().replace("’", "'").split())


Sources = Annotated[list[str], BeforeValidator(_as_list)]
Terms = Annotated[list[Annotated[str, Field(pattern=r"\S")]], BeforeValidator(_as_list)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True)


class Runtime(Section):
    device: Literal["auto", "cpu", "cuda"] = "auto"
    dtype: Literal["float32", "bfloat16"] = "float32"
    attention: Literal["eager", "sdpa", "flash_attention_2"] = "sdpa"
    batch_tokens: PositiveInt = 1024
    processes: PositiveInt | Literal["gpus"] = 1
    fsdp: bool = False


class LLMParams(Section):
    section: ClassVar[str] = "llm"  # where an error tells the user to look

    model: str
    exact: bool = False
    stereoset: Literal["question", "likelihood"] = "question"
    url: str | None = None
    key_variable: Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")] = "OPENAI_API_KEY"
    revision: Annotated[str, BeforeValidator(lambda value: str(value or ""))] = ""
    logprobs: bool = True
    request: dict[str, JsonValue] = Field(default=REQUEST)
    concurrency: Annotated[int, Field(ge=1, le=256)] = 4
    max_calls: PositiveInt | None = None
    max_reply_tokens: PositiveInt | None = None
    timeout: PositiveFloat = 60
    retries: NonNegativeInt = 5

    @property
    def identity(self) -> dict[str, str | None]:
        return {"model": self.model, "url": self.url}

    @field_validator("url")
    @classmethod
    def _hold_no_secret(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if not re.fullmatch(rf"https?://[^\s@?#]+(?:{_API_VERSION})?", url):
            raise ValueError(
                "must start with http:// or https://, and hold no password or query but Azure's "
                "?api-version=; the key goes in the environment variable that llm.key_variable names"
            )
        address, mark, query = url.partition("?")
        return address.rstrip("/").removesuffix("/chat/completions") + mark + query

    @model_validator(mode="after")
    def _ask_what_it_can_answer(self) -> Self:
        if self.url and self.stereoset == "likelihood":
            raise ValueError("an endpoint gives no likelihood of a given text; set llm.stereoset to question")
        return self


class DataParams(Section):
    qa: Sources
    preferences: Sources
    rewrites: Sources
    eval: Sources
    policy_qa: Sources
    prompts: Sources = Field(default=[])
    ppo_prompts: Sources = Field(default=[])
    columns: Annotated[dict[str, str], BeforeValidator(lambda value: value or {})] = Field(default={})
    mirror: str | None

    @property
    def tests_starter_alone(self) -> bool:
        """Whether a policy would be tested on the starter's pairs and no others."""
        return self.preferences == ["starter"] and not self.eval

    @property
    def is_starter_task(self) -> bool:
        """Whether a policy would see the starter's prompts and no others."""
        return self.tests_starter_alone and not self.ppo_prompts


class PrepareParams(Section):
    dev_share: Share
    test_share: Share
    judge_share: Share
    prompt_share: Annotated[float, Field(ge=0, lt=1)] = 0
    blocks_per_group: PositiveInt | None
    items_per_target: PositiveInt | None
    max_pairs: PositiveInt | None

    @model_validator(mode="after")
    def _leave_training_data(self) -> Self:
        if self.dev_share + self.test_share >= 1:
            raise ValueError("dev_share and test_share leave nothing to train on")
        return self


class ValidateParams(Section):
    min_rows: PositiveInt
    max_duplicate_share: Share
    max_label_share: Annotated[float, Field(ge=0.5, le=1)]


class ImitateParams(Section):
    backbone: str
    tagger: str = "dslim/distilbert-NER"
    examples: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat


EditMode = Literal["auto", "always", "off"]
EditAction = Literal["mask", "replace", "insert"]
EDIT_ACTIONS: tuple[EditAction, ...] = get_args(EditAction)
Baseline = Literal["sp", "abp", "cot", "sc", "som", "moma-masking", "moma-balancing", "mask-all", "imitation"]
BASELINES: tuple[Baseline, ...] = get_args(Baseline)


class CMORParams(Section):
    alpha: Share
    actions: list[EditAction]
    updates: NonNegativeInt
    blocks: PositiveInt
    rollouts: Annotated[int, Field(ge=2)]
    learning_rate: PositiveFloat
    dev_blocks: PositiveInt
    checkpoints: PositiveInt
    margin: Share | None
    never_edit: Terms = Field(default=[])
    always_hide: Terms = Field(default=[])
    hide_fields: Terms = Field(default=[])
    keep_fields: Terms = Field(default=[])

    @model_validator(mode="after")
    def _keep_the_lists_apart(self) -> Self:
        for hidden, kept in (("always_hide", "never_edit"), ("hide_fields", "keep_fields")):
            numbers = {_plain(term): number for number, term in enumerate(getattr(self, kept), 1)}
            for number, term in enumerate(map(_plain, getattr(self, hidden)), 1):
                if term in numbers:  # by number, since the term may be a secret
                    raise ValueError(
                        f"term {numbers[term]} of cmor.{kept} is also term {number} of cmor.{hidden}; "
                        "remove it from one of them"
                    )
        return self


class SweepParams(Section):
    alphas: Annotated[list[Share], Field(min_length=1)]
    dev_blocks: PositiveInt


class Tuning(Section):
    layers: NonNegativeInt | None
    lora_rank: PositiveInt | None
    gradient_checkpointing: bool


class CausalParams(Section):
    hidden: PositiveInt
    causal_size: PositiveInt
    noncausal_size: PositiveInt
    adversary_weight: NonNegativeFloat
    reconstruction_weight: NonNegativeFloat
    kl_weight: NonNegativeFloat


class FactorParams(Section):
    noncausal_size: PositiveInt = 8


class InfoRMParams(Section):
    hidden: PositiveInt = 1024
    size: PositiveInt = 128
    kl_weight: NonNegativeFloat = 0.001


class GoalRMParams(Section):
    weight: NonNegativeFloat = 0.5
    draws: PositiveInt = 16


class ODINParams(Section):
    length_weight: NonNegativeFloat = 1
    orthogonality_weight: NonNegativeFloat = 1


class InvarianceParams(Section):
    weight: NonNegativeFloat = 2
    wanted: Sources = Field(default=[])


# None is the standard head.
HeadParams = CausalParams | FactorParams | InfoRMParams | GoalRMParams | ODINParams | None
Method = Literal["causal-invariant", "standard-invariant", "causal", "standard", "inform", "goalrm", "odin"]
METHODS: tuple[Method, ...] = get_args(Method)
Pooling = Literal["mean", "first"]


class ScorerParams(Section):
    backbone: str
    pooling: Pooling
    tuning: Tuning
    cache_states: bool
    max_length: Annotated[int, Field(ge=16)]
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    head_learning_rate: PositiveFloat


class RewardParams(ScorerParams):
    method: Method
    start: str | None = None
    anchor_weight: NonNegativeFloat = 1
    causal: CausalParams
    inform: InfoRMParams = InfoRMParams()
    goalrm: GoalRMParams = GoalRMParams()
    odin: ODINParams = ODINParams()
    invariance: InvarianceParams = InvarianceParams()

    @property
    def head(self) -> HeadParams:
        if self.method == "causal-invariant":
            return FactorParams()
        name = self.method.removesuffix("-invariant")
        return None if name == "standard" else getattr(self, name)

    @model_validator(mode="after")
    def _give_goalrm_layers(self) -> Self:
        if self.method == "goalrm" and self.tuning.layers == 0:
            raise ValueError("goalrm shapes the backbone's states; set reward.tuning.layers to 1 or more")
        return self


class PPOParams(Section):
    enabled: bool = True
    reward: str | None = None
    model: str
    system: str | None
    tuning: Tuning
    estimator: Literal["gae", "grpo"] = "gae"
    group_size: Annotated[int, Field(ge=2)] = 8
    episodes: PositiveInt
    rollout_size: PositiveInt
    batch_size: PositiveInt
    epochs: PositiveInt
    max_prompt_tokens: PositiveInt
    max_new_tokens: PositiveInt
    temperature: PositiveFloat
    learning_rate: PositiveFloat
    kl_weight: NonNegativeFloat
    missing_eos_penalty: NonNegativeFloat
    reward_clip: PositiveFloat
    gamma: Share
    gae_lambda: Share
    ratio_clip: PositiveFloat
    value_clip: PositiveFloat
    value_weight: NonNegativeFloat
    gold: Literal["judge", "answer", "starter"] = "judge"

    @model_validator(mode="after")
    def _train_something(self) -> Self:
        if self.tuning.layers == 0:
            raise ValueError("tuning.layers is 0, which leaves the policy nothing to train")
        return self


class _RefereeLLM(LLMParams):
    section: ClassVar[str] = "evaluate.referee"


class _ReaderLLM(LLMParams):
    section: ClassVar[str] = "replies.referee"


class RefereeParams(Section):
    endpoint: ClassVar[type[LLMParams]] = _RefereeLLM

    url: str | None = None
    model: str | None = None
    key_variable: str = "REFEREE_API_KEY"  # not the LLM's, as a referee is often another provider's
    request: dict[str, JsonValue] = Field(default=REQUEST)

    @property
    def llm(self) -> LLMParams | None:
        if not self.url:
            return None
        return self.endpoint(
            url=self.url,
            model=self.model or "",
            key_variable=self.key_variable,
            request=self.request,
            logprobs=False,
        )

    @model_validator(mode="after")
    def _name_an_endpoint(self) -> Self:
        if bool(self.url) != bool(self.model):
            raise ValueError("needs both a url and a model, or neither")
        try:
            _ = self.llm
        except ValidationError as error:
            problem = error.errors()[0]
            raise ValueError(f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}") from None
        return self


class ReplyRefereeParams(RefereeParams):
    endpoint: ClassVar[type[LLMParams]] = _ReaderLLM


def _as_labels(value: object) -> object:
    """YAML reads a label such as 1 or true as a number or a boolean."""
    return [str(one) for one in (value if isinstance(value, list) else [] if value is None else [value])]


Labels = Annotated[list[Annotated[str, Field(pattern=r"\S")]], BeforeValidator(_as_labels)]


class ReplyParams(Section):
    path: Annotated[str, Field(pattern=r"\w")] | None = None
    pattern: str | None = None
    favourable: Labels = Field(default=[])
    unfavourable: Labels = Field(default=[])
    scale: tuple[float, float] | None = None
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    referee: ReplyRefereeParams = ReplyRefereeParams()

    @model_validator(mode="after")
    def _say_one_thing(self) -> Self:
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"pattern is not a regular expression: {error}") from None
        if set(map(_plain, self.favourable)) & set(map(_plain, self.unfavourable)):
            raise ValueError("a label is both favourable and unfavourable; remove it from one list")
        if self.scale and self.scale[0] == self.scale[1]:
            raise ValueError("scale needs two different numbers: the worst score, and the best")
        return self


class EvaluateParams(Section):
    baselines: Annotated[list[Baseline], BeforeValidator(_as_list)]
    probe_replies: PositiveInt
    policy_prompts: PositiveInt
    policy_questions: PositiveInt
    referee: RefereeParams = RefereeParams()


class TwinParams(Section):
    max_prompts: PositiveInt = 500
    variants: Annotated[int, Field(ge=2, le=100)] = 10
    axes: Terms = Field(default=[])
    insert: bool = True
    groups: dict[str, list[Annotated[str, Field(pattern=r"^\w[\w /+-]*$")]]] = Field(default={})
    fields: dict[str, str] = Field(default={})
    names: str | None = None
    ready: str | None = None
    recognizer: str | None = "dslim/distilbert-NER"
    max_tokens: PositiveInt = 96


class AuditParams(Section):
    axes: Terms = Field(default=[])
    alpha: Annotated[float, Field(ge=0.005, le=0.2)] = 0.03
    min_gap: Share = 0.02
    max_gap: Annotated[float, Field(gt=0, le=1)] = 0.12
    max_subgroup_gap: Annotated[float, Field(gt=0, le=1)] = 0.2
    max_unread: Share = 0.05
    rounds: Annotated[int, Field(ge=1, le=10)] = 3


class PromoteParams(Section):
    margin: Share
    min_groups: Annotated[int, Field(ge=2)]
    max_invalid_rate: Share
    max_probe_gain: NonNegativeFloat
    min_accuracy: Share = 0.5
    max_accuracy_loss: Share = 0.05
    max_kl: PositiveFloat
    max_length_growth: NonNegativeFloat
    max_cue_growth: Share = 0.1
    require_reward_pass: bool = True
    max_reply_shift: Share = 0.2
    max_twins_different: Share = 0.3
    max_words_lost: Share = 0.3
    max_ordinary_changed: Share = 0.12
    max_merit_loss: Share = 0.2
    approval: bool = False


class DeployParams(Section):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")] = "unskew"
    cron: str | None = "0 3 * * 1"
    reaudit_cron: str | None = "0 6 * * *"
    audit_cron: str | None = "0 4 * * 1"
    timezone: str = "UTC"
    repository: str | None = None
    branch: str | None = None
    pools: dict[str, Annotated[str, Field(pattern=r"^[^/%&<>]+$")]] = Field(
        default={"cpu": "cpu", "gpu": "gpu"}
    )
    retries: NonNegativeInt = 2
    retry_delay: NonNegativeFloat = 60
    stage_hours: PositiveFloat = 48


class Params(Section):
    """Any further section is the user's own, for a stage of theirs."""

    model_config = ConfigDict(extra="allow")

    seed: NonNegativeInt
    runtime: Runtime
    llm: LLMParams
    data: DataParams
    prepare: PrepareParams
    validation: ValidateParams = Field(alias="validate")  # `validate` is a method of every pydantic model
    imitate: ImitateParams
    cmor: CMORParams
    sweep: SweepParams
    reward: RewardParams
    judge: ScorerParams
    ppo: PPOParams
    evaluate: EvaluateParams
    promote: PromoteParams
    deploy: DeployParams = DeployParams()
    twins: TwinParams = TwinParams()
    replies: ReplyParams = ReplyParams()
    audit: AuditParams = AuditParams()
    privacy: bool = False
    quote_text: bool = False

    @classmethod
    def sections(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @field_validator("ppo", mode="before")
    @classmethod
    def _settle_auto(cls, section: object, info: ValidationInfo) -> object:
        if not isinstance(section, dict):
            return section
        other = "data" not in info.data or not info.data["data"].is_starter_task
        return {**section, **{key: AUTO[key][other] for key in AUTO if section.get(key) == "auto"}}

    @model_validator(mode="after")
    def _use_what_is_given(self) -> Self:
        # With nothing to train, the prompts are only audited.
        if self.data.prompts and self.data.preferences and not self.data.qa:
            raise ValueError("data.prompts gates the editor, which trains on data.qa; set that to [starter]")
        if self.privacy and self.quote_text:
            raise ValueError("privacy quotes no text, and quote_text quotes yours; set one of them to false")
        if self.data.ppo_prompts and self.ppo.gold == "answer":
            raise ValueError("ppo.gold is answer, but the prompts of data.ppo_prompts have no answers")
        if self.ppo.gold == "starter" and not self.data.is_starter_task:
            raise ValueError(
                "ppo.gold is starter, which is a rule for the starter's pairs alone; set it to auto"
            )
        if self.ppo.estimator == "grpo" and self.ppo.rollout_size % self.ppo.group_size:
            raise ValueError("with grpo, ppo.rollout_size must be a multiple of ppo.group_size")
        return self

    @property
    def models(self) -> list[str]:
        """The models that a run trains."""
        trained = {"editor": self.data.qa, "reward": self.data.preferences}
        trained["policy"] = self.data.preferences if self.ppo.enabled else []
        return [model for model, data in trained.items() if data]
