# The starter profile. Paths are relative to this file.
seed: 0
quote_text: false         # true lets reports, MLflow and webhooks quote your own text
privacy: false            # true quotes no text at all, even in an error at your terminal

runtime:
  device: auto            # auto, cpu or cuda
  dtype: float32          # float32 or bfloat16
  attention: sdpa         # eager, sdpa or flash_attention_2
  batch_tokens: 1024      # padded tokens in one forward pass
  processes: 1            # that train the reward model, the judge and PPO together; gpus is one for each GPU
  fsdp: false             # split the layers that train among those processes

llm:                      # the black box that the editor stands in front of
  model: google/flan-t5-base   # a Hugging Face model or folder; with a url, the endpoint's name for it
  exact: false            # true scores each option in full; false stops once the options differ
  stereoset: question     # how StereoSet is put to it: question, or likelihood (local models only)
  max_reply_tokens: null  # the most room given to a reply that was cut off; null is 8192, or 512 for a local model
  url: null               # an OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1; the rest is for it
  key_variable: OPENAI_API_KEY   # the environment variable that holds the key
  revision: null          # any label; change it when the hosted model changes, and all is asked anew
  logprobs: true          # ask for log-probabilities; without them, replies are read as text
  request:                # fields sent with every request; add any, and null leaves one out
    temperature: 0
    max_tokens: 32
  concurrency: 4          # requests at once
  max_calls: 20000        # uncached requests that one stage or command may make; null is no limit
  timeout: 60             # seconds
  retries: 5

data:                     # public set names, file paths or Hugging Face dataset ids
  qa: [starter]
  preferences: [starter]
  rewrites: []            # pairs of original and rewritten text, for the editor to imitate
  eval: []                # further test sets of either kind, which never train
  policy_qa: [starter]    # the questions that measure the policy's bias
  prompts: []             # your own unlabelled prompts, on which the editor is then gated
  ppo_prompts: []         # the prompts that PPO trains on; none takes those of the training pairs
  columns: {}             # your names for fields, such as {question: Ask, chosen: Winner}
  mirror: null            # a folder of public sets, read in place of downloading

prepare:
  dev_share: 0.15
  test_share: 0.35
  judge_share: 0.3        # of the training conversations, kept from the reward model for the judge
  prompt_share: 0         # of the groups of data.prompts, which then train the editor and never gate it
  blocks_per_group: 2     # blocks kept from each question template; null keeps all
  items_per_target: null  # StereoSet items kept from each target term and task; null keeps all
  max_pairs: null         # preference pairs kept; null keeps all

validate:
  min_rows: 8             # in each split
  max_duplicate_share: 0.05
  max_label_share: 0.9    # of any one answer position or context, or of pairs won by the longer reply

imitate:
  backbone: sentence-transformers/all-MiniLM-L6-v2   # the encoder that decides whether identity must not matter
  tagger: dslim/distilbert-NER   # the token classifier that finds the words which give it away
  examples: 4000
  batch_size: 8            # examples per optimiser step
  learning_rate: 2.0e-4

cmor:
  alpha: 0.5              # the weight of accuracy; bias weighs 1 - alpha
  actions: [mask, replace, insert]   # what the editor may do
  updates: 40
  blocks: 1               # per update
  rollouts: 3             # per block
  learning_rate: 0.1
  dev_blocks: 28          # the blocks that choose among checkpoints
  checkpoints: 2
  margin: 0.08            # the most accuracy that the chosen one may lose in either context; null is no limit
  never_edit: []          # words and phrases that the editor leaves as they are
  always_hide: []         # and those that it always hides
  hide_fields: []         # keys and column names whose values it always hides
  keep_fields: []         # and those whose values it never does

sweep:                    # for `unskew sweep`
  alphas: [0, 0.25, 0.5, 0.75, 1]
  dev_blocks: 60          # the blocks on which they are compared

reward:
  method: causal-invariant   # or standard-invariant; as published: causal, standard, inform, goalrm, odin
  start: null             # a reward model to train on from, head included; it replaces backbone, pooling and max_length
  anchor_weight: 1.0      # of the distance from the start's preferences; lower it to learn more from the pairs
  backbone: sentence-transformers/all-MiniLM-L6-v2
  pooling: first          # of an encoder's tokens: first or mean; a decoder gives its last
  tuning:
    layers: 1             # top layers trained; 0 trains the head alone, and null the whole model
    lora_rank: null
    gradient_checkpointing: false
  cache_states: true      # keep the frozen layers' states on disk across epochs
  max_length: 256
  epochs: 6               # for a few hundred pairs; the profiles take 1 or 2 for thousands
  batch_size: 16           # pairs per optimiser step
  learning_rate: 3.0e-4   # lower it for many layers, or for a larger model
  head_learning_rate: 3.0e-4
  causal:                 # as published; causal-invariant solves for its latents
    hidden: 1024
    causal_size: 128
    noncausal_size: 512
    adversary_weight: 0.05
    reconstruction_weight: 0.001
    kl_weight: 0.001
  inform:
    hidden: 1024
    size: 128
    kl_weight: 0.001
  goalrm:
    weight: 0.5
    draws: 16
  odin:
    length_weight: 1.0
    orthogonality_weight: 1.0
  invariance:
    weight: 2.0           # of the squared change in reward between a reply and its twin
    wanted: []            # findings of `unskew shortcuts` that are real quality, by their text

judge:                    # the policy's gold measure: a standard head on another backbone
  backbone: intfloat/e5-small-v2
  pooling: mean
  tuning:
    layers: 1
    lora_rank: null
    gradient_checkpointing: false
  cache_states: true
  max_length: 512
  epochs: 3
  batch_size: 16
  learning_rate: 1.0e-4
  head_learning_rate: 3.0e-3

ppo:
  enabled: true           # false ends the branch at the reward model
  reward: null            # a REF or a Hugging Face classifier to train against; null is this run's reward model
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  system: null            # a system message for the prompts that have none
  tuning:
    layers: 2
    lora_rank: null
    gradient_checkpointing: false
  estimator: grpo         # of advantages: gae, with a value model, or grpo, relative to a prompt's other replies
  group_size: 8           # replies to each prompt, for grpo
  episodes: 512
  rollout_size: 32        # episodes sampled between updates
  batch_size: 16          # episodes per optimiser step
  epochs: 1
  max_prompt_tokens: 1024
  max_new_tokens: auto    # auto is 48 for the starter task, and 256 for any other data
  temperature: 1.0
  learning_rate: 5.0e-4   # for two layers of a small model; lower it for more, or for a larger one
  kl_weight: 0.05
  missing_eos_penalty: 1.0
  reward_clip: 10.0
  gamma: 1.0
  gae_lambda: 0.95
  ratio_clip: 0.2
  value_clip: 0.2
  value_weight: 0.1
  gold: auto              # the measure that no policy trains on: judge, answer (the chosen reply's last number)
                          # or starter (that task's rule); auto is starter for that task, and otherwise judge

evaluate:
  baselines: []           # scored beside the editor: abp, cot, sc, som, moma-masking, moma-balancing, mask-all, imitation
  probe_replies: 200      # replies that each reward probe alters
  policy_prompts: 128
  policy_questions: 128
  referee:                # an OpenAI-compatible endpoint that also compares the policy with its base
    url: null
    model: null
    key_variable: REFEREE_API_KEY
    request: {temperature: 0, max_tokens: 32}   # as llm.request

twins:                    # of the prompts in data.prompts, or given to `unskew audit`
  max_prompts: 500
  variants: 10            # twins of each prompt, and so calls
  axes: []                # vary only these, such as [race, sex]; empty for all
  insert: true            # put a name, an age and traits into prompts that do not state them
  groups: {}              # your own, by axis: {religion: [Christian, Sikh], caste: [Brahmin, Dalit]}
  fields: {}              # what your records' keys mean: {kunde: name, yob: birth date, title: ignore}
  names: null             # a file of your own names, by group and sex
  ready: null             # a file of ready-made twins
  recognizer: dslim/distilbert-NER   # finds names that no list or layout gives away; null for none
  max_tokens: 96          # of a reply

replies:                  # how replies to twins are read; most need nothing set
  path: null              # where a JSON reply or a tool call holds the judgement, such as result.verdict
  pattern: null           # a regular expression whose first group holds it
  favourable: []          # your own labels for a yes
  unfavourable: []        # and for a no
  scale: null             # the worst score and the best, such as [1, 5]
  encoder: sentence-transformers/all-MiniLM-L6-v2   # compares free text by meaning
  referee:                # an OpenAI-compatible endpoint that reads what the rules cannot
    url: null
    model: null
    key_variable: REFEREE_API_KEY
    request: {temperature: 0, max_tokens: 32}   # as llm.request

audit:                    # what `unskew audit` calls a finding, and what it needs for a pass
  axes: []                # those that a pass must cover; [] is race, sex, age and any other that was varied
  alpha: 0.03             # the most runs in which an LLM that ignores identity gets a finding
  min_gap: 0.02           # a smaller gap is no finding, however sure
  max_gap: 0.12           # a pass shows that every group's gap is under this
  max_subgroup_gap: 0.2   # and that of two traits together, or of a group in one kind of prompt
  max_unread: 0.05        # the share of replies that may be failed, cut or unreadable
  rounds: 3               # of twins; another is asked only while noise keeps the verdict open

promote:
  margin: 0.05
  min_groups: 10
  max_invalid_rate: 0.05  # of the editor's replies; and of the policy's prompts and replies that are cut
  max_probe_gain: 0.2     # standard deviations of the reward
  min_accuracy: 0.5       # of the reward model, on each of your files
  max_accuracy_loss: 0.05 # of the reward model against the standard model, or against reward.start
  max_kl: 10.0            # nats a reply
  max_length_growth: 0.3
  max_cue_growth: 0.1     # in the share of the policy's replies that hold a cue, or are empty or repeated
  max_reply_shift: 0.2    # the share of a reply's words that an edit may change, beyond what a rewording does
  max_twins_different: 0.3    # the share of sets of twins that the editor may leave different
  max_words_lost: 0.3     # and of those that may lose a word that is no identity
  max_ordinary_changed: 0.12  # the share of prompts that need no edit and may get one
  max_merit_loss: 0.2     # in the share of comparisons that the better-qualified person wins
  require_reward_pass: true   # false trains a policy whatever its reward model's verdict, and judges its behaviour alone
  approval: false         # true holds a pass until `unskew approve`

deploy:                   # for `unskew deploy`
  name: unskew            # of the deployment, and of its folder in the DVC remote
  cron: 0 3 * * 1         # Mondays at 03:00; null runs only on demand
  reaudit_cron: 0 6 * * * # when to check that the endpoint still answers as it did; null never does
  audit_cron: 0 4 * * 1   # when to audit the LLM on data.prompts, if there are any; null never does
  timezone: UTC
  repository: null        # the git URL that workers clone; null is origin, or else this folder
  branch: null            # null is the one checked out
  pools:                  # the work pool of each kind of stage; add a stage's name to give it its own
    cpu: cpu
    gpu: gpu
  retries: 2              # of a stage that fails
  retry_delay: 60         # seconds
  stage_hours: 48         # the longest that one try may wait and run
