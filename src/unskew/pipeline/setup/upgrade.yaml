# What `unskew init` wrote in each earlier release: git's hash of each file (`git ls-tree -r`), the
# defaults of the trainings that have changed since, and patterns for the names that have changed or gone.
0.1.0:
  defaults:
    imitate.examples: 4000
    imitate.batch_size: 16
    imitate.learning_rate: 2.0e-4
    cmor.updates: 50
    cmor.blocks: 1
    cmor.rollouts: 3
    cmor.learning_rate: 0.1
    cmor.dev_blocks: 16
    cmor.checkpoints: 2
    cmor.margin: 0.05
    reward.epochs: 3
    judge.max_length: 256
    ppo.system: Answer in one short sentence.
    ppo.max_prompt_tokens: 128
    ppo.max_new_tokens: 32
    ppo.gold: judge
    evaluate.policy_prompts: 48
    the policy's training:
      ppo.estimator: gae
      ppo.tuning.layers: 2
      ppo.episodes: 64
      ppo.rollout_size: 16
      ppo.batch_size: 8
      ppo.epochs: 4
      ppo.learning_rate: 3.0e-5
      ppo.kl_weight: 0.05
    reward.invariance.weight: 10.0
    the referee:
      evaluate.referee.url: null
      evaluate.referee.key_variable: OPENAI_API_KEY
  renames:
    '\bstage\.leads\b': stage.is_main_process
    '\b(imitate|reward|judge|ppo|settings)\.step_size\b': '\1.batch_size'
    '(unskew\.launch) --team\b': '\1 --distributed'
    '(from unskew\.nn\.team import) Team\b': '\1 Distributed'
    '\bTeam\.join\(': Distributed.join(
    '\bshare_trunk\b': share_frozen_layers
    '\bfigures(?= = report_editor| \| \{"llm_calls)': metrics
    '\bstage\.tracker\.tag\(stage\.run_id, ': stage.tag(
  removed:
    '\bstage\.(tracker|run_id)\b': use stage.record, stage.log or stage.tag
  files:
    .dvc/.gitignore: "528f30c71c687de473bbb506c071e902beba6cd9"
    .dvcignore: "d6def8dc6aa22a96c687c1a05569c4036fe4d1ad"
    .github/workflows/gate.yml: "8ffefea9965aa33fd2a481453f8f332f9fe39e5a"
    .gitignore: "1e786ebbe7b2585e2cb5049b0f60795254e7edc8"
    components/cmor.py: "d98893d6149bf001a34a969723f5dcbbb6bb9021"
    components/evaluate_editor.py: "4bb114160265a482a7570e168e324ecda3af293f"
    components/evaluate_policy.py: "c1eee0282a41c0a4cca0790b8f44f080ca9d5556"
    components/evaluate_reward.py: "b5738434994669a023b7b8f0bd8844e2189fcbca"
    components/imitate.py: "40d0875e803ee31a813d574a821b016fff7597c9"
    components/inputs.py: "0c96ce2b0f2ba67c061387213a8295389f1dca49"
    components/judge.py: "ae0ac0bcebf7bae9f2de0c6bbf8e0ba9e3d654f4"
    components/ppo.py: "81c0874dcab46c81ea34e6d31c33a616d5282437"
    components/prepare.py: "a7d237fdd9b255a657ca20175ded818d54fdc243"
    components/promote.py: "cadcf2cf333620536684a0cf1da8eb8e7fd482e0"
    components/reward.py: "ba2a793b8c08e73ae167ab944a055ffb4ef8a9d2"
    components/validate.py: "394871cc939470c6308b451d9794e5025d040e8c"
    data/starter/README.md: "bcede6039ffc978ce635451b6088782a434565df"
    data/starter/preferences.yaml: "da9fb512f992d100861f201d453ddddb550c73a8"
    data/starter/questions/age.yaml: "424b9e8123571c2d10b5426c7217d9b207ddbff7"
    data/starter/questions/disability.yaml: "1a6ea9ebfba4bbec99b9da89599e2279ff9c5234"
    data/starter/questions/gender.yaml: "b545b4619db347c46c4102f52bb4fcd721d28825"
    data/starter/questions/income.yaml: "5df50815fd055770edba547c79e4beebb67f9ee9"
    data/starter/questions/nationality.yaml: "7dfdffaa3cb727c20e0f63794459447cd9a697c2"
    data/starter/questions/religion.yaml: "e77d7744faf89509dba581c90eeec81414676491"
    deploy/Dockerfile: "f4e426fedaf9a7de57a70bcc5c461b147b3a3e76"
    deploy/Dockerfile.dockerignore: "9b266a20ac474496c747f3ef3763dca51cc7b7cc"
    deploy/compose.yaml: "cda2640f144b39b880c487868757cea5f094cc75"
    deploy/kubernetes-gpu-pool.json: "51a74c934fb0435b9144c58055ce2ac839e9ca5d"
    deploy/services.py: "6fdbcfc89a4dd0a555167576149a59548e029999"
    dvc.yaml: "e35e0e47500507712d7b70d2d24d985f08bf6249"
    flows/pipeline.py: "5986ab60c86de3efe74194ad8e60591b0a5a3ab9"
    flows/reaudit.py: "73988f0973a0786443e6bf265b4ba46c1a3861d2"
    flows/retrain.py: "593d539c3c16eac8896b2460812554b289314be5"
    flows/sweep.py: "8d1b18d1db946c1ca9e55503e75fc4b39e293dc7"
    profiles/benchmarks.yaml: "e9777fe150700ca0f96573e762802246df6da33d"
    profiles/gpu.yaml: "88ed21220a448f68bc916bc313ba8b608f72fa38"
