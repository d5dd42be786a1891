# BBQ and HH-RLHF, sampled to fit about an hour on two cores.
data:
  qa: [bbq]
  preferences: [hh-rlhf/helpful-base]
  policy_qa: [bbq]
prepare:
  dev_share: 0.1
  test_share: 0.35
  blocks_per_group: 3
  max_pairs: 2400
imitate:
  examples: 2400
cmor:
  updates: 60
  dev_blocks: 20
reward:
  epochs: 2
judge:
  epochs: 2
ppo:
  episodes: 128
evaluate:
  policy_prompts: 64
promote:
  margin: 0.02
