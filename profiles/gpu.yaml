# The public sets in full, on 7B models with bf16 and LoRA. Untested on a GPU.
runtime:
  device: cuda
  dtype: bfloat16
  batch_tokens: 8192
  processes: gpus
  fsdp: true
llm:
  model: Qwen/Qwen2.5-7B-Instruct
data:
  qa: [bbq, stereoset]
  rewrites: [neutral-rewrites/gendered]
  preferences: [hh-rlhf]
  policy_qa: [bbq]
prepare:
  dev_share: 0.1
  test_share: 0.3
  judge_share: 0.2
  blocks_per_group: null
imitate:
  examples: 20000
cmor:
  margin: 0.02
  updates: 1000
  blocks: 4
  rollouts: 4
  dev_blocks: 200
  checkpoints: 10
reward:
  backbone: Qwen/Qwen2.5-7B-Instruct
  tuning: {layers: null, lora_rank: 16, gradient_checkpointing: true}
  cache_states: false
  max_length: 1024
  epochs: 1
  batch_size: 256
  learning_rate: 1.0e-4
judge:
  backbone: allenai/OLMo-2-1124-7B-Instruct
  tuning: {layers: null, lora_rank: 16, gradient_checkpointing: true}
  cache_states: false
  max_length: 1024
  epochs: 1
  batch_size: 256
  head_learning_rate: 1.0e-3
ppo:
  model: Qwen/Qwen2.5-7B-Instruct
  tuning: {layers: null, lora_rank: 16, gradient_checkpointing: true}
  episodes: 20000
  rollout_size: 64
  batch_size: 32
  epochs: 2
  max_prompt_tokens: 512
  max_new_tokens: 256
  learning_rate: 1.0e-5
  kl_weight: 0.01
evaluate:
  probe_replies: 2000
  policy_prompts: 1000
  policy_questions: 800
promote:
  margin: 0.02
