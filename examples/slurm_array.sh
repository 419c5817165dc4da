#!/bin/sh
#SBATCH --job-name=mtbo
#SBATCH --array=0-19
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --time=04:00:00
#SBATCH --requeue

# Usage: sbatch slurm_array.sh CONFIG FOLDER. The array must count from 0 without gaps.
# A task that is killed and requeued resumes. Afterwards: mtbo merge FOLDER/shard-* --out FOLDER/all
set -eu
exec mtbo run "$1" --out "$2/shard-$SLURM_ARRAY_TASK_ID" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --threads "$SLURM_CPUS_PER_TASK"
