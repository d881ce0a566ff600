"""Trains a small language model to solve mazes, with GRPO and mazemill's reward.

    pip install . trl
    mazemill generate --layout prompts --kind noise --size 3 --count 64 --seed 1 -o prompts.jsonl
    python examples/grpo.py prompts.jsonl

The defaults take one small step on a CPU. To teach a model anything, give it more steps, tokens and samples.
"""

import argparse

import mazemill.rewards
import torch
from datasets import load_dataset
from trl import GRPOConfig, GRPOTrainer

parser = argparse.ArgumentParser(description="Train a language model on a file of `--layout prompts`.")
parser.add_argument("prompts", help="a .jsonl file")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--steps", type=int, default=1)
parser.add_argument("--samples", type=int, default=4, help="completions for each prompt")
parser.add_argument("--tokens", type=int, default=24, help="the most in a completion")
parser.add_argument("--output", default="grpo-mazes", help="a folder for the trained model")
args = parser.parse_args()

trainer = GRPOTrainer(
    model=args.model,
    reward_funcs=mazemill.rewards.shortest_path,
    train_dataset=load_dataset("json", data_files=args.prompts, split="train"),
    args=GRPOConfig(
        output_dir=args.output,
        max_steps=args.steps,
        num_generations=args.samples,
        per_device_train_batch_size=args.samples,
        max_completion_length=args.tokens,
        use_cpu=not torch.cuda.is_available(),
        bf16=torch.cuda.is_available(),
        logging_steps=1,
        report_to="none",
    ),
)
trainer.train()
