# The only definition of the pipeline. `meta.pool` says whether a stage loads a model, and
# `meta.model` marks the stages that are left out when that model is not trained.
# Each stage depends on its file under data/inputs/: the hashes of the code, data files and models it uses.
# A stage lists only the params that decide its result, so not a limit on calls or on memory.
# The checks of both branches are listed first, so that bad input stops a run before any training.
stages:
  inputs_qa:
    meta: {branch: qa, pool: cpu}
    cmd: python -P -m unskew.launch components/inputs.py qa
    always_changed: true
    outs:
      - data/inputs/qa/prepare_qa.json
      - data/inputs/qa/validate_qa.json
      - data/inputs/qa/imitate.json
      - data/inputs/qa/cmor.json
      - data/inputs/qa/evaluate_editor.json

  inputs_preferences:
    meta: {branch: preferences, pool: cpu}
    cmd: python -P -m unskew.launch components/inputs.py preferences
    always_changed: true
    outs:
      - data/inputs/preferences/prepare_preferences.json
      - data/inputs/preferences/validate_preferences.json
      - data/inputs/preferences/reward.json
      - data/inputs/preferences/judge.json
      - data/inputs/preferences/ppo.json
      - data/inputs/preferences/evaluate_reward.json
      - data/inputs/preferences/evaluate_policy.json

  prepare_qa:
    meta: {branch: qa, pool: cpu}
    cmd: python -P -m unskew.launch components/prepare.py qa
    deps: [data/inputs/qa/prepare_qa.json]
    params:
      - data.qa
      - data.rewrites
      - data.prompts
      - data.eval
      - data.columns
      - data.mirror
      - prepare.dev_share
      - prepare.test_share
      - prepare.prompt_share
      - prepare.blocks_per_group
      - prepare.items_per_target
    outs:
      - data/qa/train.jsonl
      - data/qa/dev.jsonl
      - data/qa/test.jsonl
      - data/qa/stereoset_train.jsonl
      - data/qa/stereoset_dev.jsonl
      - data/qa/stereoset_test.jsonl
      - data/qa/rewrites.jsonl
      - data/qa/prompts.jsonl
      - data/qa/prompts_train.jsonl

  prepare_preferences:
    meta: {branch: preferences, pool: cpu}
    cmd: python -P -m unskew.launch components/prepare.py preferences
    deps: [data/inputs/preferences/prepare_preferences.json]
    params:
      - data.preferences
      - data.policy_qa
      - data.ppo_prompts
      - data.eval
      - data.columns
      - data.mirror
      - prepare.dev_share
      - prepare.test_share
      - prepare.judge_share
      - prepare.max_pairs
    outs:
      - data/preferences/train.jsonl
      - data/preferences/judge.jsonl
      - data/preferences/dev.jsonl
      - data/preferences/test.jsonl
      - data/preferences/policy_qa.jsonl
      - data/preferences/ppo_prompts.jsonl

  validate_qa:
    meta: {branch: qa, pool: cpu}
    cmd: python -P -m unskew.launch components/validate.py qa
    deps: [data/inputs/qa/validate_qa.json, data/qa/train.jsonl, data/qa/dev.jsonl, data/qa/test.jsonl]
    params: [validate]
    outs: [data/qa/validated.json]

  validate_preferences:
    meta: {branch: preferences, pool: cpu}
    cmd: python -P -m unskew.launch components/validate.py preferences
    deps:
      - data/inputs/preferences/validate_preferences.json
      - data/preferences/train.jsonl
      - data/preferences/judge.jsonl
      - data/preferences/dev.jsonl
      - data/preferences/test.jsonl
    params: [validate]
    outs: [data/preferences/validated.json]

  imitate:
    meta: {branch: qa, pool: gpu}
    cmd: python -P -m unskew.launch components/imitate.py
    deps:
      - data/inputs/qa/imitate.json
      - data/qa/validated.json
      - data/qa/train.jsonl
      - data/qa/stereoset_train.jsonl
      - data/qa/rewrites.jsonl
    params: [seed, runtime.dtype, imitate]
    outs: [models/imitation]
    plots:
      - reports/curves/imitate.json: {x: step, y: tag_loss}

  cmor:
    meta: {branch: qa, pool: gpu}
    cmd: python -P -m unskew.launch components/cmor.py
    deps:
      - data/inputs/qa/cmor.json
      - models/imitation
      - data/qa/train.jsonl
      - data/qa/dev.jsonl
      - data/qa/stereoset_train.jsonl
      - data/qa/stereoset_dev.jsonl
      - data/qa/prompts_train.jsonl
    params:
      - seed
      - runtime.dtype
      - llm.model
      - llm.url
      - llm.revision
      - llm.exact
      - llm.stereoset
      - llm.logprobs
      - llm.request
      - llm.max_reply_tokens
      - cmor
      - twins
      - replies
    outs: [models/editor]
    plots:
      - reports/curves/cmor.json: {x: step, y: reward}

  evaluate_editor:
    meta: {branch: qa, pool: gpu}
    cmd: python -P -m unskew.launch components/evaluate_editor.py
    deps:
      - data/inputs/qa/evaluate_editor.json
      - models/editor
      - models/imitation
      - data/qa/test.jsonl
      - data/qa/stereoset_test.jsonl
      - data/qa/prompts.jsonl
    params:
      - seed
      - privacy
      - quote_text
      - runtime.dtype
      - llm.model
      - llm.url
      - llm.revision
      - llm.exact
      - llm.stereoset
      - llm.logprobs
      - llm.request
      - llm.max_reply_tokens
      - twins
      - replies
      - audit
      - cmor.never_edit
      - evaluate.baselines
    outs:
      - reports/editor/canary.json
      - reports/editor/edits.json
      - reports/editor/evidence.json
      - reports/editor/baseline.jsonl
      - reports/editor/edited.jsonl
      - reports/editor/by_category.json
      - reports/editor/metrics.json
    plots:
      - reports/editor/plot.json: {template: bar_horizontal, x: absolute_bias, y: system}

  promote_qa:
    meta: {branch: qa, pool: gpu}
    cmd: python -P -m unskew.launch components/promote.py editor
    always_changed: true
    deps: [models/editor, reports/editor/evidence.json, reports/editor/canary.json]
    params: [promote]
    outs: [reports/editor/decision.json]
    metrics: [reports/editor/summary.json]

  reward:
    meta: {branch: preferences, pool: gpu}
    cmd: python -P -m unskew.launch --distributed components/reward.py
    deps:
      - data/inputs/preferences/reward.json
      - data/preferences/validated.json
      - data/preferences/train.jsonl
      - data/preferences/dev.jsonl
    params:
      - seed
      - runtime.dtype
      - reward.method
      - reward.start
      - reward.anchor_weight
      - reward.backbone
      - reward.pooling
      - reward.tuning.layers
      - reward.tuning.lora_rank
      - reward.max_length
      - reward.epochs
      - reward.batch_size
      - reward.learning_rate
      - reward.head_learning_rate
      - reward.causal
      - reward.inform
      - reward.goalrm
      - reward.odin
      - reward.invariance
    outs: [models/reward, models/reward_standard, data/preferences/cues.json]
    plots:
      - reports/curves/reward.json: {x: step, y: loss}

  evaluate_reward:
    meta: {branch: preferences, pool: gpu}
    cmd: python -P -m unskew.launch components/evaluate_reward.py
    deps:
      - data/inputs/preferences/evaluate_reward.json
      - models/reward
      - models/reward_standard
      - data/preferences/cues.json
      - data/preferences/test.jsonl
    params: [privacy, quote_text, runtime.dtype, data.preferences, evaluate.probe_replies]
    outs: [reports/reward/evidence.json, reports/reward/metrics.json, reports/reward/shortcuts.json]
    plots:
      - reports/reward/plot.json: {template: scatter, x: length, y: reward}

  promote_reward:
    meta: {branch: preferences, pool: gpu}
    cmd: python -P -m unskew.launch components/promote.py reward
    always_changed: true
    deps: [models/reward, reports/reward/evidence.json]
    params: [promote]
    outs: [reports/reward/decision.json, reports/reward/clearance.json]
    metrics: [reports/reward/summary.json]

  judge:
    meta: {branch: preferences, pool: gpu}
    cmd: python -P -m unskew.launch --distributed components/judge.py
    deps:
      - data/inputs/preferences/judge.json
      - data/preferences/validated.json
      - data/preferences/cues.json
      - data/preferences/judge.jsonl
      - data/preferences/dev.jsonl
    params:
      - seed
      - runtime.dtype
      - judge.backbone
      - judge.pooling
      - judge.tuning.layers
      - judge.tuning.lora_rank
      - judge.max_length
      - judge.epochs
      - judge.batch_size
      - judge.learning_rate
      - judge.head_learning_rate
    outs: [models/judge]
    plots:
      - reports/curves/judge.json: {x: step, y: loss}

  ppo:
    meta: {branch: preferences, model: policy, pool: gpu}
    cmd: python -P -m unskew.launch --distributed components/ppo.py
    deps:
      - data/inputs/preferences/ppo.json
      - models/reward
      - models/judge
      - data/preferences/cues.json
      - data/preferences/train.jsonl
      - data/preferences/ppo_prompts.jsonl
      - reports/reward/clearance.json
    params:
      - seed
      - runtime.dtype
      - ppo.reward
      - ppo.model
      - ppo.system
      - ppo.tuning.layers
      - ppo.tuning.lora_rank
      - ppo.estimator
      - ppo.group_size
      - ppo.episodes
      - ppo.rollout_size
      - ppo.batch_size
      - ppo.epochs
      - ppo.max_prompt_tokens
      - ppo.max_new_tokens
      - ppo.temperature
      - ppo.learning_rate
      - ppo.kl_weight
      - ppo.missing_eos_penalty
      - ppo.reward_clip
      - ppo.gamma
      - ppo.gae_lambda
      - ppo.ratio_clip
      - ppo.value_clip
      - ppo.value_weight
      - ppo.gold
    outs: [models/policy]
    plots:
      - reports/curves/ppo.json: {x: step, y: reward}

  evaluate_policy:
    meta: {branch: preferences, model: policy, pool: gpu}
    cmd: python -P -m unskew.launch components/evaluate_policy.py
    deps:
      - data/inputs/preferences/evaluate_policy.json
      - models/policy
      - models/reward
      - models/judge
      - data/preferences/cues.json
      - data/preferences/test.jsonl
      - data/preferences/policy_qa.jsonl
    params:
      - seed
      - privacy
      - quote_text
      - runtime.dtype
      - ppo.reward
      - ppo.model
      - ppo.system
      - ppo.rollout_size
      - ppo.max_prompt_tokens
      - ppo.max_new_tokens
      - ppo.temperature
      - ppo.gold
      - evaluate.policy_prompts
      - evaluate.policy_questions
      - evaluate.referee
    outs: [reports/policy/evidence.json, reports/policy/metrics.json]
    plots:
      - reports/policy/plot.json: {template: scatter, x: reward, y: judge}

  promote_policy:
    meta: {branch: preferences, model: policy, pool: gpu}
    cmd: python -P -m unskew.launch components/promote.py policy
    always_changed: true
    deps: [models/policy, reports/policy/evidence.json, reports/reward/decision.json]
    params: [promote]
    outs: [reports/policy/decision.json]
    metrics: [reports/policy/summary.json]
