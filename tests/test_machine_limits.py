"""A container's or Slurm's share of the machine is what Pavage counts on."""

import os
import resource
import subprocess
import sys

import psutil
import pytest

import pavage
from pavage.processes import LimitReached, Worker, call, cgroups, cores, default_memory
from pavage.results.proof_files import ProofFile
from pavage.runner.machine import machine

MB = 2**20
V1_UNLIMITED = "9223372036854771712"
V2_MOUNT = "30 23 0:26 {top} {at}/v2 rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"
V1_MOUNTS = """\
33 32 0:30 {top} {at}/cpuset rw - cgroup cgroup rw,cpuset
34 32 0:31 {top} {at}/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct
36 32 0:33 {top} {at}/memory rw - cgroup cgroup rw,memory"""
V1_GROUPS = "5:cpuset:/\n4:memory:{0}\n2:cpu,cpuacct:{0}\n0::/"


def v1(group, quota, memory):
    return {
        f"cpu,cpuacct/{group}/cpu.cfs_quota_us": quota,
        f"cpu,cpuacct/{group}/cpu.cfs_period_us": 100_000,
        f"memory/{group}/memory.limit_in_bytes": memory,
    }


# The process's groups, the mounts, the group that is mounted, the files, and the cores and bytes
SYSTEMS = {
    "container": (
        "0::/",
        V2_MOUNT,
        "/",
        {"v2/cpu.max": "150000 100000", "v2/memory.max": 512 * MB},
        (2, 512 * MB),
    ),
    "no limits": ("0::/", V2_MOUNT, "/", {"v2/cpu.max": "max 100000", "v2/memory.max": "max"}, ()),
    "limits further up": (
        "0::/slurm/job:7/step",
        V2_MOUNT,
        "/",
        {
            "v2/slurm/cpu.max": "50000 100000",
            "v2/slurm/job:7/cpu.max": "400000 100000",
            "v2/slurm/job:7/memory.high": 300 * MB,
            "v2/slurm/job:7/step/memory.max": 900 * MB,
            "v2/slurm/job:8/memory.max": MB,
        },
        (1, 300 * MB),
    ),
    "version 1": (
        V1_GROUPS.format("/job/step"),
        f"{V1_MOUNTS}\n{V2_MOUNT}",
        "/",
        v1("job", 300_000, 700 * MB) | v1("job/step", -1, V1_UNLIMITED),
        (3, 700 * MB),
    ),
    "within a container of version 1": (
        V1_GROUPS.format("/docker/abc/inner"),
        V1_MOUNTS,
        "/docker/abc",
        v1("", 200_000, 700 * MB) | v1("inner", -1, 600 * MB),
        (2, 600 * MB),
    ),
    "another group is mounted": ("0::/a", V2_MOUNT, "/b", {"v2/memory.max": MB}, ()),
    "not Linux": ("", "", "/", {}, ()),
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_control_groups(tmp_path, system):
    groups, mounts, top, files, allowed = SYSTEMS[system]
    folder = tmp_path / "my groups"
    if groups:
        mounts = mounts.format(top=top, at=str(folder).replace(" ", r"\040"))
        files = files | {"cgroup": groups, "mountinfo": f"1 0 8:1 / / rw - ext4  rw\n{mounts}"}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{content}\n")
    limits = cgroups.core_limits(folder), cgroups.memory_limits(folder)
    assert tuple(min(found) for found in limits if found) == allowed


@pytest.fixture
def large_machine(monkeypatch):
    """64 cores, in a control group of 48 cores and 2,000 MB."""
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(cgroups, "core_limits", lambda: [48])
    monkeypatch.setattr(cgroups, "memory_limits", lambda: [2000 * MB])


@pytest.mark.parametrize(
    ("slurm", "expected_cores", "megabytes"),
    [
        ({}, 48, 2000),
        ({"CPUS_PER_TASK": "4", "CPUS_ON_NODE": "8", "MEM_PER_NODE": "500"}, 4, 500),
        ({"CPUS_ON_NODE": "8", "MEM_PER_CPU": "100"}, 8, 800),
        ({"CPUS_PER_TASK": "99", "MEM_PER_NODE": "0"}, 48, 2000),
        ({"CPUS_PER_TASK": "", "MEM_PER_NODE": "lots"}, 48, 2000),
    ],
)
def test_the_tightest_limit_holds(large_machine, monkeypatch, slurm, expected_cores, megabytes):
    for name, value in slurm.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert cores() == pavage.Run().cores == machine()["cores"] == expected_cores
    assert machine()["memory"] == megabytes * MB
    assert default_memory() == pytest.approx(0.8 * megabytes * MB)


def test_a_job_ends_as_unknown_within_slurms_memory(cli, monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "200")
    result = cli("solve", "million-cells", "--backend", "pysat", "--json", status=3).json
    assert (result["status"], result["reason"]) == ("unknown", "memory limit reached")


def test_a_childs_memory_counts_where_its_exact_size_is_secret(monkeypatch):
    def as_on_macos(process):
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "memory_full_info", as_on_macos)
    greedy = [sys.executable, "-c", f"import time; held = b'x' * {200 * MB}; time.sleep(20)"]
    with Worker() as worker, pytest.raises(LimitReached, match="memory limit"):
        call(worker, subprocess.call, greedy, seconds=10, memory=150 * MB)


def test_a_proof_that_the_caller_has_no_room_for_is_no_crash():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with Worker() as worker:
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 * MB, before[1]))
        try:
            with pytest.raises(LimitReached, match="disk for temporary files is full"):
                call(worker, ProofFile, [bytes(9 * MB)])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
