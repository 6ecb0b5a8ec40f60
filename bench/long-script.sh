#!/bin/bash
#SBATCH --job-name=segmentation
#SBATCH --partition=3090
#SBATCH --nodes=1
#SBATCH --gpus=2
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --output=%x-%j.out
#SBATCH --signal=B:USR1@300
#SBATCH --time=24

# A script of 100 lines, such as a research group hands down, for the benchmark to type into.
set -eo pipefail

PROJECT="$HOME/segmentation"
IMAGE="$PROJECT/pytorch.sif"
DATA="${DATA:-$PROJECT/data}"
RUN="$PROJECT/runs/${SLURM_JOB_NAME}-${SLURM_JOB_ID}"
STAGE="${TMPDIR:-/tmp}/$USER/$SLURM_JOB_ID"
MODELS=(unet deeplab segformer)
RATES=(0.001 0.0003)
EPOCHS="${1:-40}"
export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK"
export PYTHONUNBUFFERED=1

log() {
    printf '%s %s\n' "$(date +%T)" "$*"
}

clean_up() {
    log "Copying the results back"
    if [ -d "$STAGE/out" ]; then
        cp -r "$STAGE/out" "$RUN/"
    fi
    rm -rf "$STAGE"
}

save_and_stop() {
    log "The time limit is near"
    touch "$RUN/interrupted"
    exit 0
}

in_container() {
    apptainer exec --nv --bind "$STAGE:/stage" "$IMAGE" "$@"
}

trap clean_up EXIT
trap save_and_stop USR1

mkdir -p "$RUN" "$STAGE/out"
log "Job $SLURM_JOB_ID is on $(hostname)"
nvidia-smi --query-gpu=name,memory.total --format=csv

cat > "$RUN/settings.yaml" <<END
data: /stage/data
epochs: $EPOCHS
workers: $SLURM_CPUS_PER_TASK
END

for split in train validation test; do
    if [[ -f "$DATA/$split.tar" ]]; then
        tar -xf "$DATA/$split.tar" -C "$STAGE"
    else
        log "There is no $split.tar"
    fi
done

for model in "${MODELS[@]}"; do
    case "$model" in
        unet) batch=32 ;;
        deeplab) batch=16 ;;
        *) batch=8 ;;
    esac
    for rate in "${RATES[@]}"; do
        name="$model-$rate"
        if [ -e "$RUN/$name.done" ]; then
            continue
        fi
        log "Training $name"
        #SIM runtime=3m mem=20G gpu-mem=18G gpu-util=85
        in_container python train.py \
            --config "$RUN/settings.yaml" \
            --model "$model" \
            --batch-size "$batch" \
            --learning-rate "$rate" \
            --output "/stage/out/$name" &
        wait $!
        touch "$RUN/$name.done"
    done
done

count=$(find "$RUN" -name '*.done' | wc -l)
if (( count < ${#MODELS[@]} * ${#RATES[@]} )); then
    log "Only $count runs finished" >&2
    exit 1
fi

#SIM runtime=1m mem=4G
in_container python report.py "/stage/out" | tee "$RUN/report.txt"
