#!/usr/bin/env bash
# Run the demo and a command through a real one-node Slurm, and compare with local runs.
# For a disposable Debian machine, as root: it writes Slurm's config, and removes it afterwards.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
export PATH="$checkout/.venv/bin:$PATH:/usr/sbin"
conf=/etc/slurm/slurm.conf

fail() {
    echo "test-slurm: $1" >&2
    exit 1
}

[[ $EUID == 0 ]] || fail "run it as root, on a disposable machine"
[[ ! -e $conf ]] || fail "$conf exists, and is never overwritten"
! pgrep -x 'slurmctld|slurmd' >/dev/null || fail "Slurm is already running here"
if ! command -v slurmctld >/dev/null || ! command -v munged >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge
fi

scratch=$(mktemp -d)
# munge wants every folder above its socket open to all.
chmod 755 "$scratch"
stop() {
    local status=$? daemon pid
    scancel --user root 2>/dev/null || true
    for daemon in slurmd slurmctld munged; do
        pid=$(cat "$scratch/$daemon.pid" 2>/dev/null) || continue
        kill "$pid" 2>/dev/null && timeout 20 tail --pid "$pid" -f /dev/null || true
    done
    rm -f "$conf"
    if ((status)); then echo "test-slurm: failed; the logs are in $scratch" >&2; else rm -rf "$scratch"; fi
}
trap stop EXIT

mkdir -p "$scratch"/{state,spool,munge,cluster,local} "$(dirname "$conf")"
host=$(hostname -s)
cat >"$conf" <<EOF
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$scratch/munge/sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$scratch/completed.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
ReturnToService=2
DefMemPerCPU=1000
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
EOF
mungekey --create --keyfile "$scratch/munge/key"
munged --key-file "$scratch/munge/key" --socket "$scratch/munge/sock" \
    --pid-file "$scratch/munged.pid" --log-file "$scratch/munged.log" --seed-file "$scratch/munge/seed"
slurmctld -c -L "$scratch/slurmctld.log"
slurmd -L "$scratch/slurmd.log"
for _ in {1..60}; do
    [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]] && break
    sleep 1
done
[[ $(sinfo --noheader --format %t) == idle ]] || fail "the node did not come up"

cp "$checkout/config/demo.yaml" "$scratch/cluster"
cp "$checkout/config/demo.yaml" "$scratch/local"
# This Slurm has no accounting database, so no sacct.
on_slurm() {
    timeout 1800 limo run "$@" --slurm \
        --slurm-status-command squeue --slurm-init-seconds-before-status-checks 12
}
on_slurm "$scratch/cluster/demo.yaml"
limo run "$scratch/local/demo.yaml" rank theory synthetic --quiet all

for table in results summary ranks theory data/calibrated data/synthetic_results; do
    cmp "$scratch"/{cluster,local}/reports/demo/$table.csv
done
completed=$(grep -c JobState=COMPLETED "$scratch/completed.txt")
((completed >= 11)) || fail "only $completed jobs went through Slurm"

# A method that is a command, and a rerun of it that fails.
cp -r "$checkout/tests/slurm/command" "$scratch"
cd "$scratch/command"
scores=results/study/scores/yeast/theirs/0-0.npz
on_slurm study.yaml collect
cp "$scores" "$scratch/scores.npz"
cp reports/study/results.csv "$scratch/results.csv"
echo 'raise SystemExit("a broken helper")' >>helper.py
! on_slurm study.yaml collect --retries 1 2>"$scratch/failed.txt" || fail "the edit was not noticed"
grep -q "a broken helper" "$scratch/failed.txt" || fail "the failed job gave no cause"
cmp "$scores" "$scratch/scores.npz" || fail "a failed rerun lost the earlier scores"
cp "$checkout/tests/slurm/command/helper.py" .
limo run study.yaml collect 2>&1 | grep "Nothing to be done" || fail "the earlier scores are not used"
limo run study.yaml collect --forcerun train
cmp reports/study/results.csv "$scratch/results.csv"
echo "test-slurm: $completed jobs of the demo and a command gave a local run's tables"
