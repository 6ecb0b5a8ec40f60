//! The plain explanations that follow Slurm's refusals. The recordings test Slurm's own words.

use expect_test::{Expect, expect};

use super::Controller;
use crate::site::Site;

fn check(requests: &[&str], expected: Expect) {
    let mut controller = Controller::for_site(Site::aisurrey());
    let explain = |options: &&str| {
        let refusal = controller.sbatch("alice", options).expect_err(options);
        format!(
            "{options}\n  --{}: {} {}",
            refusal.options[0],
            refusal.cause,
            refusal.help.unwrap_or_default()
        )
    };
    let lines: Vec<String> =
        requests.iter().map(explain).map(|line| line.trim_end().to_owned() + "\n").collect();
    expected.assert_eq(&lines.concat());
}

#[test]
fn names_the_resource_that_does_not_fit() {
    check(
        &[
            "--mem=128G",
            "--mem-per-cpu=10G -c 13",
            "--mem-per-gpu=200G --gpus=1",
            "--exclusive --mem-per-cpu=10G",
            "-c 19",
            "-p rtx8000 -c 64",
            "-N 1 -n 19",
            "-n 5 -c 10",
            "-N 5",
            "-p a100 --gres=gpu:9",
            "-p a100 --gpus=37",
            "-p a100 --gpus=9 -N 1",
            "-p a100 --gpus-per-node=8 -N 4",
            "-p a100 -w aisurrey21 --gres=gpu:8",
            "-p a100 -x aisurrey[21-25] -N 2",
            "-p a100 --gres=gpu:a100:1",
            "-p 3090 --gres=gpu:nvidia_l40s:1",
            "-p cogvis-project",
            "-C fs_weka",
            "--tmp=1G",
        ],
        expect![[r#"
            --mem=128G
              --mem: The job needs 131072 MB of memory on one node, and the most in debug is 128000. A G is 1024 MB. The most that fits is --mem=125G.
            --mem-per-cpu=10G -c 13
              --mem: The job needs 133120 MB of memory on one node, and the most in debug is 128000. Each CPU brings 10240 MB. Set --mem instead, to at most 125G.
            --mem-per-gpu=200G --gpus=1
              --mem: The job needs 204800 MB of memory on one node, and the most in debug is 128000. Each GPU brings 204800 MB. Set --mem instead, to at most 125G.
            --exclusive --mem-per-cpu=10G
              --mem: The job needs 184320 MB of memory on one node, and the most in debug is 128000. Each CPU brings 10240 MB. Set --mem instead, to at most 125G.
            -c 19
              --cpus-per-task: The job needs 19 CPUs on one node, and the most in debug is 18.
            -p rtx8000 -c 64
              --cpus-per-task: The job needs 64 CPUs, and all of rtx8000 has 40.
            -N 1 -n 19
              --cpus-per-task: The job needs 19 CPUs on one node, and the most in debug is 18.
            -n 5 -c 10
              --ntasks: A task cannot be split between nodes, and only 4 of the 5 fit in debug.
            -N 5
              --nodes: The job needs 5 nodes, and debug allows 1 to 4.
            -p a100 --gres=gpu:9
              --gres: The job needs 9 GPUs on one node, and the most in a100 is 8.
            -p a100 --gpus=37
              --gres: The job needs 37 GPUs, and can get at most 36 in a100.
            -p a100 --gpus=9 -N 1
              --gres: The job needs 9 GPUs on one node, and the most in a100 is 8.
            -p a100 --gpus-per-node=8 -N 4
              --gres: The job needs 4 nodes with 8 GPUs, and there are 3 in a100.
            -p a100 -w aisurrey21 --gres=gpu:8
              --gres: The job needs 8 GPUs on one node, and the most on the node asked for is 4.
            -p a100 -x aisurrey[21-25] -N 2
              --constraint: The job needs 2 of the 6 nodes in a100, and leaves itself 1.
            -p a100 --gres=gpu:a100:1
              --gres: This cluster has no GPU type called "a100". Its cards are nvidia_a100-sxm4-80gb. The partition already picks the card, so leave the type out.
            -p 3090 --gres=gpu:nvidia_l40s:1
              --gres: There is no nvidia_l40s in 3090. Its cards are nvidia_geforce_rtx_3090. The partition already picks the card, so leave the type out.
            -p cogvis-project
              --partition: The partition cogvis-project is only for cogvis, and this job's account is general.
            -C fs_weka
              --constraint: No node in debug has fs_weka.
            --tmp=1G
              --tmp: No node in debug offers 1024 MB of temporary disk to Slurm.
        "#]],
    );
}

#[test]
fn suggests_the_name_that_was_meant() {
    check(
        &[
            "-p A100",
            "-p gpu",
            "-w aisurrey6",
            "-p a100 -w aisurrey11",
            "-C weka",
            "-A pair",
            "--qos=high",
            "-t 12:00:00",
            "-a 0-5000",
        ],
        expect![[r#"
            -p A100
              --partition: The partition "A100" is not in this cluster description. Did you mean a100?
            -p gpu
              --partition: The partition "gpu" is not in this cluster description. Open to all: debug, 2080ti, 3090, 3090_risk, a100, rtx8000, rtx5000, rtx_a6000_risk, l40s_risk.
            -w aisurrey6
              --nodelist: There is no node named aisurrey6 in this cluster description. Did you mean aisurrey16?
            -p a100 -w aisurrey11
              --nodelist: aisurrey11 is not one of the nodes of a100. Its nodes are aisurrey[21-26].
            -C weka
              --constraint: No node has the feature "weka". The features here are fs_nfs, fs_weka.
            -A pair
              --account: alice is not a member of the account "pair". The only account that alice can use is general, so leave --account out.
            --qos=high
              --qos: "high" is not a QOS that this user may use. Allowed: normal.
            -t 12:00:00
              --time: debug allows 4 h, and the job asks for 12 h. Ask for 04:00:00 or less, or use another partition.
            -a 0-5000
              --array: Index 5000 is too high: this cluster allows up to 1000.
        "#]],
    );
}

#[test]
fn survives_absurd_amounts() {
    let mut controller = Controller::for_site(Site::aisurrey());
    for options in [
        "-n 2000000000 -c 60000",
        "-N 2000000 --ntasks-per-node=60000",
        "--gpus=4294967295 --cpus-per-gpu=60000",
        "--gres=gpu:99999999999g --mem-per-gpu=8000000T",
        "--gpus-per-task=4000000000 -n 2000000000",
        "--mem-per-cpu=8000000T -n 70",
        "-C fs_nfs*4294967295&fs_nfs*4294967295",
        "-a 0-4294967295",
    ] {
        assert!(controller.sbatch("alice", options).is_err(), "{options}");
    }
}
