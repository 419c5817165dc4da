#!/bin/sh
#SBATCH --job-name=mtbo
#SBATCH --array=0-19
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --time=04:00:00
#SBATCH --requeue

# Usage: sbatch slurm_array.sh CONFIG FOLDER. The first array must count from 0 without gaps.
# A task that is killed resumes when it is requeued, or submitted again as in `sbatch --array=7 ...`.
# Afterwards: mtbo merge FOLDER/shard-* --out FOLDER/all
set -eu

# Slurm counts only the tasks of this submission, so the first one's count is kept.
mkdir -p "$2"
[ -s "$2/num_shards" ] || echo "$SLURM_ARRAY_TASK_COUNT" >>"$2/num_shards"
exec mtbo run "$1" --out "$2/shard-$SLURM_ARRAY_TASK_ID" \
  --shard "$SLURM_ARRAY_TASK_ID/$(head -n 1 "$2/num_shards")" --threads "$SLURM_CPUS_PER_TASK"
